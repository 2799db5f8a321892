// Package expr evaluates the CEL expressions that an input holds inside ${{ }}.
package expr

import (
	"errors"
	"strings"
)

const (
	opener = "${{"
	closer = "}}"
)

// A segment is a run of plain text, or the source of one expression.
type segment struct {
	text         string
	isExpression bool
}

// Contains reports whether text holds an expression or an escaped one.
func Contains(text string) bool { return strings.Contains(text, opener) }

// unblock returns the expression that is all of a YAML block, without the line break
// that ends every block. Any other text stays as it is.
func unblock(text string) string {
	if !strings.HasSuffix(text, "\n") {
		return text
	}
	trimmed := strings.TrimSpace(text)
	if segments, _ := scan(trimmed); len(segments) == 1 && segments[0].isExpression {
		return trimmed
	}
	return text
}

// scan splits text into segments. "$${{" stands for a literal "${{".
func scan(text string) ([]segment, error) {
	var segments []segment
	for {
		before, after, found := strings.Cut(text, opener)
		if plain, escaped := strings.CutSuffix(before, "$"); found && escaped {
			segments, text = append(segments, segment{text: plain + opener}), after
			continue
		}
		if before != "" {
			segments = append(segments, segment{text: before})
		}
		if !found {
			return segments, nil
		}
		end := endOfExpression(after)
		if end < 0 {
			return nil, errors.New(`"${{" has no closing "}}": close it, or write "$${{" for the literal text`)
		}
		segments = append(segments, segment{text: strings.TrimSpace(after[:end]), isExpression: true})
		text = after[end+len(closer):]
	}
}

// endOfExpression finds the closer that is in no CEL string and closes no map.
func endOfExpression(source string) int {
	depth := 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '"', '\'':
			i = endOfString(source, i)
		case '{':
			depth++
		case '}':
			if depth <= 0 && strings.HasPrefix(source[i:], closer) {
				return i
			}
			depth--
		}
	}
	return -1
}

// endOfString finds the last byte of the CEL string whose quote is at start.
func endOfString(source string, start int) int {
	quote := source[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[start:], triple) {
		quote = triple
	}
	raw := start > 0 && (source[start-1] == 'r' || source[start-1] == 'R')
	for i := start + len(quote); i < len(source); i++ {
		if strings.HasPrefix(source[i:], quote) {
			return i + len(quote) - 1
		}
		if source[i] == '\\' && !raw {
			i++
		}
	}
	return len(source)
}
