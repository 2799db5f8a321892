package v1beta1

// Loop makes an entry stand for one item for each element of a collection. An
// entry that names a looping one in instance or binding follows that loop.
type Loop struct {
	// ForEach is a list or a map. The entry's expressions read an element as
	// each.value, and its key as each.key. An item whose element leaves the
	// collection is retired.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	ForEach any `json:"forEach,omitempty"`

	// Key is an expression that tells the items apart. Defaults to a map's key, or
	// to a list's element if that is no map or list itself.
	Key string `json:"key,omitempty"`
}
