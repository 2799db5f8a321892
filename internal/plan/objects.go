package plan

import (
	"slices"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/object"
)

// HasObject reports whether any Object of the XR fits. One that was left behind counts.
func (p *Plan) HasObject(fits func(object.Object) bool) bool {
	for _, f := range p.leftBehind {
		if o := object.Parse(f.body); o.Target.Kind != "" && fits(o) {
			return true
		}
	}
	return slices.ContainsFunc(p.Items, func(item *inventory.Item) bool { return item.IsObject() && fits(item.Object) })
}
