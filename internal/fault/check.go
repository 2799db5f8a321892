package fault

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Required checks that a value is set.
func (l *List) Required(path *field.Path, value string) bool {
	if value == "" {
		l.Add(path, "is required")
	}
	return value != ""
}

// NameRule is IsName as advice.
const NameRule = "at most 253 lower-case letters, digits, '-' and '.', and start and end with a letter or digit"

// IsName reports whether a Kubernetes resource may have a name.
func IsName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

// Name checks the name of a Kubernetes resource.
func (l *List) Name(path *field.Path, name string) {
	if l.Required(path, name) && !IsName(name) {
		l.Add(path, "%q is not a valid name: use %s", name, NameRule)
	}
}

// Namespace checks the name of a namespace, if it is set.
func (l *List) Namespace(path *field.Path, name string) {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		l.Add(path, "%q is not a valid namespace: use at most 63 lower-case letters, digits and '-', and start and end with a letter or digit", name)
	}
}

// DataKey checks a key of a Secret or a ConfigMap.
func (l *List) DataKey(path *field.Path, key string) {
	if l.Required(path, key) && len(validation.IsConfigMapKey(key)) > 0 {
		l.Add(path, "%q is not a valid key: use letters, digits, '-', '_' and '.'", key)
	}
}

// Duration checks a Go duration, if it is set.
func (l *List) Duration(path *field.Path, text string, least time.Duration) {
	if text == "" {
		return
	}
	d, err := time.ParseDuration(text)
	switch {
	case err != nil:
		l.Add(path, "%q is not a duration: use the units s, m and h, as in 720h for 30 days", text)
	case d < least:
		l.Add(path, "must be at least %s", least)
	}
}

// Labels checks the keys and values of labels.
func (l *List) Labels(path *field.Path, labels map[string]string) {
	for _, k := range slices.Sorted(maps.Keys(labels)) {
		if errs := append(validation.IsQualifiedName(k), validation.IsValidLabelValue(labels[k])...); len(errs) > 0 {
			l.Add(Key(path, k), "is not a valid label: %s", errs[0])
		}
	}
}

// AnnotationKey checks the key of an annotation, and reports whether it is valid.
func (l *List) AnnotationKey(path *field.Path, key string) bool {
	errs := validation.IsQualifiedName(strings.ToLower(key))
	if len(errs) > 0 {
		l.Add(path, "is not a valid annotation: %s", errs[0])
	}
	return len(errs) == 0
}

// Enum checks that a value, if it is set, is one of those allowed.
func (l *List) Enum(path *field.Path, value string, allowed ...string) {
	if value != "" && !slices.Contains(allowed, value) {
		l.Add(path, "%q is not allowed: %s", value, Suggest(value, allowed))
	}
}

// A Choice tells, by field name, which of several exclusive fields are set.
type Choice map[string]bool

// AtMostOne checks that no two of the fields are set.
func (l *List) AtMostOne(path *field.Path, c Choice) (set []string) {
	for name, ok := range c {
		if ok {
			set = append(set, name)
		}
	}
	if len(set) > 1 {
		slices.Sort(set)
		l.Add(path.Child(set[1]), "cannot be set together with %s: keep one of them", set[0])
	}
	return set
}

// ExactlyOne checks that one of the fields is set. Usual is the one to blame
// when none is.
func (l *List) ExactlyOne(path *field.Path, usual string, c Choice) {
	if len(l.AtMostOne(path, c)) == 0 {
		names := slices.Sorted(maps.Keys(c))
		l.Given(path, names, func() { l.Add(path.Child(usual), "is required: set one of %s", strings.Join(names, ", ")) })
	}
}
