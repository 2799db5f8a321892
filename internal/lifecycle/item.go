package lifecycle

// The kinds of Target that the table tells apart.
const (
	KindInstance = "ServiceInstance"
	KindBinding  = "ServiceBinding"
	KindMapping  = "InstanceMapping"
)

// A Target is what a composed resource stands for: the resource in an Object's
// manifest, or else the composed resource itself. For a mapping, Name is the
// database's ID, and Cluster and Namespace are what it is mapped to.
type Target struct {
	Kind string `json:"kind"`
	// Cluster identifies the connection. Several may lead to one cluster.
	Cluster   string `json:"cluster"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// UID is empty while the target has not been seen.
	UID string `json:"uid,omitempty"`
}

// AnyInstance is what a binding may bind while it has not been read.
var AnyInstance = Target{Kind: KindInstance}

// Place returns the Target without its cluster and UID: a key for all resources of
// that kind, namespace and name.
func (t Target) Place() Target { return Target{Kind: t.Kind, Namespace: t.Namespace, Name: t.Name} }

// A Role says what is lost with a composed resource.
type Role int

// The roles.
const (
	// Other is for what no other role fits, such as the XR that a class provisions.
	Other Role = iota
	// Service is an instance, a binding or a mapping.
	Service
	// Copy is a delivered Secret or ConfigMap.
	Copy
	// Helper serves other resources, and can be made again at any time.
	Helper
	// Usage orders the deletion of two other resources.
	Usage
	// Terms are those of a ClassClaim.
	Terms
	// Ledger has the XR's Records, and what it is deleting.
	Ledger
	// Guard and ClaimGuard are the Usages that refuse the delete of the XR and of its claim.
	Guard
	ClaimGuard
)

func (r Role) guards() bool { return r == Ledger || r == Guard || r == ClaimGuard }

// Unvouched reports whether it has come upon an instance that the XR has neither made nor had before.
func (i *Item) Unvouched() bool { return i.Seen.unvouched(i.Safeguards.ID) }

// An Item is a composed resource that exists.
type Item struct {
	// Name is the composition resource name.
	Name string
	// Key identifies the resource in the control plane, as a Use does.
	Key string
	// Entry is the ID of the entry that has it, or empty if this function did not
	// compose it. Whole and Loop are as in an Intent, and ItemKey is the key in that loop.
	Entry, Whole, Loop, ItemKey string
	// Shared is true if it is there for all entries.
	Shared bool
	Role   Role
	Target Target

	// Manages is false for an Object that only observes.
	Manages bool
	// Unreadable is true for an Object that has only ever observed, and fails to.
	Unreadable bool
	// Armed is true if to drop the resource deletes its target.
	Armed bool
	// CanLetGo is true for an Object, which can stop managing and only observe.
	CanLetGo bool
	// Anchored is true for an orphan in Crossplane's own cluster.
	Anchored bool
	// MustOrphan is true for a mapping that another XR shares, or that has never
	// reached HANA Cloud, so that its deletion would hang.
	MustOrphan bool
	// Marked is true once the resource is observed with the retiring mark, or is
	// being deleted anyway.
	Marked bool
	// Deleting is true if someone else has deleted the resource, and it is not gone yet.
	Deleting bool

	// AdoptedAway is true for an Object whose target another XR has adopted.
	AdoptedAway bool

	// Seen and Safeguards are set for an instance.
	Seen       Sighting
	Safeguards Safeguards
	// Lost is true for a pinned Object whose instance is gone. It is Usurped too if what
	// it has Seen is a namesake.
	Lost, Usurped bool
	// Undeletable is true for an instance in this cluster whose delete the operator
	// refuses, because the user has told it to.
	Undeletable bool

	// NotMeantBy lists entries of earlier steps that guess their target. The Item's own entry, in a
	// later step, has said that it still has the Item, so it is no leftover to them.
	NotMeantBy []string

	// Needs lists the keys of what the resource's spec refers to: its ProviderConfig,
	// or a mapping's Secret.
	Needs []string
	// Binds is the instance of a binding that may exist. It has no Kind otherwise.
	Binds Target

	// InUse is true if Crossplane has labelled the resource as protected by a Usage.
	InUse bool
	// UsedBy names the user of such a Usage, if it was looked for and found.
	UsedBy string
	// InUseChecked is true once Crossplane has counted the Usages again for us.
	InUseChecked bool

	// Use is what a Usage stands for.
	Use Use
	// InForce is true once Crossplane's controller has taken a Usage on.
	InForce bool
	// UserExists is true if a Usage's user is no Item, and yet may exist. A resource
	// leaves the observed state as soon as its deletion starts.
	UserExists bool
}

// A Use says that one resource must outlive another. Both are given by their Key.
type Use struct {
	// By is empty for the Usage that checks an in-use label.
	By, Of string
	// Entry is the ID of the entry that asks for it.
	Entry string
}

func (u Use) ends() Use { return Use{By: u.By, Of: u.Of} }
