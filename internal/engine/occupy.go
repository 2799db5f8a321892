package engine

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// An occupant is the entry that has a target. No two entries may have the same.
type occupant struct {
	name string
	// guess, if set, is why the entry may not really mean the target.
	guess string
}

// noteEarlierTargets keeps this step off what an earlier step of this function manages.
func (r *run) noteEarlierTargets() {
	guesses := r.EarlierGuesses()
	for _, name := range r.EarlierNames() {
		if desired := r.Earlier(name); stored.EntryOf(desired) != "" {
			if target, ok := cluster.ManagedBy(desired); ok {
				r.occupants[cluster.Of(desired).ID()+target.Key()] = occupant{name + " of an earlier step", guesses[name]}
			}
		}
	}
}

// occupy reserves a target in a cluster for the field at a path.
func (v *evaluation) occupy(clusterID string, target kube.Ref, by *field.Path) *reason.Problem {
	return v.reserve(clusterID+target.Key(), by, func(other string) string {
		return fmt.Sprintf("%s is also the target of %s: give one of them another name", target, other)
	})
}

// reserve adds a fault if another entry has reserved the key. If only a missing
// value may have brought the two together, it returns a Problem instead.
func (v *evaluation) reserve(key string, by *field.Path, conflict func(other string) string) *reason.Problem {
	own := occupant{name: by.String()}
	if v.guess != nil {
		own.guess = v.guess.String()
	} else if v.e.Intent.On.Certainty != lifecycle.Sure {
		own.guess = v.e.Intent.Missing
	}
	other, taken := v.occupants[key]
	if !taken {
		v.occupants[key] = own
		return nil
	}
	if guess := cmp.Or(own.guess, other.guess); guess != "" {
		return reason.Problemf(reason.InputNotFound, "%s. Without it, %s", guess, conflict(other.name))
	}
	v.Faults.Add(by, "%s", conflict(other.name))
	return nil
}
