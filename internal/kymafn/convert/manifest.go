package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// annotationTemplateName is how function-go-templating's templates give a composition resource name.
const annotationTemplateName = "gotemplating.fn.crossplane.io/composition-resource-name"

// A manifest is a resource that may become an entry. It is plain, or stands in an Object.
type manifest struct {
	source.Document
	// outer is the Object, or else the plain manifest again.
	outer    source.Document
	inObject bool
	// ref has the defaults of name and namespace filled in.
	ref     kube.Ref
	cluster connection
	// resourceName is the composition resource name, if an XR is known to compose outer.
	resourceName string
	// policies are the Object's.
	policies kube.Policies
	// live is the resource with its status, if this is an export.
	live sim.Object
}

// exported reports whether the manifest comes from a cluster. Tools that tidy an export
// remove the UID and the status, but do not know the operator's userInfo.
func (m manifest) exported() bool {
	return m.outer.Text("metadata.uid") != "" || len(m.outer.Map("status")) > 0 || m.outer.Get("spec.userInfo") != nil
}

func (m manifest) annotation(key string) string { return kube.Annotation(bodyOf(m.outer), key) }

// read makes an entry of a document, or says why not.
func (c *converter) read(d source.Document) {
	m := manifest{Document: d, outer: d, ref: kube.RefOf(bodyOf(d)), live: d.Object}
	m.cluster.providerConfig = v1beta1.ProviderConfigRef{Name: c.ProviderConfig}
	m.resourceName = cmp.Or(m.annotation(kube.AnnotationResourceName), m.annotation(annotationTemplateName))
	if object.Is(m.ref) {
		m.unwrap()
	}
	c.collectClusterID(m)

	convert := c.converterFor(m.ref)
	if convert == nil {
		c.notef(d.At(""), "skipped %s: %s", m.describe(), m.whyNoEntry())
		return
	}
	if why := m.whyUnwanted(); why != "" {
		c.notef(d.At(""), "skipped %s: %s", m.describe(), why)
		return
	}
	if m.inObject {
		c.checkObject(&m)
	}
	c.noteUnknownFields(m.Document)
	c.entries = append(c.entries, convert(m))
}

func (c *converter) converterFor(ref kube.Ref) func(manifest) *entry {
	if ref.APIVersion == btp.Group+"/v1alpha1" {
		// Its fields are among those of v1.
		ref.APIVersion = btp.InstanceKind.APIVersion
	}
	switch ref.At("", "") {
	case btp.InstanceKind:
		return c.instance
	case btp.BindingKind:
		return c.binding
	case inventory.MappingKind:
		return c.instanceMapping
	case kymaMappingKind:
		return c.kymaMapping
	}
	return nil
}

// describe names a manifest in a message.
func (m manifest) describe() string {
	name := strings.TrimSpace(m.ref.String())
	switch {
	case m.inObject && m.ref.Kind == "":
		return strings.TrimSpace(m.outer.Key())
	case m.inObject:
		return "the Object of " + name
	}
	return name
}

// whyNoEntry says what to do about a kind for which there is no entry.
func (m manifest) whyNoEntry() string {
	switch kind := m.ref.GroupKind(); {
	case m.inObject && m.ref.Kind == "":
		return "it has no spec.forProvider.manifest with a kind"
	case kind == "HANAMapping.hana.cloud.sap.com":
		return "only provider-hana's mappings are converted. Keep it, or write an entry under mappings"
	case kind == "Composition.apiextensions.crossplane.io":
		return "give what it composes, as kubectl get or crossplane composition render prints it"
	case strings.HasSuffix(kind, "Usage.protection.crossplane.io"), kind == "Usage.apiextensions.crossplane.io":
		return "the function composes the Usages between entries. For an order that their references do not give, set dependsOn"
	case m.resourceName != "":
		return "there is no entry for this kind (" + m.ref.APIVersion + "). Keep composing it in another step, or Crossplane deletes it"
	}
	return "there is no entry for this kind (" + m.ref.APIVersion + ")"
}

// whyUnwanted says why a manifest of a known kind must not become an entry, or returns "".
func (m manifest) whyUnwanted() string {
	owner, _ := kube.Controller(bodyOf(m.outer))
	readsForAnEntry := stored.EntryOf(bodyOf(m.outer)) != "" && slices.ContainsFunc(
		[]stored.Helper{stored.InstanceReader, stored.BindingReader, stored.NewConnection},
		func(h stored.Helper) bool { return h.Names(m.resourceName) })

	switch hook := m.annotation(annotationHelmHook); {
	case m.outer.Deleting():
		return "it is being deleted, and an entry would create it anew"
	case m.Get("metadata.labels["+labelStale+"]") != nil:
		return "it holds the old credentials of a rotation, and the operator deletes it in time"
	case owner.Kind == kymaMappingKind.Kind:
		return "it is part of KymaInstanceMapping " + owner.Name + ", which is the one to convert"
	case readsForAnEntry && m.policies.ObserveOnly():
		return "this function has composed it, only to read what an entry refers to"
	case hook != "" && !strings.Contains(hook, "install") && !strings.Contains(hook, "upgrade"):
		return "it is a Helm hook that no install or upgrade creates"
	}
	return ""
}
