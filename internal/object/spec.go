package object

import (
	"cmp"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Spec mirrors ObjectSpec of
// https://github.com/crossplane-contrib/provider-kubernetes/blob/main/apis/cluster/object/v1alpha2/types.go
type Spec struct {
	kube.Policies `json:",inline"`

	ForProvider       forProvider        `json:"forProvider"`
	Config            Config             `json:"providerConfigRef"`
	Readiness         *readiness         `json:"readiness,omitempty"`
	Watch             bool               `json:"watch,omitempty"`
	ConnectionDetails []connectionDetail `json:"connectionDetails,omitempty"`
	WriteTo           *connectionSecret  `json:"writeConnectionSecretToRef,omitempty"`
}

type forProvider struct {
	Manifest *structpb.Struct `json:"manifest"`
}

type readiness struct {
	Policy string `json:"policy"`
}

type connectionDetail struct {
	kube.Ref  `json:",inline"`
	FieldPath string `json:"fieldPath"`
	Key       string `json:"toConnectionSecretKey"`
}

type connectionSecret struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// Observing returns the Spec of an Object that only reads.
func Observing(config Config, m kube.Manifest) Spec {
	return Spec{ForProvider: forProvider{wire.Encode(m)}, Config: config, Policies: kube.Policies{Management: []string{kube.ActionObserve}}}
}

// Manage lets the Object create and update its target, and delete it if deletes
// is set. Where the Object manages already, it gains no right but that to delete:
// a hand-written one may have been denied updates because its broker takes none.
func (s *Spec) Manage(before Object, deletes, namespaced bool) {
	s.Policies = kube.Policies{Management: []string{kube.ActionAll}}
	if before.Manages() && before.Management != nil {
		s.Policies = before.Policies
	}
	s.Policies = s.Deleting(deletes, !namespaced)
}

// FollowReadiness makes the Object ready when its target is, without waiting for a poll.
func (s *Spec) FollowReadiness() {
	s.Watch, s.Readiness = true, &readiness{Policy: "DeriveFromObject"}
}

// Manifest returns an Object with the Spec.
func (s Spec) Manifest(namespaced bool, poll time.Duration) kube.Manifest {
	m := kube.NewManifest(Kind(namespaced))
	m.Annotate(kube.AnnotationPollInterval, poll.String())
	m.Spec = s
	return m
}

// RequireSecret fails the Object's sync while a Secret is missing. It reads no data.
func (s *Spec) RequireSecret(secret kube.Ref) {
	s.ConnectionDetails = []connectionDetail{{Ref: secret, FieldPath: "metadata.name", Key: "name"}}
}

// RequireAnnotation fails the Object's sync while a Secret is missing or lacks the
// annotation. SecretIsAbsent and KeyIsAbsent tell the two apart.
func (s *Spec) RequireAnnotation(secret kube.Ref, key string) {
	s.ConnectionDetails = []connectionDetail{{Ref: secret, FieldPath: "metadata.annotations[" + key + "]", Key: "owner"}}
}

// MirrorSecret copies a Secret's keys, or all for none, into the Object's
// connection Secret. An Object never shows its connection details.
func (s *Spec) MirrorSecret(secret kube.Ref, keys []string, mirror kube.Ref, namespaced bool) {
	if len(keys) == 0 {
		s.ConnectionDetails = []connectionDetail{{Ref: secret, FieldPath: "[data]", Key: wholeSecretKey}}
	}
	for _, key := range keys {
		path := "data." + key
		if strings.Contains(key, ".") {
			path = "data[" + key + "]"
		}
		s.ConnectionDetails = append(s.ConnectionDetails, connectionDetail{Ref: secret, FieldPath: path, Key: oneKeyPrefix + key})
	}
	s.WriteTo = &connectionSecret{Name: mirror.Name}
	if !namespaced {
		s.WriteTo.Namespace = mirror.Namespace
	}
}

// MirrorsInto reports whether an Object in a namespace, or in none, writes a Secret into another.
func (s Spec) MirrorsInto(own, namespace string) bool {
	return s.WriteTo != nil && cmp.Or(s.WriteTo.Namespace, own) == namespace
}

// SecretName returns the name of the Secret that the Object requires or mirrors, or "".
func (s Spec) SecretName() string {
	if len(s.ConnectionDetails) == 0 {
		return ""
	}
	return s.ConnectionDetails[0].Name
}

// WithPolicies returns the spec of an observed Object with other policies.
func WithPolicies(spec *structpb.Struct, p kube.Policies) *structpb.Struct {
	if wire.Get(spec, v1alpha1Policy) == nil {
		return p.SetIn(spec)
	}
	// A hand-written Object that we have not taken over yet is still in its own version.
	policy := "ObserveCreateUpdate"
	if !p.Allows(kube.ActionUpdate) {
		policy = kube.ActionObserve
	}
	return wire.With(spec, wire.Value(policy), v1alpha1Policy)
}

// WithTargetSpec returns the spec of an observed Object whose manifest has another spec.
func WithTargetSpec(spec, targetSpec *structpb.Struct) *structpb.Struct {
	return wire.With(spec, structpb.NewStructValue(targetSpec), "forProvider", "manifest", "spec")
}

// WithSecretName returns the spec of an observed Object that requires another Secret, if it requires one.
func WithSecretName(spec *structpb.Struct, name string) *structpb.Struct {
	details := wire.Read[Spec](spec).ConnectionDetails
	if details == nil {
		return spec
	}
	for i := range details {
		details[i].Name = name
	}
	return wire.With(spec, wire.Value(details), "connectionDetails")
}

// InManifest returns the path in an Object of a field of its manifest.
func InManifest(path ...string) []string {
	return append([]string{"spec", "forProvider", "manifest"}, path...)
}

// A Config names a ProviderConfig. The zero value stands for no Object at all.
type Config struct {
	// Kind is set only for namespaced Objects.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name"`
}

// The values of Config.Kind.
const (
	KindProviderConfig        = "ProviderConfig"
	KindClusterProviderConfig = "ClusterProviderConfig"
)

// ID is equal for equal Configs.
func (c Config) ID() string { return c.Kind + "/" + c.Name }

// Defaulted returns the Config as the API server would store it.
func (c Config) Defaulted(namespaced bool) Config {
	out := Config{Name: cmp.Or(c.Name, "default")}
	if namespaced {
		out.Kind = cmp.Or(c.Kind, KindClusterProviderConfig)
	}
	return out
}
