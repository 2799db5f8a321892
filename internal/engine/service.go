package engine

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/tenancy"
	"github.com/functionkyma/function-kyma/internal/usage"
)

func (v *evaluation) instance() State {
	in := decode[v1beta1.Instance](v)
	v.validateInstance(&in)
	v.noteProtection(in.Protection)
	if v.e.Intent.Imports = in.Adopt; in.Adopt {
		certainty, _ := v.certainty("adopt")
		v.e.Intent.Vouches = certainty == lifecycle.Sure && !v.e.Intent.ProtectionInDoubt
	}
	v.awaitMapping(in)
	at := v.placeIn(in.Namespace)
	allowance, quota := v.checkInstance(at, in)
	r := v.place(btp.InstanceKind, in.Entry, in.Resource)
	if r.Admit = allowance.Use; r.Cluster != nil {
		v.instances[r.Cluster.ID()+r.Target.Key()] = v.d
	}
	tickets := v.takeTicket(quota, &r)
	state := v.stateOf(btp.Instance(v.e, in, r), tickets)
	state.place = at
	return state
}

func (v *evaluation) validateInstance(in *v1beta1.Instance) {
	checkName := v.applyName(&in.Resource)
	v.validate(func(faults *fault.List) {
		checkName(faults)
		v.validateDefaults(in.Defaults, v.d.Path, faults)
		btp.ValidateInstance(*in, v.d.Path, faults)
	})
}

func (v *evaluation) binding() State {
	in := decode[v1beta1.Binding](v)
	v.validateBinding(&in)
	instance := v.sibling(document.Instances, in.Instance, "instance")

	at := v.placeIn(in.Namespace)
	v.check(func() *reason.Problem { return tenancy.Binding(v.Plan, at, in.BindingSpec) })

	r := v.place(btp.BindingKind, in.Entry, in.Resource)
	if known := v.targetCertainty("secretName", "observeOnly") != lifecycle.Unknown; known && r.Cluster != nil && !in.ObserveOnly {
		r.Hold = cmp.Or(r.Hold, v.occupySecret(r.Cluster.ID(), r.Target, in.SecretName))
	}

	if certainty, _ := v.certainty("rotate"); certainty != lifecycle.Sure {
		// A fallback that comes and goes would rotate each time.
		in.Rotate = ""
	}

	var bound btp.Service
	var foreign []usage.End
	if r.Hold == nil && !in.ObserveOnly {
		bound, foreign = v.bind(&in, instance, &r)
	}
	if r.Hold == nil && !in.ObserveOnly {
		r.Hold = v.mayBindInstance(at, bound)
	}
	service := btp.Binding(v.e, in, r)
	unreadable := r.Hold
	if unreadable == nil {
		unreadable = v.mayRead(at, service, bound.Target)
		service.Problem = cmp.Or(unreadable, service.Problem)
	}
	state := v.stateOf(service, foreign)
	if v.Confined && unreadable != nil {
		// No delivery and no mapping reads a binding whose cluster is not known.
		state.Service.Cluster = nil
	}
	return state
}

// bind points a binding at its instance, and returns that. Instance is nil unless the
// binding names an entry. Foreign is what keeps an instance that is none.
func (v *evaluation) bind(in *v1beta1.Binding, instance *btp.Service, r *btp.Request) (_ btp.Service, foreign []usage.End) {
	switch {
	case instance == nil:
		return v.instanceByName(*in, r)
	case instance.Cluster == nil:
		r.Hold = v.whyHeld()
	case instance.Cluster.ID() != r.Cluster.ID() && cmp.Or(v.guess, v.states[v.d.Parent.Name].guess) != nil:
		r.Hold = notFound(cmp.Or(v.guess, v.states[v.d.Parent.Name].guess))
	case instance.Cluster.ID() != r.Cluster.ID():
		v.Faults.Add(v.d.Path.Child("cluster"), "a binding is in its instance's cluster: leave this out, and use a delivery to get the credentials elsewhere")
	default:
		in.ServiceInstanceName = instance.Target.Name
		if instance.Target.Namespace != r.Target.Namespace {
			in.ServiceInstanceNamespace = instance.Target.Namespace
		}
	}
	return *instance, nil
}

