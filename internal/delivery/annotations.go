package delivery

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// maxAnnotationBytes is Kubernetes' limit of 256 KiB, less room for the annotations
// that Crossplane and this function add to a copy.
const maxAnnotationBytes = 252 << 10

// validateAnnotations refuses what Kubernetes would, and the keys with which a copy
// could pass for another resource, or for another owner's.
func validateAnnotations(annotations map[string]string, path *field.Path, faults *fault.List) {
	size := 0
	for _, key := range sorted(annotations) {
		size += len(key) + len(annotations[key])
		at := fault.Key(path, key)
		if owner := reservedFor(key); faults.AnnotationKey(at, key) && owner != "" {
			faults.Add(at, "is reserved for %s: leave it out, or use a prefix of your own", owner)
		}
	}
	if size > maxAnnotationBytes {
		faults.Add(path, "has %d bytes in its keys and values, and the limit is %d: shorten them", size, maxAnnotationBytes)
	}
}

// reservedFor says who acts on an annotation that a copy may not have, or returns "".
func reservedFor(key string) string {
	prefix, _, hasPrefix := strings.Cut(key, "/")
	switch {
	case hasPrefix && strings.HasSuffix("."+prefix, ".crossplane.io"):
		return "Crossplane and this function"
	case strings.HasPrefix(key, "kubernetes.io/service-account."):
		return "the tokens of service accounts"
	case key == "kubectl.kubernetes.io/last-applied-configuration":
		return "kubectl and provider-kubernetes"
	}
	return ""
}
