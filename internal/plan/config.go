package plan

import (
	"slices"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
)

// ManagesThrough reports whether the XR manages a target through a ProviderConfig. An
// Object that was left behind counts, and so does the Record of one that is gone.
func (p *Plan) ManagesThrough(config object.Config) bool {
	for _, f := range p.leftBehind {
		if o := object.Parse(f.body); o.Config == config && o.Manages() {
			return true
		}
	}
	return slices.ContainsFunc(p.Items, func(item *inventory.Item) bool { return item.Object.Config == config && item.Manages }) ||
		slices.ContainsFunc(p.Records, func(r lifecycle.Record) bool { return r.Target.Cluster == config.ID() })
}

// ObservesThrough reports whether any Object of the XR has a ProviderConfig.
func (p *Plan) ObservesThrough(config object.Config) bool {
	return slices.ContainsFunc(p.Items, func(item *inventory.Item) bool { return item.Object.Config == config })
}
