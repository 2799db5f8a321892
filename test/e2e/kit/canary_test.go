package kit

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/test/fake"
)

func TestCanaryIsFoundAtAnyAlignment(t *testing.T) {
	for secret, want := range map[string]bool{fake.Canary: true, "canary-of-another-mine": false} {
		for padding := range 9 {
			text := []byte(strings.Repeat("x", padding) + secret + "!")
			for encodings := range 3 {
				if got := hasCanary(text); got != want {
					t.Errorf("hasCanary(%q after %d bytes, encoded %d times) = %t, want %t", secret, padding, encodings, got, want)
				}
				text = base64.StdEncoding.AppendEncode(nil, text)
			}
		}
	}
}
