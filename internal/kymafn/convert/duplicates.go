package convert

import (
	"reflect"

	"github.com/functionkyma/function-kyma/internal/wire"
)

// A target is the resource that an entry stands for.
type target struct {
	cluster connection
	ref     string
}

func (e *entry) target() target {
	if e.mapping != nil && e.ref.Name == "" {
		// A template leaves the name to Crossplane, so only its content tells one mapping from another.
		return target{e.cluster, e.ref.Key() + e.resourceName + asJSON(wire.Encode(e.mapping).AsMap())}
	}
	return target{e.cluster, e.ref.Key()}
}

// dropDuplicates leaves one entry for each resource.
func (c *converter) dropDuplicates() {
	var kept []*entry
	index := map[target]int{}
	for _, e := range c.entries {
		if i, seen := index[e.target()]; seen {
			kept[i] = c.oneOf(kept[i], e)
		} else {
			index[e.target()], kept = len(kept), append(kept, e)
		}
	}
	c.entries = kept
	c.checkResourceNames()
}

// oneOf chooses between two manifests of one resource. It does not guess which of two
// that differ is in force.
func (c *converter) oneOf(first, second *entry) *entry {
	if first.resource().ObserveOnly && !second.resource().ObserveOnly {
		first, second = second, first
	}
	at, other := second.outer.At(""), first.outer.At("")
	switch {
	case reflect.DeepEqual([]any{first.instance, first.binding, first.mapping}, []any{second.instance, second.binding, second.mapping}):
		c.notef(at, "skipped %s: it is the same as at %s", second.describe(), other)
	case second.resource().ObserveOnly:
		c.notef(at, "skipped %s: it only observes what is at %s", second.describe(), other)
	default:
		c.errorf(at, "%s is also at %s, and the two differ: leave one out. If an XR composes that one, first make it orphan its resource", second.ref, other)
	}
	return first
}

// checkResourceNames finds an export of what several XRs compose.
func (c *converter) checkResourceNames() {
	byName := map[string]*entry{}
	for _, e := range c.entries {
		if other := byName[e.resourceName]; other != nil && e.resourceName != "" {
			c.errorf(e.outer.At(""), "the composition resource name %q is also at %s, and an input is for one XR: export only its resources, with -l crossplane.io/composite=NAME", e.resourceName, other.outer.At(""))
		}
		byName[e.resourceName] = e
	}
}
