package scenario

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const deletionAttempt = "metadata.annotations[usage.crossplane.io/deletion-attempt-with-policy]"

// A recording is a world as a release left it, and what that release did next.
// The README beside the recordings describes them.
type recording struct {
	World sim.Snapshot `json:"world"`
	// AtRest means that the release had nothing left to create, change or delete.
	AtRest bool `json:"atRest"`
	// Calls are those that BTP saw until the world settled.
	Calls []string `json:"calls"`
	// Deleted lists, by cluster, the objects of World that the release deleted.
	Deleted map[string][]string `json:"deleted"`
	// End is how each XR ended, by its Key.
	End map[string]ending `json:"end"`
}

type ending struct {
	Ready  bool   `json:"ready"`
	Reason string `json:"reason"`
	// Composed holds the Key of each composed resource, by composition resource name.
	Composed map[string]string `json:"composed"`
	// Usages holds the ends of those that are Usages, by the same name.
	Usages map[string]usageEnds `json:"usages"`
}

// usageEnds holds the Keys of the user and of what it uses.
type usageEnds struct {
	By string `json:"by"`
	Of string `json:"of"`
}

func recordingFiles(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob("testdata/format-1/*.json.gz")
	if err != nil || files == nil {
		t.Fatalf("cannot find the recordings: %v", err)
	}
	return files
}

func unzip(t *testing.T, path string) []byte {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	r, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRecordingsAreUnedited(t *testing.T) {
	const want = "7bbda67403478af9f328aa5a6783a429bc030f3b2db305f138bcbb745b87d2f2"
	var all []byte
	for _, path := range recordingFiles(t) {
		all = fmt.Appendf(all, "%s %x\n", filepath.Base(path), sha256.Sum256(unzip(t, path)))
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(all)); got != want {
		t.Errorf("the recordings have the checksum %s: restore them, since they stand for what is in users' clusters", got)
	}
}

// Today's function takes over each world that format version 1 left behind.
func TestUpgradeFromFormat1(t *testing.T) {
	run := sharedFunction(t).RunFunction
	for _, path := range recordingFiles(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".json.gz"), func(t *testing.T) {
			t.Parallel()
			var recordings map[string]recording
			// This decoder leaves whole numbers whole, as the simulator expects of a generation.
			if err := json.Unmarshal(unzip(t, path), &recordings); err != nil {
				t.Fatal(err)
			}
			for _, state := range slices.Sorted(maps.Keys(recordings)) {
				t.Run(state, func(t *testing.T) {
					r := recordings[state]
					u := upgrade{t: t, recording: r, before: r.World.Restore(run), now: r.World.Restore(run)}
					u.settle()
					u.wantSameCalls()
					u.wantSameEnd()
				})
			}
		})
	}
}

// An upgrade plays a recording's world on, beside a copy that stays as it was.
type upgrade struct {
	recording
	t           *testing.T
	before, now *sim.World
}

// settle checks after every round: the simulator derives UIDs from names, so a
// resource that was deleted and made anew would look untouched at the end.
func (u upgrade) settle() {
	state := func() (all [][]sim.Object) {
		for _, c := range u.now.Clusters() {
			all = append(all, c.All(""))
		}
		return all
	}
	last := ""
	for round := 1; round <= 100; round++ {
		if err := u.now.Round(); err != nil {
			u.t.Fatalf("round %d: %v", round, err)
		}
		u.wantStillComposed()
		u.wantStillThere()
		text, err := json.Marshal(state())
		if err != nil || u.t.Failed() {
			u.t.Fatalf("stopped after round %d (error: %v); BTP saw %q", round, err, u.now.Record)
		}
		if string(text) == last {
			return
		}
		last = string(text)
	}
	u.t.Fatal("the state never settles")
}

// mustStay reports whether the release kept an object, and today's function has to.
func (u upgrade) mustStay(c *sim.Cluster, o sim.Object) bool {
	return !slices.Contains(u.Deleted[c.Name], o.Key()) && (!isUsage(o) || !u.isLocalOrphan(endsOf(u.before, o).By))
}

// isLocalOrphan reports whether the control plane has an instance or a binding of
// that Key which outlives its XR. Its Usages may go, as they would outlive it too.
func (u upgrade) isLocalOrphan(key string) bool {
	o := u.now.Plane.Objects[key]
	return strings.HasPrefix(o.Text("apiVersion"), "services.cloud.sap.com/") &&
		slices.ContainsFunc(o.List("metadata.ownerReferences"), func(owner sim.Object) bool { return owner.Text("kind") == "Namespace" })
}

func (u upgrade) wantStillComposed() {
	for i, xr := range u.before.XRs {
		composed := u.now.XRs[i].Composed()
		for name, was := range xr.Composed() {
			if u.mustStay(u.before.Plane, was) && composed[name].Key() != was.Key() {
				u.t.Errorf("%s no longer composes %s as %s", xr.Object.Key(), was.Key(), name)
			}
		}
	}
}

