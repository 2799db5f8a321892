package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// keyForms make keys, from the plainest to one that is always valid and unique.
var keyForms = []func(*entry) string{
	(*entry).label,
	func(e *entry) string { return joinWords(e.ref.Namespace, e.label()) },
	func(e *entry) string { return joinWords(e.cluster.providerConfig.Name, e.label()) },
	func(e *entry) string { return joinWords(e.cluster.providerConfig.Name, e.ref.Namespace, e.label()) },
	func(e *entry) string { return stored.Name(e.label(), fmt.Sprintf("%#v", e.target())) },
}

// chooseKeys gives each entry the plainest key that it has to itself. Of entries that
// want the same key none gets it, so that the order of the files does not matter.
func (c *converter) chooseKeys() {
	taken, resourceNames := map[document.Name]bool{}, map[string]bool{}
	for _, e := range c.entries {
		resourceNames[e.resourceName] = true
	}
	for _, form := range keyForms {
		wanted := map[document.Name][]*entry{}
		for _, e := range c.entries {
			if e.key == "" {
				name := document.Name{Kind: e.kind(), Key: form(e)}
				wanted[name] = append(wanted[name], e)
			}
		}
		for name, entries := range wanted {
			// Without a resourceName of its own, an entry gets one from its key.
			clashes := entries[0].resourceName == "" && resourceNames[document.IDOf(name)]
			if len(entries) == 1 && !taken[name] && !clashes && len(validation.IsDNS1123Subdomain(name.Key)) == 0 {
				entries[0].key, taken[name] = name.Key, true
			}
		}
	}
}

// label is the name that says most about the entry. A composed mapping's own is generated.
func (e *entry) label() string {
	if e.mapping != nil {
		return cmp.Or(e.resourceName, e.ref.Name, "db")
	}
	return e.ref.Name
}

func joinWords(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "-")
}
