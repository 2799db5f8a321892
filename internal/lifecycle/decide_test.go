package lifecycle

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWithheld(t *testing.T) {
	guess := func(changes ...change[Intent]) *Intent {
		return changed(entry("main", guessedName, managing("main", "")), changes)
	}
	for name, tc := range map[string]struct {
		reason string
		world  world
		want   bool
	}{
		"Leftover":    {"The entry may really mean the instance that has no entry.", having(instance("db")).meaning(guess()), true},
		"HandWritten": {"It may mean a hand-written one too.", having(instance("db", handWritten)).meaning(guess()), true},
		"NoLeftover":  {"A guess may create.", active("db").meaning(guess()), false},
		"LocalOrphan": {"An orphan that stays for good cannot be lost.", having(instance("db", anchored)).meaning(guess()), false},
		"OfALaterStep": {
			"Nor can what a later step has said that it has.",
			having(instance("db", func(i *Item) { i.NotMeantBy = []string{"main"} })).meaning(guess()), false,
		},
		"Rival":        {"A guess must not create, armed, what another entry orphans.", having().meaning(guess(), entry("db", naming("main"), held)), true},
		"Observer":     {"Another step may observe what a guess creates.", having().meaning(guess(), entry("db", naming("main"), policy(Observes), func(i *Intent) { i.Slot, i.Looks = "db", true })), false},
		"HeldObserver": {"One that has not got to look is a rival.", having().meaning(guess(), entry("db", naming("main"), policy(Observes), func(i *Intent) { i.Slot = "db" })), true},
		"Sure":         {"An entry that is Sure means nothing else.", having(instance("db")).meaning(entry("main", managing("main", ""))), false},
		"OtherKind":    {"A leftover must fit the Sure parts.", having(instance("db")).meaning(guess(ofKind(KindBinding))), false},
		"AlreadyOwn":   {"A guess may update.", having(instance("db"), instance("main")).meaning(guess()), false},
	} {
		t.Run(name, func(t *testing.T) {
			if got := len(Withheld(tc.world.input())) > 0; got != tc.want {
				t.Errorf("%s\nwant withheld to be %t", tc.reason, tc.want)
			}
		})
	}
}

func TestConfirmed(t *testing.T) {
	for name, tc := range map[string]struct {
		reason string
		aim    Aim
		own    *Item
		want   Aim
	}{
		"Same":     {"A guess that the entry has already is Sure.", entry("db", guessedName).Aim, instance("db"), entry("db", confirmed).Aim},
		"Other":    {"Any other stays a guess.", entry("db", guessedName).Aim, instance("old"), entry("db", guessedName).Aim},
		"Observed": {"To have looked at a guess confirms nothing.", entry("db", guessedName).Aim, instance("db", observer), entry("db", guessedName).Aim},
		"Unknown":  {"What is unknown stays so.", entry("db", unknownName).Aim, instance("db"), entry("db", unknownName).Aim},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, tc.aim.Confirmed([]*Item{tc.own})); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}

// A hand-written resource that a row changes must get an entry, or the next round
// would take it for another step's and drop it.
func TestChangedHandWrittenResourceGetsAnEntry(t *testing.T) {
	w := having(instance("db", handWritten)).meaning(entry("main", naming("db"), off, policy(Orphans)))
	if d := w.decisionOn("db"); d.Action != Disarm || d.Entry != "main" {
		t.Errorf("want it disarmed for the entry main, got %s for %q", d.Action, d.Entry)
	}
}
