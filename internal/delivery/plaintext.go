package delivery

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// validatePlain refuses names that look secret before there is a value to leak.
func validatePlain(in v1beta1.Delivery, entry, path *field.Path, faults *fault.List, names ...string) {
	if i := slices.IndexFunc(names, credentials.NamesASecret); i >= 0 && !in.AllowPlaintext {
		faults.Given(entry, []string{"allowPlaintext"}, func() {
			faults.Add(path, "%q looks secret, and would be readable outside a Secret: deliver it in one, or set allowPlaintext: true", names[i])
		})
	}
}

// plain refuses to put the value at a path outside a Secret if it looks secret.
func (d *delivery) plain(path string, value []byte) *reason.Problem {
	name := inSource(d.in.Keys, path)
	if d.in.AllowPlaintext || !credentials.NamesASecret(name) && !credentials.HoldsASecret(value) && !d.whole.RevealedBy(value) {
		return nil
	}
	return reason.Problemf(reason.PlaintextNotAllowed, "%q looks secret, and would be readable outside a Secret: leave it out of keys, deliver it in a Secret, or set allowPlaintext: true", name)
}

// inSource undoes the renaming by keys, so that it hides no secret.
func inSource(keys map[string]string, path string) string {
	for end := len(path); end > 0; end = strings.LastIndex(path[:end], ".") {
		if from, ok := keys[path[:end]]; ok {
			return from + path[end:]
		}
	}
	return path
}