func (v *evaluation) validateBinding(in *v1beta1.Binding) {
	checkName := v.applyName(&in.Resource)
	v.validate(func(faults *fault.List) {
		checkName(faults)
		v.validateDefaults(in.Defaults, v.d.Path, faults)
		btp.ValidateBinding(*in, !v.d.Literal, v.d.Path, faults)
	})
}

// instanceByName gates a binding on the instance that it names, which may be an
// entry too. A binding that is made too early can sit in a long backoff.
func (v *evaluation) instanceByName(in v1beta1.Binding, r *btp.Request) (_ btp.Service, foreign []usage.End) {
	target := btp.InstanceKind.At(cmp.Or(in.ServiceInstanceNamespace, r.Target.Namespace), in.ServiceInstanceName)
	if d := v.instances[r.Cluster.ID()+target.Key()]; d != nil {
		if !slices.Contains(v.after, d) {
			v.after = append(v.after, d)
		}
		r.Gate = v.waiting()
		return v.states[d.Name].Service, nil
	}
	instance := btp.ReadInstance(v.e, *r.Cluster, target.Namespace, target.Name)
	if instance.Problem != nil && !instance.Bindable {
		r.Gate, v.waitsForForeignInstance = instance.Problem, true
	}
	return instance, instance.Holders
}

// place finds the cluster and the target of an instance or a binding, and gives the
// entry's Intent its Aim and its policy.
func (v *evaluation) place(kind kube.Ref, entry v1beta1.Entry, res v1beta1.Resource) btp.Request {
	aim := v.serviceAim(kind, entry, res)
	r := btp.Request{Target: kind.At(aim.Namespace.Value, res.Name), Gate: v.waiting(), Import: v.options.Import, Confined: v.Confined}
	if r.Target.Namespace == "" && v.d.Parent == nil {
		v.validate(v.requireNamespace)
	}

	c, problem := v.cluster()
	if problem == nil {
		aim.Cluster = fact(c.ID(), v.ownCluster())
	}
	v.e.Aim(aim)
	v.e.Intent.Policy = v.policy(res.DeletionPolicy, res.ObserveOnly)
	if res.Adopt && !res.ObserveOnly {
		// What is adopted by a guess is not armed.
		certainty, guess := v.certainty("adopt")
		v.noteSafeguardGuess(guess)
		v.e.Intent.Policy.Certainty = min(v.e.Intent.Policy.Certainty, max(certainty, lifecycle.Guessed))
	}

	var conflict *reason.Problem
	switch {
	case aim.Namespace.Certainty == lifecycle.Unknown || aim.Name.Certainty == lifecycle.Unknown:
		r.Target, conflict = kind, v.whyHeld()
	case problem == nil:
		r.Cluster, conflict = new(c.PolledEvery(entry.PollInterval)), v.occupy(c.ID(), r.Target, v.d.Path)
		// What an Object manages cannot move here, and a fatal result would keep an Orphan from it.
		remote := slices.ContainsFunc(v.e.Own(), func(item *inventory.Item) bool {
			return item.IsObject() && item.Manages && item.TargetRef.Kind == kind.Kind
		})
		if c.Local() && !res.ObserveOnly && !remote {
			v.validate(func(faults *fault.List) {
				faults.Given(v.d.Path, []string{"cluster", "cluster.providerConfigRef", "observeOnly"}, func() {
					cluster.ValidateComposable(r.Target.Namespace, v.XR, v.d.Path.Child("namespace"), faults)
				})
			})
		}
	default:
		if spec, known := v.clusterSpec(); known && v.d.Parent == nil {
			conflict = v.occupy(keyOf(spec).String(), r.Target, v.d.Path)
		}
	}
	r.Hold = cmp.Or(problem, v.holdIfIncomplete(), conflict)
	return r
}

func (v *evaluation) requireNamespace(faults *fault.List) {
	if path := v.d.Path.Child("namespace"); v.options.Literal {
		faults.Required(path, "") // A shipped kind has no input.
	} else {
		faults.Add(path, "is required: set it here or at the top of the input")
	}
}

func (v *evaluation) stateOf(service btp.Service, foreign []usage.End) State {
	if service.Composed != nil {
		v.e.Use(*service.Composed, slices.Concat(v.uses(), foreign, service.Cluster.Needs())...)
	}
	state := State{Ready: !v.e.Report(service.Problem), Holders: service.Holders, Service: service}
	state.externalName = v.gaps.Guess(v.d.Path.Child("externalName"))
	v.finish()
	return state
}
