package engine

import (
	"cmp"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// This file works out how sure an entry's when, target and policy are.

// certainty returns how sure the fields are, taken together, and the Gap that makes
// them a guess. The Intent gets to know the first thing that is missing.
func (v *evaluation) certainty(fields ...string) (lifecycle.Certainty, *expr.Gap) {
	if v.gaps.None() {
		return lifecycle.Sure, nil
	}
	certainty := lifecycle.Sure
	var guess *expr.Gap
	for _, name := range fields {
		path := v.d.Path.Child(name)
		if v.gaps.IsUnknown(path) {
			v.e.Intent.Missing = cmp.Or(v.e.Intent.Missing, v.whyHeld().Message)
			certainty = lifecycle.Unknown
		} else if gap := v.gaps.Guess(path); gap != nil {
			v.e.Intent.Missing = cmp.Or(v.e.Intent.Missing, gap.String())
			certainty, guess = min(certainty, lifecycle.Guessed), cmp.Or(guess, gap)
		}
	}
	return certainty, guess
}

// targetCertainty is certainty for the fields that say whether the entry is on, and what
// it names. It also remembers the first guess among them, for messages.
func (v *evaluation) targetCertainty(fields ...string) lifecycle.Certainty {
	certainty, guess := v.certainty(fields...)
	v.guess = cmp.Or(v.guess, guess)
	return certainty
}

// inherited passes on the certainty of something that the entry takes from another.
func (v *evaluation) inherited(from State, certainty lifecycle.Certainty) lifecycle.Certainty {
	if certainty != lifecycle.Sure {
		v.guess, v.e.Intent.Missing = cmp.Or(v.guess, from.guess), cmp.Or(v.e.Intent.Missing, from.intent.Missing)
	}
	return certainty
}

func fact(value string, certainty lifecycle.Certainty) lifecycle.Fact[string] {
	if value == "" || certainty == lifecycle.Unknown {
		return lifecycle.Fact[string]{}
	}
	return lifecycle.Fact[string]{Value: value, Certainty: certainty}
}

// policy returns what the entry may do to its target. Either field can spare it,
// so it is deleted for sure only if both are Sure.
func (v *evaluation) policy(deletion v1beta1.DeletionPolicy, observeOnly bool) lifecycle.Fact[lifecycle.Policy] {
	policy, fields := lifecycle.MayDelete, []string{"deletionPolicy", "observeOnly"}
	switch {
	case observeOnly:
		policy, fields = lifecycle.Observes, fields[1:]
	case deletion == v1beta1.DeletionOrphan:
		policy, fields = lifecycle.Orphans, fields[:1]
	}
	certainty, guess := v.certainty(fields...)
	v.noteSafeguardGuess(guess)
	return lifecycle.Fact[lifecycle.Policy]{Value: policy, Certainty: certainty}
}

func (v *evaluation) noteSafeguardGuess(guess *expr.Gap) {
	if guess != nil {
		v.e.Intent.SafeguardMissing = cmp.Or(v.e.Intent.SafeguardMissing, guess.String())
	}
}

// noteProtection gives the Intent of an instance its protection, or else the input's.
func (v *evaluation) noteProtection(own v1beta1.Protection) {
	const name = "deletionProtection"
	protects := own.DeletionProtection
	if path := v.d.Path.Child(name); protects == nil && !v.gaps.IsUnknown(path) {
		// An optional that is empty lifts nothing: its value may just have gone missing.
		if written := wire.String(v.d.Fields, name) != ""; !written || deref(v.defaults.DeletionProtection) {
			protects = v.defaults.DeletionProtection
		}
		v.gaps.Inherit(path, &v.defaultGaps, v.options.Path.Child(name))
	}
	if guess := deref(v.each).guess; guess != nil && protects != nil && !*protects {
		// An item that has left cannot lift its protection, so a fallback that brings it back must not either.
		v.gaps.AddGuess(v.d.Path.Child(name), *guess)
	}
	certainty, guess := v.certainty(name)
	if certainty != lifecycle.Sure && (protects == nil || !*protects) {
		v.e.Intent.ProtectionInDoubt = true
		v.noteSafeguardGuess(guess)
	}
	if protects != nil {
		v.e.Intent.Protection = lifecycle.Fact[bool]{Value: *protects, Certainty: certainty}
	}
}

// serviceAim returns the instance or the binding that the entry names, but for its cluster.
func (v *evaluation) serviceAim(kind kube.Ref, entry v1beta1.Entry, res v1beta1.Resource) lifecycle.Aim {
	namespace, _ := v.namespace(entry.Namespace)
	certainty := v.targetCertainty("namespace")
	if parent, has := v.parent(); has && namespace == "" {
		// With no namespace anywhere, a binding goes beside its instance.
		instance := parent.intent.Aim.Namespace
		namespace, certainty = instance.Value, min(certainty, v.inherited(parent, instance.Certainty))
	}
	aim := lifecycle.Aim{Kind: kind.Kind, Namespace: fact(namespace, certainty), Name: fact(cmp.Or(res.Name, v.d.DefaultName()), v.targetCertainty("name"))}
	if v.d.Loop != nil && res.Name == "" {
		// The default name ends with the key of an item, which is not known.
		if aim.Name.Certainty == lifecycle.Sure {
			aim.Prefix = v.d.Key + "-"
		}
		aim.Name = lifecycle.Fact[string]{}
	}
	return aim
}

// clusterCertainty is that of the connection in a field, which may be left out.
func (v *evaluation) clusterCertainty(name string, spec *v1beta1.Cluster) lifecycle.Certainty {
	// A map that is taken whole may lack the key that would make it another cluster.
	fields := []string{name}
	switch {
	case spec == nil || *spec == v1beta1.Cluster{}:
		fields = append(fields, name+".providerConfigRef")
	case spec.KymaConnectionRef != nil:
		fields = append(fields, name+".kymaConnectionRef.secretRef.namespace", name+".kymaConnectionRef.kubeconfigKey")
	case spec.ProviderConfigRef != nil && v.XR.Namespaced():
		fields = append(fields, name+".providerConfigRef.kind")
	}
	return v.targetCertainty(fields...)
}

// mappingFacts returns what is known of a mapping before anything is read. Namespace
// is the entry's, with the defaults applied.
func (v *evaluation) mappingFacts(in v1beta1.Mapping) hana.Known {
	var k hana.Known
	var defaultTarget lifecycle.Certainty
	k.Database, k.Namespace, defaultTarget = v.database(in)

	// Where a field is left out by a guess, another target may be meant.
	choice := v.targetCertainty("cloudFoundry", "subaccount")
	switch cf := in.CloudFoundry; {
	case in.Subaccount != nil:
		k.Primary, k.Secondary = choice, choice
	case cf != nil && cf.SpaceRef == nil:
		k.Primary, k.Secondary = choice, min(choice, v.targetCertainty("cloudFoundry.spaceID"))
	case cf != nil:
		k.Primary, k.Secondary = choice, choice
	default:
		k.Primary = min(choice, v.ownCluster(), v.targetCertainty("clusterIdConfigMapRef", "clusterIdConfigMapRef.namespace"))
		k.Secondary = min(choice, v.targetCertainty("targetNamespace", "allNamespaces"))
		if in.TargetNamespace == "" && !in.AllNamespaces {
			k.Secondary = min(k.Secondary, defaultTarget)
		}
	}
	return k
}

// database returns what is known of a mapping's database, and the namespace that is
// mapped by default.
func (v *evaluation) database(in v1beta1.Mapping) (id lifecycle.Fact[string], namespace string, _ lifecycle.Certainty) {
	if parent, has := v.parent(); has {
		aim := parent.intent.Aim
		id = v.instanceID(parent)
		// An instance whose move is refused is mapped where it is.
		namespace = cmp.Or(parent.Service.Target.Namespace, aim.Namespace.Value)
		return fact(id.Value, v.inherited(parent, id.Certainty)), namespace, v.inherited(parent, aim.Namespace.Certainty)
	}
	id.Certainty = v.targetCertainty("serviceInstanceID", "btpServiceInstanceRef", "serviceInstanceRef")
	ref := in.ServiceInstanceRef
	if ref == nil {
		// That of a namespace counts only where it is used.
		certainty, _ := v.certainty("namespace")
		return id, in.Namespace, certainty
	}
	certainty := v.targetCertainty("serviceInstanceRef.namespace")
	if ref.Namespace == "" {
		certainty = min(certainty, v.targetCertainty("namespace"))
	}
	id.Certainty = min(id.Certainty, certainty, v.ownCluster())
	return id, cmp.Or(ref.Namespace, in.Namespace), certainty
}

// instanceID returns the ID of the instance that an entry names. If the entry has
// not reached that, it guesses that it is one of that name which the XR has.
func (v *evaluation) instanceID(instance State) lifecycle.Fact[string] {
	aim := instance.intent.Aim
	if id := instance.Service.ID(); id != "" && kube.UID(instance.Service.Live) == aim.UID {
		return fact(id, min(aim.Cluster.Certainty, aim.Namespace.Certainty, aim.Name.Certainty))
	}
	for _, item := range v.Namesakes(aim.Place()) {
		if id := (btp.Service{Live: item.Live}).ID(); id != "" {
			return fact(id, lifecycle.Guessed)
		}
	}
	return lifecycle.Fact[string]{}
}

// copyAim returns the Secret or the ConfigMap that a delivery names, if any. Its
// cluster has a certainty, and no value yet.
func (v *evaluation) copyAim(in v1beta1.Delivery) lifecycle.Aim {
	name, kind, target := "secret", "Secret", v1beta1.Target{}
	switch {
	case in.Secret != nil:
		target = in.Secret.Target
	case in.ConfigMap != nil:
		name, kind, target = "configMap", "ConfigMap", *in.ConfigMap
	case v.targetCertainty("configMap") != lifecycle.Sure:
		return lifecycle.Aim{Kind: "ConfigMap"}
	case v.targetCertainty("secret") != lifecycle.Sure:
		return lifecycle.Aim{Kind: kind}
	default:
		return lifecycle.Aim{}
	}
	cluster := v.targetCertainty(name + ".clusterSelector")
	if target.ClusterSelector == nil {
		cluster = min(cluster, v.clusterCertainty(name+".cluster", target.Cluster))
	}
	if target.Cluster != nil {
		cluster = v.clusterCertainty(name+".cluster", target.Cluster)
	}
	return lifecycle.Aim{
		Kind:      kind,
		Cluster:   lifecycle.Fact[string]{Certainty: cluster},
		Namespace: fact(cmp.Or(target.Namespace, v.XR.HomeNamespace()), v.targetCertainty(name+".namespace")),
		Name:      fact(target.Name, v.targetCertainty(name+".name")),
	}
}

func (v *evaluation) parent() (state State, has bool) {
	if v.d.Parent == nil {
		return State{}, false
	}
	// In a dependency cycle, which is a fault, the parent may come later.
	state = v.states[v.d.Parent.Name]
	return state, state.intent != nil
}

// noteUnsureReference keeps the instance that an entry refers to by name, while a
// missing value or an outage keeps the entry from saying where that instance is.
func (v *evaluation) noteUnsureReference() {
	path, intent := referenceFields[v.d.Kind], &v.e.Intent
	reached := intent.Done && intent.On.Value || intent.Instance.Kind != "" && v.gaps.None()
	if path == nil || reached || intent.On == lifecycle.Surely(false) {
		return
	}
	// A binding that the entry has composed, and surely names, keeps its instance by itself.
	composed := intent.Aim.Sure() && !intent.Aim.Fallback && intent.Aim.UID != "" && !intent.Looks
	if observeOnly, _ := v.certainty("observeOnly"); observeOnly != lifecycle.Sure && !intent.Done && !composed {
		// It may turn out to observe a binding, whatever instance that is on.
		intent.Instance = lifecycle.AnyInstance
		return
	}
	if wire.Get(v.d.Fields, path[0]) == nil {
		return
	}
	value, gaps := v.tryApart(path[0])
	switch name := wire.String(value, path...); {
	case gaps.None() && name != "":
		intent.Instance = lifecycle.Target{Kind: lifecycle.KindInstance, Name: name}
	case !intent.Done && (gaps.Unknown != nil || gaps.Guess(v.d.Path.Child(path[0])) != nil):
		intent.Instance = lifecycle.AnyInstance
	}
}

var referenceFields = map[document.Kind][]string{document.Bindings: {"serviceInstanceName"}, document.Mappings: {"serviceInstanceRef", "name"}}
