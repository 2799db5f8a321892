package delivery

import (
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
)

// Validate checks a delivery.
func Validate(in v1beta1.Delivery, xr inventory.XR, path *field.Path, faults *fault.List) {
	faults.ExactlyOne(path, "binding", fault.Choice{"binding": in.Binding != "", "secretRef": in.SecretRef != nil})
	cluster.ValidateRef(in.SecretRef, path.Child("secretRef"), faults)
	cluster.ValidateSecretNamespace(in.CredentialsSecretNamespace, xr, path.Child("credentialsSecretNamespace"), faults)
	if in.SecretRef != nil && in.SourceKeys != nil {
		faults.Add(path.Child("sourceKeys"), "is only for a binding: use keys to deliver a part of secretRef")
	}
	for i, key := range in.SourceKeys {
		faults.DataKey(path.Child("sourceKeys").Index(i), key)
	}
	if in.Keys != nil && len(in.Keys) == 0 {
		faults.Add(path.Child("keys"), "is empty: list the keys, or leave it out to deliver all")
	}
	for _, key := range sorted(in.Keys) {
		at := fault.Key(path.Child("keys"), key)
		faults.DataKey(at, key)
		faults.Required(at, in.Keys[key])
		if in.ConfigMap != nil {
			validatePlain(in, path, at, faults, key, in.Keys[key])
		}
	}

	if faults.AtMostOne(path, fault.Choice{"secret": in.Secret != nil, "configMap": in.ConfigMap != nil}) == nil && in.Into == nil {
		faults.Given(path, []string{"configMap"}, func() { faults.Add(path.Child("secret"), "is required: set secret, configMap or into") })
	}
	if in.Secret != nil {
		validateTarget(in.Secret.Target, xr, path.Child("secret"), faults)
		if !in.AllowPlaintext && !local(in.Secret.Target) {
			faults.Add(path.Child("allowPlaintext"), "must be true to send a Secret to another cluster, as its provider-kubernetes Object shows the data; in the binding's own cluster, a second binding needs no copy")
		}
	}
	if in.ConfigMap != nil {
		validateTarget(*in.ConfigMap, xr, path.Child("configMap"), faults)
	}
	if in.Into != nil {
		validateInto(in, path, faults)
	}
}

func local(t v1beta1.Target) bool {
	return t.ClusterSelector == nil && (t.Cluster == nil || *t.Cluster == v1beta1.Cluster{})
}

func spreads(in v1beta1.Delivery) bool {
	return in.Secret != nil && in.Secret.ClusterSelector != nil || in.ConfigMap != nil && in.ConfigMap.ClusterSelector != nil
}

func validateTarget(t v1beta1.Target, xr inventory.XR, path *field.Path, faults *fault.List) {
	faults.Name(path.Child("name"), t.Name)
	faults.Labels(path.Child("labels"), t.Labels)
	validateAnnotations(t.Annotations, path.Child("annotations"), faults)
	faults.AtMostOne(path, fault.Choice{"cluster": t.Cluster != nil, "clusterSelector": t.ClusterSelector != nil})
	cluster.Validate(t.Cluster, xr, path.Child("cluster"), faults)
	if _, err := metav1.LabelSelectorAsSelector(t.ClusterSelector); err != nil {
		faults.Add(path.Child("clusterSelector"), "is not a valid label selector: %s", err)
	}
	switch {
	case t.Namespace == "" && xr.HomeNamespace() == "":
		faults.Add(path.Child("namespace"), "is required")
	case local(t):
		faults.Given(path, []string{"cluster", "clusterSelector"}, func() { cluster.ValidateComposable(t.Namespace, xr, path.Child("namespace"), faults) })
	default:
		faults.Namespace(path.Child("namespace"), t.Namespace)
	}
}

func validateInto(in v1beta1.Delivery, entry *field.Path, faults *fault.List) {
	into, path := in.Into, entry.Child("into")
	faults.Required(path.Child("resource"), into.Resource)
	if len(into.Values) == 0 && len(into.Env) == 0 {
		faults.Add(path.Child("values"), "is required: set values or env")
	}
	for _, to := range sorted(into.Values) {
		at, key := path.Child("values").Key(to), into.Values[to]
		segments, err := fieldpath.Parse(to)
		if err != nil || len(segments) == 0 {
			faults.Add(at, "is not a field path such as spec.values.db.host or spec.args[0]")
			continue
		}
		faults.Required(at, key)
		validatePlain(in, entry, at, faults, key, inSource(in.Keys, key), segments[len(segments)-1].Field)
	}
	for _, name := range sorted(into.Env) {
		at := fault.Key(path.Child("env"), name)
		if errs := validation.IsEnvVarName(name); len(errs) > 0 {
			faults.Add(at, "is not a valid name for an environment variable: %s", errs[0])
		}
		faults.Required(at, into.Env[name])
	}
	if len(into.Containers) > 0 && len(into.Env) == 0 {
		faults.Add(path.Child("containers"), "is only for env: leave it out")
	}
	if len(into.Env) > 0 && (in.ConfigMap != nil || spreads(in)) {
		faults.Add(path.Child("env"), "needs one Secret beside the workload: move the configMap or the clusterSelector to a delivery of its own")
	}
}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
