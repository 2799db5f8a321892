package object

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/credentials"
)

func TestParseWholeSecret(t *testing.T) {
	for name, tc := range map[string]struct {
		reason, raw string
		want        credentials.Data
	}{
		"Printed": {
			"provider-kubernetes v1.4 prints a Go map.", "map[.metadata:e30= empty: url:YSBiOmNd]",
			credentials.Data{".metadata": []byte("{}"), "empty": {}, "url": []byte("a b:c]")},
		},
		"Empty":     {"A Secret may have no keys.", "map[]", credentials.Data{}},
		"JSON":      {"A later version may write JSON.", `{"url":"YQ=="}`, credentials.Data{"url": []byte("a")}},
		"Cut":       {"Half a Secret is none.", "map[url:YQ==", nil},
		"NoColon":   {"Each pair has a key.", "map[YQ==]", nil},
		"NotBase64": {"A bad pair is not made good by the next.", "map[a:! b:YQ==]", nil},
		"Other":     {"An unknown format is refused.", "url=a", nil},
	} {
		got, ok := parseWholeSecret([]byte(tc.raw))
		if !ok {
			got = nil
		}
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s: %s\n-want, +got:\n%s", name, tc.reason, diff)
		}
	}
}
