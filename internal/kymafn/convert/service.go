package convert

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// maxExact is the largest integer that a float64, and so a function's input, holds exactly.
const maxExact = 1 << 53

// passwordName is narrow on purpose: brokers have many harmless parameters such as credential-type.
var passwordName = regexp.MustCompile(`(?i)(password|passwd|secret|(api|private)[_-]?key)$`)

func (c *converter) instance(m manifest) *entry {
	in := &v1beta1.Instance{Resource: c.resource(&m), InstanceSpec: decode[v1beta1.InstanceSpec](&c.report, m.Document, "spec", "userInfo")}
	in.Parameters = c.parameters(m)
	in.DeletionProtection = c.flag(m, document.ControlProtection)
	if marked, _ := m.Map("metadata.annotations")[stored.AnnotationProtected].(string); marked != "" {
		in.DeletionProtection = new(true)
	}
	return &entry{manifest: m, instance: in}
}

func (c *converter) binding(m manifest) *entry {
	in := &v1beta1.Binding{Resource: c.resource(&m), BindingSpec: decode[v1beta1.BindingSpec](&c.report, m.Document, "spec", "userInfo")}
	in.Parameters, in.Rotate = c.parameters(m), m.Text(annotationPath(document.ControlRotate))
	return &entry{manifest: m, binding: in}
}

// resource reads what instances and bindings share, and gives the manifest its namespace.
func (c *converter) resource(m *manifest) v1beta1.Resource {
	// Only those of a plain manifest are known to be text.
	decode[string](&c.report, m.Document, "metadata.name")
	decode[string](&c.report, m.Document, "metadata.namespace")
	if m.ref.Name == "" {
		c.errorf(m.At("metadata.name"), "this %s has no metadata.name: add the one that it has in its cluster", m.ref.Kind)
	}
	m.ref.Namespace = cmp.Or(m.ref.Namespace, c.Namespace)

	res := v1beta1.Resource{Labels: c.carried(*m, "metadata.labels"), Annotations: c.carried(*m, "metadata.annotations"), ResourceName: m.resourceName}
	res.ObserveOnly = m.policies.ObserveOnly() || isTrue(c.flag(*m, document.ControlObserveOnly))
	if !res.ObserveOnly {
		res.DeletionPolicy, res.Adopt = m.deletionPolicy(), c.Adopt || isTrue(c.flag(*m, document.ControlAdopt))
	}
	return res
}

// deletionPolicy is what has held so far. It is empty for a manifest that Crossplane has never had.
func (m manifest) deletionPolicy() v1beta1.DeletionPolicy {
	switch stated := v1beta1.DeletionPolicy(m.Text(annotationPath(document.ControlDeletionPolicy))); {
	case m.inObject:
		return deletionPolicyOf(m.policies)
	case stated != "":
		return stated
	case stored.AnchorsOf(bodyOf(m.Document)) != nil:
		return v1beta1.DeletionOrphan
	case m.resourceName != "":
		return v1beta1.DeletionDelete
	}
	return ""
}

// parameters returns them as they were read: decode would round large integers.
func (c *converter) parameters(m manifest) v1beta1.JSON {
	c.noteValues(m, m.Get("spec.parameters"), field.NewPath("spec", "parameters"))
	return v1beta1.JSON(m.Map("spec.parameters"))
}

// noteValues finds the parameters that are not safe in a Composition.
func (c *converter) noteValues(m manifest, value any, path *field.Path) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			at := fault.Key(path, key)
			if text, _ := value[key].(string); text != "" && passwordName.MatchString(key) {
				c.notef(m.At(at.String()), "%s looks like a credential, and all who may read the Composition can read it: pass it through parametersFrom", at)
			}
			c.noteValues(m, value[key], at)
		}
	case []any:
		for i, item := range value {
			c.noteValues(m, item, path.Index(i))
		}
	case int64, float64:
		if isRounded(value) {
			c.notef(m.At(path.String()), "%s is beyond 2^53, and Crossplane rounds such a number on its way to a function: pass it through parametersFrom", path)
		}
	}
}

// isRounded counts large floats too: an integer that is beyond int64 is read as one.
func isRounded(number any) bool {
	whole, _ := number.(int64)
	float, _ := number.(float64)
	return whole > maxExact || whole < -maxExact || math.Abs(float) > maxExact
}

func isTrue(flag *bool) bool { return flag != nil && *flag }
