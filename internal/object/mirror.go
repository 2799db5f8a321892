package object

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// The keys of the connection Secret in which a remote Secret arrives.
const (
	wholeSecretKey = "data"
	oneKeyPrefix   = "key."
)

// Mirror is the reverse of MirrorSecret. The Secret has no name if the Object mirrors none.
func (s Spec) Mirror() (secret kube.Ref, keys []string) {
	for _, d := range s.ConnectionDetails {
		if key, isOne := strings.CutPrefix(d.Key, oneKeyPrefix); isOne {
			secret, keys = d.Ref, append(keys, key)
		} else if d.Key == wholeSecretKey {
			secret = d.Ref
		}
	}
	return secret, keys
}

// Mirrored returns the data that Spec.MirrorSecret has asked for, out of the
// Object's connection details.
func Mirrored(details map[string][]byte, secretName string, keys []string) (credentials.Data, *reason.Problem) {
	pending := reason.Problemf(reason.Provisioning, "waits for provider-kubernetes to read Secret %s", secretName)
	if len(keys) == 0 {
		if len(details[wholeSecretKey]) == 0 {
			return nil, pending
		}
		data, ok := parseWholeSecret(details[wholeSecretKey])
		if !ok {
			return nil, reason.Problemf(reason.KeyNotFound, "cannot read all keys of Secret %s with this provider-kubernetes: list the keys to read in adminSecretKeys or sourceKeys", secretName)
		}
		return data, nil
	}
	data := credentials.Data{}
	for _, key := range keys {
		value, ok := details[oneKeyPrefix+key]
		if !ok {
			return nil, pending
		}
		data[key] = value
	}
	return data, nil
}

// parseWholeSecret reads what provider-kubernetes makes of the field path
// "[data]": Go's print of the map, "map[key:<base64> ...]". That is not
// documented, so JSON is accepted too.
func parseWholeSecret(raw []byte) (credentials.Data, bool) {
	data := credentials.Data{}
	pairs, printed := strings.CutPrefix(string(raw), "map[")
	if !printed {
		return data, json.Unmarshal(raw, &data) == nil
	}
	pairs, ok := strings.CutSuffix(pairs, "]")
	for pair := range strings.FieldsSeq(pairs) {
		key, encoded, found := strings.Cut(pair, ":")
		value, err := base64.StdEncoding.DecodeString(encoded)
		data[key], ok = value, ok && found && err == nil
	}
	return data, ok
}
