package sim

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/runtime"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/internal/kube"
)

// An Object is a Kubernetes resource, or any other JSON object.
type Object map[string]any

// Parse reads a stream of YAML documents.
func Parse(text []byte) ([]Object, error) {
	var objects []Object
	for r := kyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text))); ; {
		doc, err := r.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		var o Object
		if err = errors.Join(err, yaml.Unmarshal(doc, &o)); err != nil {
			return nil, fmt.Errorf("cannot parse YAML: %w", err)
		}
		if o != nil {
			objects = append(objects, o)
		}
	}
}

// Print writes objects as a stream of YAML documents.
func Print(objects ...Object) []byte {
	var out []byte
	for _, o := range objects {
		out = slices.Concat(out, []byte("---\n"), must(yaml.Marshal(o)))
	}
	return out
}

// must is for errors that only a mistake in a test can cause.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Get returns the value at a field path, or nil.
func (o Object) Get(path string) any {
	var v any = map[string]any(o)
	for path != "" && v != nil {
		field, index, rest := cutPath(path)
		if list, _ := v.([]any); index >= 0 && index < len(list) {
			v = list[index]
		} else {
			m, _ := v.(map[string]any)
			v = m[field]
		}
		path = rest
	}
	return v
}

// Text returns the string at a field path, or "".
func (o Object) Text(path string) string {
	s, _ := o.Get(path).(string)
	return s
}

// Map returns the object at a field path, or nil. It is not a copy.
func (o Object) Map(path string) Object {
	m, _ := o.Get(path).(map[string]any)
	return m
}

// List returns the objects in the list at a field path.
func (o Object) List(path string) []Object {
	items, _ := o.Get(path).([]any)
	var objects []Object
	for _, item := range items {
		m, _ := item.(map[string]any)
		objects = append(objects, m)
	}
	return objects
}

// Set sets a copy of v at a field path. Nil removes the field.
func (o Object) Set(path string, v any) {
	if r := reflect.ValueOf(v); v == nil || r.Kind() == reflect.Map && r.IsNil() {
		if o.Get(path) != nil {
			must(0, fieldpath.Pave(o).DeleteField(path))
		}
		return
	}
	for {
		field, _, rest := cutPath(path)
		if rest == "" {
			o[field] = stored(v)
			return
		}
		if _, index, _ := cutPath(rest); index >= 0 {
			must(0, fieldpath.Pave(o).SetValue(path, v))
			return
		}
		if o[field] == nil {
			o[field] = map[string]any{}
		}
		o, path = o[field].(map[string]any), rest
	}
}

// Copy returns a deep copy.
func (o Object) Copy() Object { return runtime.DeepCopyJSON(o) }

// Struct returns the object as a function gets it.
func (o Object) Struct() *structpb.Struct { return must(structpb.NewStruct(o)) }

// Ref returns the object's identity.
func (o Object) Ref() kube.Ref {
	return kube.Ref{APIVersion: o.Text("apiVersion"), Kind: o.Text("kind"), Namespace: o.Text("metadata.namespace"), Name: o.Text("metadata.name")}
}

// Stub returns an object that has nothing but an identity.
func Stub(r kube.Ref) Object {
	o := Object{"apiVersion": r.APIVersion, "kind": r.Kind, "metadata": map[string]any{"name": r.Name}}
	if r.Namespace != "" {
		o.Set("metadata.namespace", r.Namespace)
	}
	return o
}

// From returns a Struct as an object, with the types that an API server would hand back.
func From(s *structpb.Struct) Object { return stored(s.AsMap()).(map[string]any) }

// Key names the object as "Kind name" or "Kind namespace/name".
func (o Object) Key() string {
	metadata := o.Map("metadata")
	return key(o.Text("kind"), metadata.Text("namespace"), metadata.Text("name"))
}

func key(kind, namespace, name string) string {
	if namespace == "" {
		return kind + " " + name
	}
	return kind + " " + namespace + "/" + name
}

// Condition returns the status condition of that type, or nil.
func (o Object) Condition(conditionType string) Object {
	all, _ := o.Get("status.conditions").([]any)
	for _, item := range all {
		if c, _ := item.(map[string]any); c["type"] == conditionType {
			return c
		}
	}
	return nil
}

// SetCondition sets a status condition for the current generation.
func (o Object) SetCondition(conditionType string, holds bool, reason, message string) {
	c := Object{"type": conditionType, "status": "False", "reason": reason, "lastTransitionTime": "2026-01-01T00:00:00Z"}
	if holds {
		c["status"] = "True"
	}
	if message != "" {
		c["message"] = message
	}
	c.Set("observedGeneration", o.Get("metadata.generation"))
	if old := o.Condition(conditionType); old != nil {
		clear(old)
		maps.Copy(old, c)
		return
	}
	all, _ := o.Get("status.conditions").([]any)
	o.Set("status.conditions", append(all, c))
}

// Data decodes a Secret's data.
func (o Object) Data() map[string][]byte {
	data := map[string][]byte{}
	for k, v := range o.Map("data") {
		data[k] = must(base64.StdEncoding.DecodeString(v.(string)))
	}
	return data
}

// Secret returns a Secret with that data.
func Secret(namespace, name string, data map[string]string) Object {
	s := Object{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"namespace": namespace, "name": name}}
	for k, v := range data {
		s.Set("data["+k+"]", []byte(v))
	}
	return s
}

