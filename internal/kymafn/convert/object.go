package convert

import (
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const manifestPath = "spec.forProvider.manifest"

// objectSpec has the fields of an Object that package object reads leniently. A policy
// that is misspelt must not pass for one that is left out, which means Delete.
type objectSpec struct {
	kube.Policies `json:",inline"`

	V1alpha1Policy string        `json:"managementPolicy"`
	Config         object.Config `json:"providerConfigRef"`
}

// unwrap turns from an Object to the manifest in it.
func (m *manifest) unwrap() {
	o := object.Parse(bodyOf(m.outer))
	m.Document, m.inObject, m.ref, m.policies, m.live = m.outer.Within(manifestPath), true, o.Target, o.Policies, o.Live.AsMap()
	m.cluster.providerConfig = v1beta1.ProviderConfigRef{Name: o.Config.Name, Kind: unless(o.Config.Kind, object.KindClusterProviderConfig)}
}

// checkObject reports what an entry cannot take from the Object around a manifest.
func (c *converter) checkObject(m *manifest) {
	c.noteUnknownFields(m.outer)
	// The function has its own way to follow a resource and to tell that it is ready.
	spec := decode[objectSpec](&c.report, m.outer, "spec", "forProvider", "watch", "readiness", "references", "connectionDetails", "writeConnectionSecretToRef")
	c.checkPolicies(m.outer, spec.Policies)
	var faults fault.List
	faults.Enum(field.NewPath("spec", "managementPolicy"), spec.V1alpha1Policy, "Default", "ObserveCreateUpdate", "ObserveDelete", kube.ActionObserve)
	c.addFaults(m.outer, faults)

	if m.outer.List("spec.connectionDetails") != nil {
		c.notef(m.outer.At("spec.connectionDetails"), "left out connectionDetails, so the Object stops writing its connection Secret: add a delivery for what reads that")
	}
	for i := range m.outer.List("spec.references") {
		c.leaveOutReference(m, "spec.references["+strconv.Itoa(i)+"]")
	}
}

func (c *converter) leaveOutReference(m *manifest, path string) {
	at, reference := m.outer.At(path), m.outer.Map(path)
	to := reference.Text("toFieldPath")
	if to == "" {
		to = reference.Text("patchesFrom.fieldPath")
	}
	switch {
	case reference.Get("patchesFrom") == nil:
		c.notef(at, "left out a reference that only waits: a binding waits for its instance anyway, and for any other entry set dependsOn")
	case reference.Text("patchesFrom.kind") == "Secret":
		// The provider writes what it has read into the Object, so an export has the Secret's value.
		m.Object = m.Copy()
		if fieldpath.Pave(m.Object).DeleteField(to) != nil {
			c.errorf(at, "cannot tell which field this reference fills from a Secret: correct toFieldPath")
		}
		c.notef(at, "left out %s, which a reference fills from a Secret: pass it through parametersFrom, or BTP gets the spec without it", to)
	default:
		c.notef(at, "left out the reference that fills %s: write an expression there, or BTP may get another spec", to)
	}
}

// hasReferences reports whether the provider may fill in fields that the manifest lacks.
func (m manifest) hasReferences() bool { return m.inObject && m.outer.List("spec.references") != nil }

// inNamespacedObject reports whether the manifest's ProviderConfig is one of the namespaced group.
func (m manifest) inNamespacedObject() bool {
	return kube.RefOf(bodyOf(m.outer)).GroupKind() == object.Kind(true).GroupKind()
}

func (c *converter) checkPolicies(d source.Document, p kube.Policies) {
	var faults fault.List
	spec := field.NewPath("spec")
	faults.Enum(spec.Child("deletionPolicy"), p.Deletion, string(v1beta1.DeletionDelete), string(v1beta1.DeletionOrphan))
	for i, action := range p.Management {
		faults.Enum(spec.Child("managementPolicies").Index(i), action,
			kube.ActionAll, kube.ActionObserve, kube.ActionCreate, kube.ActionUpdate, kube.ActionLateInitialize, kube.ActionDelete)
	}
	c.addFaults(d, faults)
}

// deletionPolicyOf returns Delete only if each of the Policies lets a deletion through.
func deletionPolicyOf(all ...kube.Policies) v1beta1.DeletionPolicy {
	for _, p := range all {
		// An empty list pauses a managed resource.
		if paused := p.Management != nil && len(p.Management) == 0; paused || !p.Deletes() {
			return v1beta1.DeletionOrphan
		}
	}
	return v1beta1.DeletionDelete
}

// ownPolicies are those of a manifest that is a managed resource itself.
func (m manifest) ownPolicies() kube.Policies {
	return wire.Read[kube.Policies](wire.Encode(m.Map("spec")))
}
