package engine

import (
	"cmp"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
)

// applyName gives an instance or a binding its default name, and returns the check of the name.
// A default that is not valid is no fault of a field that the user wrote, so the check asks for one.
func (v *evaluation) applyName(res *v1beta1.Resource) func(*fault.List) {
	written := res.Name
	res.Name = cmp.Or(written, v.d.DefaultName())
	return func(faults *fault.List) {
		switch path := v.d.Path.Child("name"); {
		case written != "":
			faults.Name(path, written)
		case fault.IsName(res.Name):
		case v.d.Item != "" || v.d.Loop != nil:
			faults.Add(path, "is required, as the default %q is not a valid name: set it, as in %s-${{ each.key.lowerAscii().replace('_', '-') }}",
				fault.Clip(res.Name, maxQuoted), strings.ReplaceAll(strings.ToLower(v.d.Key), "_", "-"))
		default:
			faults.Add(path, "is required, as the key %q is not a valid name: set it, with %s", fault.Clip(res.Name, maxQuoted), fault.NameRule)
		}
	}
}
