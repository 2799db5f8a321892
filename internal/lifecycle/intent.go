// Package lifecycle decides what becomes of each resource that an XR has composed.
// It is pure: it sees what exists as Items, what the input asks for as Intents,
// and nothing else.
//
// Crossplane deletes whatever a response leaves out. So a resource is kept unless
// a row of the table has a cause to delete it, and taking knowledge away never
// adds a Delete. docs/architecture.md has the table and a glossary.
package lifecycle

import (
	"cmp"
	"strings"
)

// A Certainty says how far a value can be relied on.
type Certainty int

// The certainties, from least to most.
const (
	// Unknown is a value that cannot be worked out now.
	Unknown Certainty = iota
	// Guessed is a value that rests on something being absent, which may be there
	// again in a moment. It may create and update, but takes nothing away.
	Guessed
	// Sure is a value that the user wrote, or that was found.
	Sure
)

// A Fact is a value and its certainty. The zero Fact is Unknown.
type Fact[T comparable] struct {
	Value     T         `json:"value,omitempty"`
	Certainty Certainty `json:"certainty,omitempty"`
}

// Surely returns a Fact that is Sure.
func Surely[T comparable](v T) Fact[T] { return Fact[T]{v, Sure} }

// is reports whether the value is v, if only by a guess.
func (f Fact[T]) is(v T) bool { return f.Certainty != Unknown && f.Value == v }

// mayBe reports whether the value can turn out to be v.
func (f Fact[T]) mayBe(v T) bool { return f.Certainty != Sure || f.Value == v }

// A Policy says what an entry may do to its target.
type Policy string

// The policies.
const (
	// MayDelete manages the target, and deletes it when the entry goes.
	MayDelete Policy = "Delete"
	// Orphans manages the target, and leaves it behind.
	Orphans Policy = "Orphan"
	// Observes only reads the target.
	Observes Policy = "Observe"
)

// An Aim is the target that an entry names, as far as that is known.
type Aim struct {
	// Kind is empty if the entry names no target.
	Kind      string       `json:"kind,omitempty"`
	Cluster   Fact[string] `json:"cluster,omitzero"`
	Namespace Fact[string] `json:"namespace,omitzero"`
	Name      Fact[string] `json:"name,omitzero"`
	// Prefix is how the name starts, if only that much is known of it.
	Prefix string `json:"prefix,omitempty"`
	// UID is empty until the entry has seen its target.
	UID string `json:"uid,omitempty"`
	// Fallback is true if a part is Sure only because the entry has its guess already.
	Fallback bool `json:"fallback,omitempty"`
}

// Sure reports whether no part of the Aim is in doubt.
func (a Aim) Sure() bool {
	return a.Kind == "" || min(a.Cluster.Certainty, a.Namespace.Certainty, a.Name.Certainty) == Sure
}

// NameInDoubt reports whether the Aim has a name or a namespace that is not Sure.
func (a Aim) NameInDoubt() bool {
	return a.Kind != "" && min(a.Namespace.Certainty, a.Name.Certainty) != Sure
}

// Place is that of the Target which the Aim seems to be.
func (a Aim) Place() Target {
	return Target{Kind: a.Kind, Namespace: a.Namespace.Value, Name: a.Name.Value}
}

// InUnknownCluster returns the Aim of an entry that has not reached its cluster.
func (a Aim) InUnknownCluster() Aim {
	a.Cluster = Fact[string]{}
	return a
}

// At reports whether the Aim is t, if only by a guess.
func (a Aim) At(t Target) bool {
	return a.Kind == t.Kind && a.Cluster.is(t.Cluster) && a.Namespace.is(t.Namespace) && a.Name.is(t.Name)
}

// fits reports whether the Aim can turn out to be t. Two connections may lead to
// one cluster, so only the UID tells an instance from a namesake in another.
func (a Aim) fits(t Target) bool {
	switch {
	case a.Kind != t.Kind || !a.Namespace.mayBe(t.Namespace) || !a.Name.mayBe(t.Name) || !strings.HasPrefix(t.Name, a.Prefix):
		return false
	case a.Kind == KindMapping:
		return a.Cluster.mayBe(t.Cluster)
	}
	return !a.Sure() || a.UID == "" || t.UID == "" || a.UID == t.UID
}

// MayBeAt reports whether the Aim can turn out to have the kind, namespace and name of t.
func (a Aim) MayBeAt(t Target) bool { return a.fits(t.Place()) }

// Confirmed returns the Aim with its guesses made Sure, if they lead to what the
// entry manages already. A fallback that is there to stay then blocks nothing.
func (a Aim) Confirmed(own []*Item) Aim {
	parts, found := []*Fact[string]{&a.Cluster, &a.Namespace, &a.Name}, false
	for _, item := range own {
		if !item.Manages || !a.fits(item.Target) {
			continue
		}
		for i, value := range []string{item.Target.Cluster, item.Target.Namespace, item.Target.Name} {
			if parts[i].Certainty == Guessed && parts[i].Value != value {
				return a
			}
		}
		found = true
	}
	for _, part := range parts {
		if found && part.Certainty == Guessed {
			part.Certainty, a.Fallback = Sure, true
		}
	}
	return a
}

