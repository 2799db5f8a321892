package convert

import (
	"maps"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/document"
)

// The operator's and Helm's labels and annotations.
// See https://github.com/SAP/sap-btp-service-operator/tree/main/api/common
const (
	labelStale           = btp.Group + "/stale"
	labelSecretRefPrefix = btp.Group + "/secret-ref_"

	labelManagedBy       = "app.kubernetes.io/managed-by"
	annotationHelmHook   = "helm.sh/hook"
	annotationHelmPolicy = "helm.sh/resource-policy"
)

// A tool applies manifests, and deletes those that it no longer has.
type tool struct {
	name string
	// marks start the labels and annotations by which it knows its resources. An entry
	// that declared them would tell the tool for ever that the resource is its own.
	marks []string
	// keep is the annotation, and keepValue the part of its value, that makes it spare a resource.
	keep, keepValue string
}

var (
	helm  = tool{"Helm", []string{"meta.helm.sh/", "helm.toolkit.fluxcd.io/name"}, annotationHelmPolicy, "keep"}
	tools = []tool{
		helm,
		{"Flux", []string{"kustomize.toolkit.fluxcd.io/name"}, "kustomize.toolkit.fluxcd.io/prune", "disabled"},
		{"Argo CD", []string{"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"}, "argocd.argoproj.io/sync-options", "Prune=false"},
	}
)

// toolOf returns the tool whose mark a label or an annotation is.
func toolOf(key, value string) (tool, bool) {
	if key == labelManagedBy && value == helm.name {
		return helm, true
	}
	for _, t := range tools {
		if slices.ContainsFunc(t.marks, func(mark string) bool { return strings.HasPrefix(key, mark) }) {
			return t, true
		}
	}
	return tool{}, false
}

// stamped reports whether kubectl, Crossplane, a function or the operator sets a label or an annotation.
func stamped(key string) bool {
	domain, _, hasDomain := strings.Cut(key, "/")
	return hasDomain && strings.HasSuffix("."+domain, ".crossplane.io") || strings.HasPrefix(key, labelSecretRefPrefix) ||
		key == "kubectl.kubernetes.io/last-applied-configuration" || key == "applyset.kubernetes.io/part-of"
}

// carried returns the labels or the annotations that the entry declares.
func (c *converter) carried(m manifest, path string) (kept map[string]string) {
	all := decode[map[string]string](&c.report, m.Document, path)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		at := m.At(path + "[" + key + "]")
		switch t, isMark := toolOf(key, all[key]); {
		case key == btp.AnnotationForceRotate:
			c.notef(at, "left out %s, with which the binding would rotate for ever: to rotate it once, give rotate a new value", key)
		case key == document.ControlDependsOn:
			c.notef(at, "left out %s, as the entries have new keys: set dependsOn", key)
		case strings.HasPrefix(key, annotationHelmHook):
			c.notef(m.At(annotationPath(annotationHelmHook)), "left out the annotations of a Helm hook: the resource lasts as long as its entry, and dependsOn gives the order")
		case isMark:
			c.notef(m.At("metadata"), "left out the labels and annotations by which %s marks its resources", t.name)
		case !stamped(key):
			kept = with(kept, key, all[key])
		}
	}
	return kept
}

// flag reads an annotation that says true or false. It returns nil if there is none.
func (c *converter) flag(m manifest, key string) *bool {
	switch text := m.Text(annotationPath(key)); text {
	case "":
	case "true", "false":
		return new(text == "true")
	default:
		c.errorf(m.At(annotationPath(key)), `%s must be "true" or "false"`, key)
	}
	return nil
}

func annotationPath(key string) string { return "metadata.annotations[" + key + "]" }
