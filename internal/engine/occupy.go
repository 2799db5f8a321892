package engine

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// An occupant is the entry that has a target. No two entries may have the same.
type occupant struct {
	name string
	// loop is set for an item.
	loop document.Name
	// guess, if set, is why the entry may not really mean the target.
	guess string
}

// noteEarlierTargets keeps this step off what an earlier step of this function manages.
func (r *run) noteEarlierTargets() {
	guesses := r.EarlierGuesses()
	for _, name := range r.EarlierNames() {
		if desired := r.Earlier(name); stored.EntryOf(desired) != "" {
			if target, ok := cluster.ManagedBy(desired); ok {
				r.occupants[cluster.Of(desired).ID()+target.Key()] = occupant{name: name + " of an earlier step", guess: guesses[name]}
			}
		}
	}
}

// occupy reserves a target in a cluster for the field at a path.
func (v *evaluation) occupy(clusterID string, target kube.Ref, by *field.Path) *reason.Problem {
	advice := "give one of them another name"
	if target.APIVersion == "" {
		// It is a field or a variable of a workload.
		advice = "set it in only one delivery"
	}
	return v.occupyOr(advice, clusterID, target, by)
}

// occupySecret reserves the Secret of a binding. Without a secretName it has the binding's name.
func (v *evaluation) occupySecret(clusterID string, binding kube.Ref, secretName string) *reason.Problem {
	if secretName == "" {
		return v.occupyOr("give this binding a secretName of its own", clusterID, kube.SecretRef(binding.Namespace, binding.Name), v.d.Path)
	}
	return v.occupy(clusterID, kube.SecretRef(binding.Namespace, secretName), v.d.Path.Child("secretName"))
}

func (v *evaluation) occupyOr(advice, clusterID string, target kube.Ref, by *field.Path) *reason.Problem {
	return v.reserve(clusterID+target.Key(), by, func(other occupant) string {
		if v.d.Item != "" && other.loop == v.loopName() {
			advice = "give each item a name of its own, with ${{ each.key }} in it"
		}
		return fmt.Sprintf("%s is also the target of %s: %s", target, other.name, advice)
	})
}

// loopName names the loop of an item. It is zero for any other entry.
func (v *evaluation) loopName() document.Name {
	if v.d.Item == "" {
		return document.Name{}
	}
	return document.Name{Kind: v.d.Kind, Key: v.d.Key}
}

// reserve adds a fault if another entry has reserved the key. If only a missing
// value may have brought the two together, it returns a Problem instead.
func (v *evaluation) reserve(key string, by *field.Path, conflict func(other occupant) string) *reason.Problem {
	own := occupant{name: v.asTheUserWrites(by), loop: v.loopName()}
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
		return reason.Problemf(reason.InputNotFound, "%s. Without it, %s", guess, conflict(other))
	}
	v.Faults.Add(by, "%s", conflict(other))
	return nil
}