// wantStillThere looks at every cluster, and so also at what Objects manage.
func (u upgrade) wantStillThere() {
	for i, c := range u.before.Clusters() {
		for key, was := range c.Objects {
			switch is := u.now.Clusters()[i].Objects[key]; {
			case !u.mustStay(c, was):
			case is == nil || is.Get("metadata.deletionTimestamp") != nil:
				u.t.Errorf("%s in %s was deleted", key, c.Name)
			case is.Text("metadata.uid") != was.Text("metadata.uid"):
				u.t.Errorf("%s in %s was replaced", key, c.Name)
			case u.AtRest:
				if diff := cmp.Diff(storedPart(was, was), storedPart(is, was)); diff != "" {
					u.t.Errorf("%s in %s was changed: -before, +after:\n%s", key, c.Name, diff)
				}
			}
		}
	}
}

// storedPart returns what must not change in an object at rest: its content, its
// owners, and the labels and annotations that it had.
func storedPart(o, was sim.Object) map[string]any {
	part := sim.Object{"spec": o["spec"], "data": o["data"], "owners": o.Get("metadata.ownerReferences")}
	for _, field := range []string{"metadata.labels", "metadata.annotations"} {
		for key := range was.Map(field) {
			part[field+"["+key+"]"] = o.Map(field)[key]
		}
	}
	delete(part, deletionAttempt)
	return part.Struct().AsMap() // All numbers get one type.
}

func (u upgrade) wantSameCalls() {
	if diff := cmp.Diff(u.Calls, u.now.Record, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		u.t.Errorf("what BTP saw: -the release, +today:\n%s", diff)
	}
}

func (u upgrade) wantSameEnd() {
	for _, xr := range u.now.XRs {
		u.wantSameEndOf(xr)
	}
}

func (u upgrade) wantSameEndOf(xr *sim.XR) {
	want, got, uses := u.End[xr.Object.Key()], map[string]string{}, map[string][]string{}
	if reason, message := xr.Why(); xr.Ready() != want.Ready || reason != want.Reason {
		u.t.Errorf("%s: want ready=%t and %s, got ready=%t and %s: %s", xr.Object.Key(), want.Ready, want.Reason, xr.Ready(), reason, message)
	}
	for name, o := range xr.Composed() {
		got[name] = o.Key()
		if isUsage(o) {
			ends := endsOf(u.now, o)
			uses[ends.By] = append(uses[ends.By], ends.Of)
			if want.Composed[name] == "" && u.bridgesOrphans(want, ends) {
				delete(got, name)
			}
		}
		// A KymaCluster gains these, and TestKindResourceNames has their names.
		if xr.Object.Text("kind") == "KymaCluster" && strings.HasPrefix(name, "cluster-provider-config-") {
			delete(got, name)
		}
		if o.Get(deletionAttempt) != nil {
			u.t.Errorf("%s still has a refused delete, which Crossplane would replay", o.Key())
		}
	}
	// A Usage that others imply need not be made. One that existed is checked in each round.
	for name, ends := range want.Usages {
		if got[name] == "" && (u.isLocalOrphan(ends.By) || leadsTo(uses, ends.By, ends.Of)) {
			got[name] = want.Composed[name]
		}
	}
	if diff := cmp.Diff(want.Composed, got, cmpopts.EquateEmpty()); diff != "" {
		u.t.Errorf("what %s composes: -the release, +today:\n%s", xr.Object.Key(), diff)
	}
}

// bridgesOrphans reports whether a Usage stands for a chain of the release's that led
// through local orphans, which now have none of their own.
func (u upgrade) bridgesOrphans(release ending, ends usageEnds) bool {
	uses := map[string][]string{}
	for _, was := range release.Usages {
		if u.isLocalOrphan(was.By) || was.By == ends.By && u.isLocalOrphan(was.Of) {
			uses[was.By] = append(uses[was.By], was.Of)
		}
	}
	return leadsTo(uses, ends.By, ends.Of)
}

func isUsage(o sim.Object) bool {
	return strings.HasPrefix(o.Text("apiVersion"), "protection.crossplane.io/")
}

// endsOf looks an end up in the Usage's namespace first, and then at cluster scope.
func endsOf(w *sim.World, usage sim.Object) usageEnds {
	key := func(end sim.Object) string {
		namespace, stated := end.Get("resourceRef.namespace").(string)
		if !stated {
			namespace = usage.Text("metadata.namespace")
		}
		kind, name := end.Text("kind"), end.Text("resourceRef.name")
		if namespaced := kind + " " + namespace + "/" + name; w.Plane.Objects[namespaced] != nil {
			return namespaced
		}
		return kind + " " + name
	}
	return usageEnds{By: key(usage.Map("spec.by")), Of: key(usage.Map("spec.of"))}
}

// leadsTo reports whether a chain of Usages goes from one resource to the other.
func leadsTo(uses map[string][]string, from, to string) bool {
	seen := map[string]bool{}
	for next := slices.Clone(uses[from]); len(next) > 0; next = next[1:] {
		if !seen[next[0]] {
			seen[next[0]] = true
			next = append(next, uses[next[0]]...)
		}
	}
	return seen[to]
}
