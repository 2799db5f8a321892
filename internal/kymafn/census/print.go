package census

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/functionkyma/function-kyma/internal/lifecycle"
)

var columns = []string{"OWNER", "ENTRY", "KIND", "CLUSTER", "NAMESPACE", "NAME", "OFFERING", "PLAN", "INSTANCE-ID", "POLICY", "PROTECTION", "STATE"}

// WriteJSON writes Rows as a list.
func WriteJSON(w io.Writer, rows []Row) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	if err := e.Encode(rows); err != nil {
		return fmt.Errorf("cannot write the JSON: %w", err)
	}
	return nil
}

// WriteTable writes Rows under a heading, or nothing if there are none.
func WriteTable(w io.Writer, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	var text strings.Builder
	text.WriteString(strings.Join(columns, "\t") + "\n")
	for _, row := range rows {
		text.WriteString(strings.Join(row.cells(), "\t") + "\n")
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, text.String())
	if err = cmp.Or(err, table.Flush()); err != nil {
		return fmt.Errorf("cannot write the table: %w", err)
	}
	return nil
}

// cells are in the order of columns. None is empty, so that awk finds each in its place.
func (r Row) cells() []string {
	owner, namespace := r.owner(), r.Namespace
	if r.Claim.Name != "" {
		owner.Kind = cmp.Or(owner.Kind, "claim")
	}
	if r.Mapping != nil {
		// A mapping without a namespace is into all.
		namespace = cmp.Or(namespace, "*")
	}
	cells := []string{
		path.Join(owner.Kind, owner.Namespace, owner.Name), r.Entry, shortKinds[r.Kind], r.Cluster, namespace, r.Name,
		r.Offering, r.Plan, r.InstanceID, string(r.Policy), r.protection(), string(r.State),
	}
	for i, cell := range cells {
		// Teams can edit some of this text, and must not be able to forge a line or steer a terminal.
		if strings.ContainsFunc(cell, func(c rune) bool { return !unicode.IsPrint(c) }) {
			cell = strconv.Quote(cell)
		}
		cells[i] = cmp.Or(cell, "-")
	}
	return cells
}

var shortKinds = map[string]string{lifecycle.KindInstance: "instance", lifecycle.KindBinding: "binding", lifecycle.KindMapping: "mapping"}

func (r Row) protection() string {
	switch {
	case r.Protected:
		return "Protected"
	case r.Imported:
		return "Imported"
	}
	return ""
}
