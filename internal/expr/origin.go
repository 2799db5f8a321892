package expr

import (
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// An Origin is the text with expressions from which a field has its value.
type Origin struct {
	// Path is where the text is written. If the field is a part of its result, Rest leads there.
	Path, Rest string
	// Reads lists what its expressions read.
	Reads []Use

	// source is the expression, if one is all of the text.
	source string
	// optional is true if that gave an optional, which most functions do not take.
	optional bool
}

// OriginOf returns the Origin of the field with a fault, or nil if that is written out.
// Written is what stands at a path before it is evaluated.
func (s *Scope) OriginOf(f fault.Fault, written *structpb.Value, at *field.Path) *Origin {
	if !fault.Within(f.Path, at.String()) && at != nil {
		return nil
	}
	for key, v := range written.GetStructValue().GetFields() {
		if o := s.OriginOf(f, v, fault.Key(at, key)); o != nil {
			return o
		}
	}
	if list := written.GetListValue(); list != nil {
		return s.originInList(f, list, at)
	}
	segments, _ := scan(unblock(written.GetStringValue())) // Uses has reported the error.
	o := &Origin{Path: at.String(), Rest: strings.TrimPrefix(f.Path, at.String())}
	for _, seg := range segments {
		if seg.isExpression {
			o.Reads = append(o.Reads, s.program(seg.text).uses...)
		}
	}
	switch {
	case !slices.ContainsFunc(segments, func(seg segment) bool { return seg.isExpression }):
		return nil
	case len(segments) == 1:
		o.source, o.optional = segments[0].text, s.optionals[s.program(segments[0].text)]
	}
	return o
}

// originInList allows for the elements without a value: they are left out before a list is
// decoded, so the index of a Mismatch is not the one that was written.
func (s *Scope) originInList(f fault.Fault, list *structpb.ListValue, at *field.Path) *Origin {
	index := 0
	for i, v := range list.GetValues() {
		if f.Mismatch != nil && s.omitted[at.Index(i).String()] {
			continue
		}
		if o := s.OriginOf(f, v, at.Index(index)); o != nil {
			o.Path = at.Index(i).String() + strings.TrimPrefix(o.Path, at.Index(index).String())
			return o
		}
		index++
	}
	return nil
}

// maxRepeated bounds an expression that advice repeats, so that the fault is not clipped.
const maxRepeated = 60

// plainPath matches an expression that needs no parentheses before a dot or an operator.
var plainPath = regexp.MustCompile(`^[\w.?]+$`)

// shown returns the expression as advice repeats it.
func (o Origin) shown() string {
	if len(o.source) > maxRepeated || strings.Contains(o.source, "\n") {
		return "..."
	}
	return o.source
}

func operand(source string) string {
	if plainPath.MatchString(source) {
		return source
	}
	return "(" + source + ")"
}