// HasLabels reports whether the object has all of them.
func (o Object) HasLabels(labels map[string]string) bool {
	for key, value := range labels {
		if o.Map("metadata.labels")[key] != value {
			return false
		}
	}
	return true
}

// Deleting reports whether the object's deletion has begun.
func (o Object) Deleting() bool { return o.Get("metadata.deletionTimestamp") != nil }

// update is Set for a value that seldom changes.
func (o Object) update(path string, v any) {
	if !same(o.Get(path), v) {
		o.Set(path, v)
	}
}

// guid derives an ID from text, so that every run has the same IDs.
func guid(text ...any) string {
	h := sha256.Sum256(fmt.Append(nil, text...))
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// ID derives the ID of something in the cluster from text.
func (c *Cluster) ID(text ...any) string {
	const zeros = "00000000-0000-0000-0000-"
	if c.MadeUp {
		return zeros + guid(text...)[len(zeros):]
	}
	return guid(text...)
}

// A Cluster holds objects by their Key.
type Cluster struct {
	Name    string
	Objects map[string]Object
	// Failure, if set, is the error with which provider-kubernetes fails here.
	Failure string
	// NoNamespace, if set, is a namespace in which it can create nothing.
	NoNamespace string
	// MadeUp starts its IDs with zeros, so that no one takes them for real ones.
	MadeUp bool

	// views has each object as a function last got it, and seen as Changes did.
	views, seen map[string]*structpb.Struct
	// lives counts the ServiceInstances that have had a Key, as each has a UID of its own.
	lives map[string]int
}

// view returns the stored object of that key as a function gets it.
func (c *Cluster) view(k string, o Object) *structpb.Struct {
	if c.views == nil {
		c.views = map[string]*structpb.Struct{}
	}
	s := refreshed(c.views[k], o)
	c.views[k] = s
	return s
}

// Put stores an object as it is, but for a UID and a Secret's stringData.
func (c *Cluster) Put(o Object) Object {
	o = o.Copy()
	for k, v := range o.Map("stringData") {
		o.Set("data["+k+"]", fmt.Append(nil, v))
	}
	delete(o, "stringData")
	k := o.Key()
	if o.Text("metadata.uid") == "" {
		o.Set("metadata.uid", c.ID(c.Name, k, strings.Repeat("+", c.lives[k])))
	}
	if c.lives == nil {
		c.lives = map[string]int{}
	}
	if c.Objects[k] = o; o["kind"] == "ServiceInstance" {
		c.lives[k]++
	}
	return o
}

// breaksPin reports whether a manifest names a UID that its object does not have.
// The API server refuses such an apply, and creates nothing.
func (c *Cluster) breaksPin(manifest Object) bool {
	uid := manifest.Text("metadata.uid")
	return uid != "" && uid != c.Objects[manifest.Key()].Text("metadata.uid")
}

// All returns the objects of a kind, or all for "", sorted by key.
func (c *Cluster) All(kind string) []Object {
	var all []Object
	for _, k := range c.keys(kind) {
		all = append(all, c.Objects[k])
	}
	return all
}

// Select returns the objects of a kind that have all the labels. An empty namespace or name stands for any.
func (c *Cluster) Select(like kube.Ref, labels map[string]string) []Object {
	return slices.DeleteFunc(c.All(like.Kind), func(o Object) bool {
		ref := o.Ref()
		elsewhere := ref.Namespace != "" && like.Namespace != "" && ref.Namespace != like.Namespace
		return ref.APIVersion != like.APIVersion || elsewhere || like.Name != "" && ref.Name != like.Name || !o.HasLabels(labels)
	})
}

func (c *Cluster) keys(kind string) []string {
	var keys []string
	for k := range c.Objects {
		if kind == "" || strings.HasPrefix(k, kind) && k[len(kind)] == ' ' {
			keys = append(keys, k)
		}
	}
	slices.Sort(keys)
	return keys
}

// apply is server-side apply for an object that has one manager. The owner
// marks of other managers stay, and so does what Crossplane notes for Usages.
// It may change the manifest.
func (c *Cluster) apply(manifest Object) Object {
	admit(manifest)
	live := c.Objects[manifest.Key()]
	if live == nil {
		manifest.Set("metadata.generation", 1)
		return c.Put(manifest)
	}
	// The operator's webhook keeps the user of the last change.
	if user := live.Get("spec.userInfo"); user != nil {
		manifest.Set("spec.userInfo", user)
	}
	if !same(live["spec"], manifest["spec"]) {
		generation, _ := live.Get("metadata.generation").(int64)
		live.Set("metadata.generation", generation+1)
	}
	for name, mark := range live.Map("metadata.annotations") {
		if strings.HasPrefix(name, "owner.") && manifest.Get("metadata.annotations["+name+"]") == nil {
			manifest.Set("metadata.annotations["+name+"]", mark)
		}
	}
	if live.Get(InUse) != nil {
		manifest.Set(InUse, live.Get(InUse))
	}
	if attempted(live) && manifest.Get(deletionAttempt) == nil {
		manifest.Set(deletionAttempt, live.Get(deletionAttempt))
	}
	for _, path := range []string{"apiVersion", "spec", "data", "binaryData", "type", "metadata.labels", "metadata.annotations", "metadata.ownerReferences"} {
		live.update(path, manifest.Get(path))
	}
	return live
}
