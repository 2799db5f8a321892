package stored

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"
)

const (
	maxName    = 63
	hashLength = 10
)

var hashEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// Digest returns a hash of parts that fits a label's value.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hashEncoding.EncodeToString(sum[:15])
}

// Name returns a valid name of at most 63 characters: as much of the readable
// text as fits, and a hash of the parts that make it unique.
func Name(readable string, unique ...string) string {
	name := make([]byte, 0, maxName)
	for _, c := range []byte(strings.ToLower(readable)) {
		if len(name) == maxName-hashLength-1 {
			break
		}
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			c = '-'
		}
		name = append(name, c)
	}
	return strings.TrimPrefix(strings.Trim(string(name), "-")+"-"+Digest(unique...)[:hashLength], "-")
}

// ResourceName joins words into a composition resource name. It adds a hash
// only where the plain name would be too long or not valid.
func ResourceName(words ...string) string {
	name := strings.Join(words, "-")
	invalid := func(c rune) bool { return c != '-' && (c < 'a' || c > 'z') && (c < '0' || c > '9') }
	if len(name) > maxName || strings.ContainsFunc(name, invalid) || strings.HasSuffix(name, "-") {
		return Name(name, name)
	}
	return name
}
