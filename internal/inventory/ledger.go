package inventory

import (
	"cmp"
	"encoding/json"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// guardRoles has the roles of the ledger and the guards, by composition resource name.
var guardRoles = map[string]lifecycle.Role{stored.Ledger: lifecycle.Ledger, stored.Guard: lifecycle.Guard, stored.ClaimGuard: lifecycle.ClaimGuard}

// GuardInForce reports whether the guard of that name refuses a delete. One that was dropped
// and is asked for again stays Ready while it goes, and Crossplane takes its label off.
func (inv *Inventory) GuardInForce(name string) bool {
	guard := inv.Observed(name)
	return guard != nil && !guard.Deleting && kube.ConditionOf(guard.Body, "Ready").True()
}

// A Ledger is what an XR remembers of resources that it may no longer observe. Its
// JSON is a stored format.
type Ledger struct {
	Records []lifecycle.Record `json:"records,omitempty"`
	Dropped []Dropped          `json:"dropped,omitempty"`
}

// Dropped is a service that is retired. Crossplane stops observing what it deletes,
// so without this note nothing would show that the deletion fails.
type Dropped struct {
	kube.Ref `json:",inline"`
	UID      string `json:"uid"`
	Entry    string `json:"entry"`

	// Body is the resource as it is now. It is nil until Crossplane has looked it up.
	Body *structpb.Struct `json:"-"`
}

// LedgerRef is the kind and the namespace of the XR's ledger. A cluster-scoped XR cannot
// count on any namespace, and Crossplane has this kind for cluster-scoped data.
func (x XR) LedgerRef() kube.Ref {
	if x.Namespaced() {
		return kube.ConfigMapRef(x.Namespace, "")
	}
	return kube.Ref{APIVersion: "apiextensions.crossplane.io/v1beta1", Kind: "EnvironmentConfig"}
}

// Manifest returns the resource that holds the Ledger.
func (l Ledger) Manifest(xr XR) kube.Manifest {
	text, _ := json.Marshal(l) // It has only text and booleans.
	m := kube.NewManifest(xr.LedgerRef())
	m.Data = map[string]string{stored.KeyLedger: string(text)}
	return m
}

// readLedger reads the Records. A protection mark counts like one, so that an instance
// stays protected if either the ledger or its own composed resource is lost.
func (inv *Inventory) readLedger() {
	var l Ledger
	if item := inv.byName[stored.Ledger]; item != nil && item.Ref.GroupKind() == inv.XR.LedgerRef().GroupKind() {
		// What cannot be read is written anew from the marks and the input.
		_ = json.Unmarshal([]byte(wire.String(item.Body, "data", stored.KeyLedger)), &l)
	}
	inv.Records, inv.Dropped = slices.DeleteFunc(l.Records, func(r lifecycle.Record) bool { return r.ID == "" }), l.Dropped
	for _, item := range inv.Items {
		if item.Role != lifecycle.Service || !item.Safeguards.Protected {
			continue
		}
		if i := slices.IndexFunc(inv.Records, func(r lifecycle.Record) bool { return r.ID == item.Safeguards.ID }); i >= 0 {
			inv.Records[i].Protected, inv.Records[i].Target.UID = true, cmp.Or(item.Safeguards.Pin, inv.Records[i].Target.UID)
			continue
		}
		r := lifecycle.Record{ID: item.Safeguards.ID, Entry: item.Entry, Target: item.Target, Protected: true}
		r.Target.UID = cmp.Or(item.Safeguards.Pin, r.Target.UID)
		inv.Records = append(inv.Records, r)
	}
}

// surveyDropped forgets what is gone, or is composed again.
func (inv *Inventory) surveyDropped(l Lookup) {
	var left []Dropped
	for _, d := range inv.Dropped {
		// A team may be able to edit a namespaced XR's ledger, and must not have Crossplane read beyond that namespace.
		if inv.byKey[d.Key()] != nil || inv.XR.Namespaced() && d.Namespace != inv.XR.Namespace {
			continue
		}
		var fetched bool
		if d.Body, fetched = l.Require(d.Ref); !fetched || d.Body != nil && kube.UID(d.Body) == d.UID {
			left = append(left, d)
		}
	}
	inv.Dropped = left
}
