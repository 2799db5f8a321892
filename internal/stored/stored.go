// Package stored has every name, label and annotation that this function leaves
// in users' clusters. They are its stored format: to change one is to replace or
// lose track of what exists, and takes a tested migration.
package stored

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
)

// Prefix starts the labels and annotations of this function.
const Prefix = "kyma.fn.crossplane.io/"

// The annotations.
const (
	// AnnotationEntry shows that this function composed a resource. Its value is
	// the ID of the entry that has the resource.
	AnnotationEntry = Prefix + "entry"
	// AnnotationRetiring is set one round before an instance, a binding or a
	// mapping is deleted. Its value is the cause.
	AnnotationRetiring = Prefix + "retiring"
	// AnnotationInUseChecked is "true" once Crossplane has confirmed the label by
	// which it says that a retired resource is in use.
	AnnotationInUseChecked = Prefix + "in-use-checked"
	// AnnotationOldStatus is "true" on an Object that was aimed at another cluster, until it has looked there.
	AnnotationOldStatus = Prefix + "old-status"
	// AnnotationStandsFor is "<shared>=<own>" on an Object that uses a KymaCluster's ProviderConfig.
	// Own is the one that the XR would compose for that kubeconfig.
	AnnotationStandsFor = Prefix + "stands-for"
	// AnnotationNotMeantBy is how a step tells entries of earlier steps, which only guess
	// their target, that a resource has an entry. It has their IDs, one on each line.
	AnnotationNotMeantBy = Prefix + "not-meant-by"

	// AnnotationProtected is the protection mark. It is on the ServiceInstance itself, and
	// has its ID in BTP.
	AnnotationProtected = Prefix + "protected"
	// AnnotationDisarmed is "true" on a resource that would be armed but for this function's
	// safeguards, so that it can be armed again when its entry is gone.
	AnnotationDisarmed = Prefix + "disarmed"
	// AnnotationInstanceID is on a composed resource: the ID of the instance that it stands for.
	AnnotationInstanceID = Prefix + "instance-id"
	// AnnotationCreated is "true" on a ServiceInstance that did not exist when it was first applied.
	AnnotationCreated = Prefix + "created"
	// AnnotationNudge makes the operator look again. It has a count and a time.
	AnnotationNudge = Prefix + "nudge"
	// AnnotationUpdateFailed has the operator's hash of a spec that BTP has failed to apply.
	AnnotationUpdateFailed = Prefix + "update-failed"
	// AnnotationRotatedFor has the digest of the last value of rotate that was acted on.
	AnnotationRotatedFor = Prefix + "rotated-for"
	// AnnotationRotating has the ID of the binding that is to rotate, and the frequency that makes it.
	AnnotationRotating = Prefix + "rotating"
	// annotationProtection stands for the entry on the ledger and the guards. After a rollback,
	// format version 1 would fail on a Usage that has an entry and no user.
	annotationProtection = Prefix + "protection"
	// AnnotationAllowDeletion is the user's, on an XR or a claim. It lists the IDs of
	// the instances that may be deleted, or made anew if they are lost.
	AnnotationAllowDeletion = Prefix + "allow-deletion"

	// OwnerMarkPrefix starts the annotation by which an XR marks what it manages.
	// Each XR has a key of its own: two that race for one name then both see the
	// other's mark, where with one key each would overwrite it unseen.
	OwnerMarkPrefix = "owner." + Prefix
	// AdoptedFrom introduces, in an owner mark's value, the marks that it overrules.
	AdoptedFrom = "; adopted from "

	// ChecksumPrefix starts the pod annotation whose change restarts a workload.
	ChecksumPrefix = "checksum." + Prefix

	// Withdrawn replaces Crossplane's note of a refused delete.
	Withdrawn = "Withdrawn"
)

