package stored

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation"
)

// A change to any of these replaces resources in users' clusters.
func TestNamesAreStable(t *testing.T) {
	for name, tc := range map[string]struct{ reason, got, want string }{
		"Digest":    {"A digest fits a label.", Digest("a", "b"), "lgzhdlq3xsy5ghkbskmbp5fr"},
		"Name":      {"A name is readable, then unique.", Name("Shop_DB", "a", "b"), "shop-db-lgzhdlq3xs"},
		"Unnamed":   {"Nothing readable leaves the hash.", Name("__", "a", "b"), "lgzhdlq3xs"},
		"Plain":     {"A valid resource name has no hash.", ResourceName("instance", "db"), "instance-db"},
		"UpperCase": {"Keys that differ in case stay apart.", ResourceName("instance", "DB"), "instance-db-tkz3au6553"},
		"Part":      {"The part comes first.", Helper("credentials").Of("mapping-db"), "credentials-of-mapping-db"},
	} {
		if diff := cmp.Diff(tc.want, tc.got); diff != "" {
			t.Errorf("%s: %s\n-want, +got:\n%s", name, tc.reason, diff)
		}
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	random, alphabet, keys := rand.New(rand.NewPCG(1, 2)), []rune("aA0-_.é"), map[string]string{}
	for range 5000 {
		key := strings.Repeat("x", random.IntN(3)*30)
		for range random.IntN(6) {
			key += string(alphabet[random.IntN(len(alphabet))])
		}
		for _, name := range []string{ResourceName("instance", key), Name(key, key)} {
			if errs := validation.IsDNS1123Label(name); errs != nil {
				t.Fatalf("%q becomes %q: %v", key, name, errs)
			}
			if other, taken := keys[name]; taken && other != key {
				t.Fatalf("%q and %q both become %q", key, other, name)
			}
			keys[name] = key
		}
	}
}
