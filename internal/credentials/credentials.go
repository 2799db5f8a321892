// Package credentials finds values in a Secret, whatever its layout. Nothing
// that it returns for a message holds a value.
package credentials

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const (
	// maxListed bounds the keys that a message names.
	maxListed = 30
	// maxSteps bounds the search for one path, which can be read in many ways
	// when keys contain dots.
	maxSteps = 256
)

// Data is a Secret's content, or the fields of a JSON value in it.
type Data map[string][]byte

// FromSecret decodes a Secret's data.
func FromSecret(secret *structpb.Struct) Data {
	data := Data{}
	for key, v := range wire.Struct(secret, "data").GetFields() {
		if value, err := base64.StdEncoding.DecodeString(v.GetStringValue()); err == nil {
			data[key] = value
		}
	}
	return data
}

// Encoded returns the data as a Secret's manifest has it.
func (d Data) Encoded() map[string]string {
	encoded := make(map[string]string, len(d))
	for key, value := range d {
		encoded[key] = base64.StdEncoding.EncodeToString(value)
	}
	return encoded
}

// Keys returns the keys in order.
func (d Data) Keys() []string { return slices.Sorted(maps.Keys(d)) }

// Describe names the keys for a message.
func (d Data) Describe() string {
	if len(d) == 0 {
		return "no keys"
	}
	return "the keys " + reason.List(d.Keys(), maxListed)
}

// Fields returns the fields of a JSON object, or the items of a list by index,
// or nil. Strings are unquoted, so JSON that was encoded twice can be read on.
func Fields(value []byte) Data {
	var fields map[string]json.RawMessage
	switch value = bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\ufeff"))); {
	case bytes.HasPrefix(value, []byte("{")):
		if json.Unmarshal(value, &fields) != nil {
			return nil
		}
	case bytes.HasPrefix(value, []byte("[")):
		var items []json.RawMessage
		if json.Unmarshal(value, &items) != nil {
			return nil
		}
		fields = make(map[string]json.RawMessage, len(items))
		for i, item := range items {
			fields[strconv.Itoa(i)] = item
		}
	default:
		return nil
	}
	data := make(Data, len(fields))
	for key, raw := range fields {
		var text string
		if raw[0] == '"' && json.Unmarshal(raw, &text) == nil {
			raw = []byte(text)
		}
		if data[key] = raw; string(fields[key]) == "null" {
			delete(data, key)
		}
	}
	return data
}

// Get returns the value of a key, or of a path such as uaa.clientid that leads
// into JSON. A key that has dots wins over a path. If there is no such value,
// nearest is the deepest object on the way.
func (d Data) Get(path string) (value []byte, nearest Data, ok bool) {
	steps := maxSteps
	return d.get(path, &steps)
}

func (d Data) get(path string, steps *int) ([]byte, Data, bool) {
	if value, ok := d[path]; ok {
		return value, nil, true
	}
	nearest, deeper := d, false
	for end := strings.LastIndex(path, "."); end > 0 && *steps > 0; end = strings.LastIndex(path[:end], ".") {
		inner := Fields(d[path[:end]])
		if inner == nil {
			continue
		}
		*steps--
		value, near, ok := inner.get(path[end+1:], steps)
		if ok {
			return value, nil, true
		}
		if !deeper {
			nearest, deeper = near, true
		}
	}
	return nil, nearest, false
}

// Unpacked adds the fields of the JSON under root to the top level, so that one
// path works for the layouts secretKey and secretRootKey as for the default.
func (d Data) Unpacked(root string) Data {
	fields := Fields(d[root])
	if fields == nil {
		return d
	}
	maps.Copy(fields, d)
	return fields
}