// The labels, by which XRs find each other's resources.
const (
	// LabelManages is on an Object: a digest of its owner's ID and its target.
	LabelManages = Prefix + "manages"
	// LabelMapping is on an InstanceMapping: a digest of its IDs.
	LabelMapping = Prefix + "mapping"
	// LabelUses is on a Usage: a digest of the resource that it protects.
	LabelUses = Prefix + "uses"
	// LabelPoolLock is on every lock of a pool's member.
	LabelPoolLock = Prefix + "pool-lock"
	// LabelPoolHolder is on a lock: a digest of the XR that holds it.
	LabelPoolHolder = Prefix + "pool-holder"
	// LabelCountsFor is on a ticket that counts toward a max: the team's namespace.
	LabelCountsFor = Prefix + "counts-for"
)

// The keys in the data of composed Secrets and ConfigMaps.
const (
	KeyAdminCredentials = "credentials"
	KeyTerms            = "terms.json"
	KeyLedger           = "ledger.json"
)

// The IDs of entries that no input has.
const (
	// SharedEntry has the resources that any entry may need, such as a ProviderConfig.
	SharedEntry = "(shared)"
	// ProtectionEntry has the ledger and the guards.
	ProtectionEntry = "(protection)"
	// StatusEntry has no resources. It reports on the expressions of an input's status.
	StatusEntry = "(status)"
	// ClassEntry has a ClassClaim's terms, and its lock or provisioned XR.
	ClassEntry = "class"
	// ConnectionEntry has the Objects with which a KymaCluster tries its connection.
	ConnectionEntry = "connection"
	// BackingEntry has the Object of the XR to which a namespaced kind hands over. It is
	// that Object's composition resource name too.
	BackingEntry = "backing"
)

// The keys that the shipped kinds give their entries.
const (
	// MainKey is that of a claim's one instance, binding or mapping.
	MainKey = "main"
	// ClaimKey is that of a claim's published Secret, and starts those of its
	// further deliveries.
	ClaimKey = "claim"
)

const partSeparator = " to "

// Part names what an entry has in one of several clusters. The entry is given by
// its ID, or as messages name it.
func Part(entry, kymaCluster string) string { return entry + partSeparator + kymaCluster }

// WholeOf returns the ID of the entry that a part belongs to. Any other ID comes
// back as it is.
func WholeOf(id string) string {
	whole, _, _ := strings.Cut(id, partSeparator)
	return whole
}

// Item returns the ID of one item of a loop, such as instance-queue[orders].
func Item(loop, key string) string { return loop + "[" + key + "]" }

// LoopOf is the reverse of Item. For any other ID it returns nothing.
func LoopOf(id string) (loop, key string) {
	loop, rest, _ := strings.Cut(id, "[")
	// A template may give a wrapped entry any ID.
	kind, _, _ := strings.Cut(loop, "-")
	if key, isItem := strings.CutSuffix(rest, "]"); isItem && key != "" && slices.Contains([]string{"instance", "binding", "mapping", "delivery"}, kind) {
		return loop, key
	}
	return "", ""
}

// EntryOf returns the ID of the entry that has a resource, or "" if this function
// did not compose it.
func EntryOf(body *structpb.Struct) string {
	entry := kube.Annotation(body, AnnotationEntry)
	if entry == "" && kube.Annotation(body, annotationProtection) != "" {
		return ProtectionEntry
	}
	return entry
}

// SetEntry sets what EntryOf reads.
func SetEntry(m *kube.Manifest, entry string) {
	if entry == ProtectionEntry {
		m.Annotate(annotationProtection, "true")
	} else {
		m.Annotate(AnnotationEntry, entry)
	}
}

// Anchor returns the owner reference that makes a resource in Crossplane's own
// cluster an orphan. Crossplane makes the XR its first owner, and the garbage
// collector spares what has a second one: here, its Namespace.
func Anchor(namespace, uid string) kube.OwnerReference {
	return kube.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: namespace, UID: uid}
}

// IsAnchor reports whether an owner reference is an anchor.
func IsAnchor(o kube.OwnerReference) bool { return o.Kind == "Namespace" }

// AnchorsOf returns a resource's anchors.
func AnchorsOf(body *structpb.Struct) []kube.OwnerReference {
	var anchors []kube.OwnerReference
	for _, o := range kube.Owners(body) {
		if IsAnchor(o) {
			anchors = append(anchors, o)
		}
	}
	return anchors
}
