package controlplane

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

//go:embed audit.yaml
var auditPolicy []byte

// A Request is an entry of an API server's audit log.
type Request struct {
	Time   time.Time `json:"requestReceivedTimestamp"`
	Stage  string
	Verb   string
	URI    string `json:"requestURI"`
	User   struct{ Username string }
	Object struct{ Resource, Subresource, Namespace, Name string } `json:"objectRef"`
	Status struct{ Code int }                                      `json:"responseStatus"`
}

// IsWrite reports whether the request asked for a change. Whether it made one
// shows only in the resourceVersion: core applies at every reconcile.
func (r Request) IsWrite() bool {
	return !slices.Contains([]string{"get", "list", "watch"}, r.Verb) && !strings.Contains(r.URI, "dryRun=")
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s: %d", r.User.Username, r.Verb, r.URI, r.Status.Code)
}

// AuditLog returns the path of the cluster's audit log. It has the body of each
// write, except for Secrets, and leaves out the administrator's reads.
func (c *Cluster) AuditLog() string { return c.plane.LogFile(c.Name + "-audit") }

// Requests returns the audited requests that mention a text, such as a name.
func (c *Cluster) Requests(mentioning string) ([]Request, error) {
	var requests []Request
	err := ScanLog(c.AuditLog(), func(line []byte) error {
		if !bytes.Contains(line, []byte(mentioning)) {
			return nil
		}
		requests = append(requests, Request{})
		return json.Unmarshal(line, &requests[len(requests)-1])
	})
	return requests, err
}

// ScanLog visits each complete line of a log that may still be written to.
func ScanLog(path string, visit func(line []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot open log: %w", err)
	}
	defer closeQuietly(file)
	for reader := bufio.NewReaderSize(file, 1<<16); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(line)
		}
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
}
