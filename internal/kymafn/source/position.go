package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// A Position is a place in a file. Its Line is zero for what comes from a cluster.
type Position struct {
	File string
	Line int
}

// String has the form that editors and terminals can open.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprint(p.File, ":", p.Line)
}

// Errorf returns an error that starts with the Position.
func (p Position) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// At returns where the field at a path such as spec.pipeline[0].input stands. For one
// that is left out, that is where the nearest field around it does.
func (d Document) At(path string) Position {
	if d.node == nil {
		return Position{File: cmp.Or(d.File, d.Key())}
	}
	_, line := descend(d.node, path)
	return Position{d.File, line}
}

// Within returns the map at a path as a Document of its own.
func (d Document) Within(path string) Document {
	part := Document{Object: d.Map(path), File: cmp.Or(d.File, d.Key())}
	if d.node != nil {
		part.node, _ = descend(d.node, path)
	}
	return part
}

var segment = regexp.MustCompile(`\[([^\]]*)\]|[^.\[]+`)

// descend follows a path for as far as it leads. The key of a loop's item, as in
// instances.queue[orders].name, stands in no file and is passed over.
func descend(node *yamlv3.Node, path string) (_ *yamlv3.Node, line int) {
	line = node.Line
	for _, match := range segment.FindAllStringSubmatch(path, -1) {
		next, at := child(node, cmp.Or(match[1], match[0]))
		if next != nil {
			node, line = next, at
		} else if match[1] == "" {
			break
		}
	}
	return node, line
}

// child returns a list's item or a map's value, and the line of its key.
func child(node *yamlv3.Node, name string) (_ *yamlv3.Node, line int) {
	node = cmp.Or(node.Alias, node)
	if i, err := strconv.Atoi(name); node.Kind == yamlv3.SequenceNode && err == nil && i >= 0 && i < len(node.Content) {
		return node.Content[i], node.Content[i].Line
	}
	for i := 0; node.Kind == yamlv3.MappingNode && i < len(node.Content); i += 2 {
		if key := node.Content[i]; key.Value == name {
			return node.Content[i+1], key.Line
		}
	}
	return nil, 0
}

var lineInError = regexp.MustCompile(`^(?:unmarshal errors:\s+)?line (\d+): (.*)`)

// syntaxError moves the line out of the library's message, which has none for some faults.
func syntaxError(near Position, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if match := lineInError.FindStringSubmatch(message); match != nil {
		near.Line, _ = strconv.Atoi(match[1])
		message = match[2]
	}
	// The library would quote the text, which may be a password.
	switch {
	case strings.HasPrefix(message, "invalid map key"):
		message = "a key is itself a map, as happens with {{ }}: render the template first, or put the value in quotes"
	case strings.Contains(message, "anchor '"):
		message = "a value from here on starts with *, and names no anchor that it can use: put it in quotes"
	case strings.Contains(message, "`"):
		message = "a value from here on starts with !!, and is not of that type: put it in quotes"
	}
	return near.Errorf("cannot read this as YAML or JSON: %s", message)
}