// An Intent is what one entry asks for, and how sure that is.
type Intent struct {
	// Entry is the entry's ID, and Subject its name in messages.
	Entry   string `json:"entry"`
	Subject string `json:"subject"`
	// Whole is the entry's own ID, unless the Intent is for one cluster of a delivery
	// that selects several. It is then the ID of that delivery.
	Whole string `json:"whole"`
	// Loop is the ID of the looping entry, if the Intent is for one of its items. The
	// Intent with that ID stands for the items that a missing value may hide.
	Loop string `json:"loop,omitempty"`
	// Loops is true for that Intent.
	Loops bool `json:"loops,omitempty"`
	// OnlyElementGuessed is true for an item that is sure of all but its collection.
	OnlyElementGuessed bool `json:"onlyElementGuessed,omitempty"`
	// Removed is true for an item that is off because its loop no longer lists it.
	Removed bool `json:"removed,omitempty"`

	On     Fact[bool]   `json:"on"`
	Policy Fact[Policy] `json:"policy"`
	Aim    Aim          `json:"aim,omitzero"`
	// Protection is Unknown too if the entry leaves it out. What is stored then holds.
	Protection Fact[bool] `json:"protection,omitzero"`
	// ProtectionInDoubt is true if only a missing value keeps the entry from asking for it.
	ProtectionInDoubt bool `json:"protectionInDoubt,omitempty"`
	// Imports is true if the entry adopts its instance.
	Imports bool `json:"imports,omitempty"`
	// Vouches is true if it does so for sure and with no doubt about protection, and so accepts one that the operator has recovered.
	Vouches bool `json:"vouches,omitempty"`
	// Seen is the instance that the entry has declared its slot to manage.
	Seen Sighting `json:"seen,omitzero"`
	// Missing says why a fact is not Sure.
	Missing string `json:"missing,omitempty"`
	// SafeguardMissing says why the protection or the policy is a guess. Missing may name another field.
	SafeguardMissing string `json:"safeguardMissing,omitempty"`

	// Slot names the composed resource through which the entry reaches its target.
	Slot string `json:"slot,omitempty"`
	// Manages is true if the entry has declared that resource to manage the target.
	Manages bool `json:"manages,omitempty"`
	// Looks is true if the entry has declared that resource to observe the target.
	Looks bool `json:"looks,omitempty"`
	// Withheld is true if it was about to, and may mean a leftover instead.
	Withheld bool `json:"withheld,omitempty"`
	// Done is true once all that the entry asks for exists as declared. Until then,
	// none of its older resources is deleted.
	Done bool `json:"done,omitempty"`

	// Instance is an instance that the entry refers to by name, if it has a Kind. What
	// is not known of it is empty.
	Instance Target `json:"instance,omitzero"`
	// EarlierTerms names what a claim composed under terms that it has left.
	EarlierTerms []string `json:"earlierTerms,omitempty"`
}

// Sure reports whether the entry is surely on, and surely means its Aim.
func (i *Intent) Sure() bool { return i.On == Surely(true) && i.Aim.Sure() }

func (i *Intent) off() bool { return i.On == Surely(false) }

// Lifts reports whether the entry ends its instance's protection. It does not while its
// policy is Delete only by a guess: the missing value may be an Orphan.
func (i *Intent) Lifts() bool { return i.Protection == Surely(false) && !i.guessesDelete() }

// WhySafeguarded says which missing value keeps the entry from giving up a safeguard.
func (i *Intent) WhySafeguarded() string { return cmp.Or(i.SafeguardMissing, i.Missing) }

func (i *Intent) liftsButForAGuess() bool { return i.Protection == Surely(false) && i.guessesDelete() }

func (i *Intent) guessesDelete() bool { return i.Policy == Fact[Policy]{MayDelete, Guessed} }

// keepsNothing reports whether the entry surely means no target that is to stay.
func (i *Intent) keepsNothing() bool {
	mayProtect := i.ProtectionInDoubt || i.Protection.is(true) && i.Aim.NameInDoubt()
	return i.Aim.Kind == "" || i.givesUp() && !mayProtect
}

// givesUp reports whether nothing but protection can keep the entry's target.
func (i *Intent) givesUp() bool { return i.off() && i.Policy == Surely(MayDelete) }

// guessesTarget reports whether the entry may mean another target than it seems to.
func (i *Intent) guessesTarget() bool {
	// An entry that is off never learns its cluster, so that is no doubt.
	return !i.keepsNothing() && (i.Aim.Fallback || !i.off() && !i.Aim.Sure())
}

// spares reports whether the policy, if only by a guess, forbids deletion.
func (i *Intent) spares() bool { return i.Policy.is(Orphans) || i.Policy.is(Observes) }

// PerhapsMeans reports whether the item's target may be the entry's.
func (i *Intent) PerhapsMeans(item *Item) bool {
	// A delivery that has selected its clusters for sure does not mean the copy
	// that it has in another one, however alike.
	otherCluster := i.Entry != i.Whole && i.Whole == item.Whole && i.Entry != item.Entry && i.Aim.Cluster.Certainty != Guessed
	// No hidden item has the default name of another key.
	otherKey := i.Aim.Prefix != "" && item.Loop == i.Entry && item.Target.Name == i.Aim.Prefix+item.ItemKey
	return i.Aim.fits(item.Target) && !otherCluster && !otherKey
}

// names reports whether the entry's policy is meant for the item's target.
func (i *Intent) names(item *Item) bool {
	// A mapping that is off reads nothing, so it may never learn its database's ID.
	unnamed := i.Aim.Kind == KindMapping && i.Aim.Name.Certainty == Unknown && i.off()
	return i.PerhapsMeans(item) && (i.Aim.Name.is(item.Target.Name) || unnamed)
}

// surelyNames is names for an entry that is on, with no guess in the name or the namespace.
func (i *Intent) surelyNames(item *Item) bool {
	return i.On == Surely(true) && !i.Aim.NameInDoubt() && i.names(item)
}
