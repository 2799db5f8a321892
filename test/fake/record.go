package fake

import (
	"fmt"
	"slices"
	"strings"
)

// A Verb is what a call asks BTP to do.
type Verb string

// The verbs.
const (
	Create  Verb = "create"
	Update  Verb = "update"
	Delete  Verb = "delete"
	Share   Verb = "share"
	Unshare Verb = "unshare"

	// These are not recorded, and serve only to pick calls for a Fault. Poll reads an
	// operation, and Rename is the first call of a rotation.
	Read   Verb = "read"
	Poll   Verb = "poll"
	Rename Verb = "rename"
)

// A Kind is the kind of resource on whose behalf a call is made.
type Kind string

// The kinds.
const (
	Instance Kind = "ServiceInstance"
	Binding  Kind = "ServiceBinding"
	Mapping  Kind = "InstanceMapping"
)

// A Call is a request that reached BTP. A retry that fails in the same way is
// recorded once.
type Call struct {
	Verb Verb
	Kind Kind
	// ClusterID is that of the calling operator. Mappings have none.
	ClusterID string
	// Namespace and Name are the resource's. A mapping has the namespace of its
	// database, and no name.
	Namespace, Name string
	// ID is the instance's or the binding's ID in BTP.
	ID string
	// Plan and Parameters (JSON) are what a create or an update asked for.
	Plan, Parameters string
	Mapping          MappingID
	// Error is why BTP refused the call or failed to carry it out.
	Error string
}

// String reads like "delete ServiceInstance db", with " (failed)" if it did. A
// mapping goes by its target, as "create InstanceMapping <cluster ID>/shop".
func (c Call) String() string {
	name := c.Name
	if c.Kind == Mapping {
		name = c.Mapping.target()
	}
	text := fmt.Sprintf("%s %s %s", c.Verb, c.Kind, name)
	if c.Error != "" {
		text += " (failed)"
	}
	return text
}

// A Record lists calls in the order in which they arrived.
type Record []Call

// In keeps the calls for a namespace, including mappings into it.
func (r Record) In(namespace string) Record {
	return r.keep(func(c Call) bool { return c.Namespace == namespace || c.Mapping.SecondaryID == namespace })
}

// Named keeps the calls for resources of a name.
func (r Record) Named(name string) Record {
	return r.keep(func(c Call) bool { return c.Name == name })
}

// Of keeps the calls for a kind.
func (r Record) Of(kind Kind) Record {
	return r.keep(func(c Call) bool { return c.Kind == kind })
}

// To keeps the calls with one of the verbs.
func (r Record) To(verbs ...Verb) Record {
	return r.keep(func(c Call) bool { return slices.Contains(verbs, c.Verb) })
}

// Failed keeps the calls that BTP refused or failed to carry out.
func (r Record) Failed() Record {
	return r.keep(func(c Call) bool { return c.Error != "" })
}

// Strings returns each call's String, for comparing with an expected order.
func (r Record) Strings() []string {
	var lines []string
	for _, c := range r {
		lines = append(lines, c.String())
	}
	return lines
}

// String has a line per call, with its error.
func (r Record) String() string {
	var text strings.Builder
	for _, c := range r {
		text.WriteString(strings.TrimSpace(c.String()+" "+c.Error) + "\n")
	}
	return text.String()
}

func (r Record) keep(wanted func(Call) bool) Record {
	return slices.DeleteFunc(slices.Clone(r), func(c Call) bool { return !wanted(c) })
}
