package lifecycle

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestUsageRows(t *testing.T) {
	const name = "app uses db"
	it, db := usage("app", "db"), active("db")
	testRows(t, usageRows, name, map[string]rowCase{
		"HandWritten": {
			"A Usage that we did not compose may be a later step's.",
			active("app", "db").with(usage("app", "db", handWritten)), Decision{Row: NotOurs, Action: Leave},
		},
		"Wanted": {
			"A Usage stays while its dependency does.",
			active("app", "db").with(it).wanting(use("app", "db")), Decision{Row: Declared, Action: Update},
		},
		"Implied": {
			"It stays too if others imply it: an upgrade deletes nothing.",
			active("app", "db", "hdi").with(it).wanting(use("app", "db"), use("app", "hdi"), use("hdi", "db")), Decision{Row: Declared, Action: Update},
		},
		"LocalOrphan": {
			"The Usage of a user that outlives the XR would hold up the teardown for ever.",
			db.with(it, instance("app", anchored)), Decision{Row: UserStays, Action: Forget},
		},
		"WhileItsUserIsHeld": {
			"Two Usages that hold each other never go.",
			db.with(it, instance("app")).meaning(entry("app", held)).wanting(use("db", "app")), Decision{Row: Reversed, Action: Forget},
		},
		"Dropped": {
			"In the round in which the user is dropped, it is still there.",
			db.with(it, instance("app")), Decision{Row: UserTerminating, Action: Keep, User: "app"},
		},
		"NoLongerObserved": {
			"A resource leaves the observed state when its deletion starts.",
			db.with(usage("app", "db", func(i *Item) { i.UserExists = true })), Decision{Row: UserTerminating, Action: Keep, User: "app"},
		},
		"Held": {
			"An entry that is held has not said all that it uses.",
			db.with(it, instance("app")).meaning(entry("app", held)), Decision{Row: UserKept, Action: Keep},
		},
		"BelowAHeldUser": {
			"The held ui may use db too, and has no Usage of it because this one implied that.",
			active("app", "db").with(it, instance("ui"), usage("ui", "app")).meaning(entry("ui", held)), Decision{Row: InChainOfKept, Action: Keep},
		},
		"DependencyRemoved": {
			"The user's entry is done, and no longer asks for it.",
			active("app", "db").with(it), Decision{Row: NotNeeded, Action: Delete, Cause: Unneeded},
		},
		"UserGone": {"Its user no longer exists.", db.with(it), Decision{Row: NotNeeded, Action: Delete, Cause: Unneeded}},
	})
}

func TestNewUses(t *testing.T) {
	three := active("app", "db", "hdi")
	for name, tc := range map[string]struct {
		reason string
		world  world
		want   []Use
	}{
		"Implied": {
			"No Usage is made that a chain of others implies.",
			three.wanting(use("app", "hdi"), use("app", "db"), use("hdi", "db")), []Use{use("app", "hdi"), use("hdi", "db")},
		},
		"Existing": {
			"None is made twice.",
			three.with(usage("app", "hdi")).wanting(use("app", "hdi"), use("hdi", "db"), use("hdi", "db")), []Use{use("hdi", "db")},
		},
		"ThroughAnOrphan": {
			"A local orphan gets no Usage, so its user uses what it does.",
			active("app", "db").with(instance("hdi", anchored)).wanting(use("app", "hdi"), use("hdi", "db")), []Use{use("app", "hdi"), use("app", "db")},
		},
		"HandOver": {
			"A held user gets a Usage of the Object that takes its target over.",
			having(instance("app"), instance("db"), instance("main", observer, func(i *Item) { i.Target = inShop("db") }), usage("app", "db")).
				meaning(entry("app", held), entry("main", naming("db"), managing("main", "uid-of-db"))),
			[]Use{use("app", "main")},
		},
		"AgainstABinding": {
			"An instance cannot go before a binding that is held to it, whatever the input says.",
			active("db").with(instance("app", bindingOf("db")), usage("app", "db")).meaning(entry("app", held)).wanting(use("db", "app")), nil,
		},
		"Needed": {
			"A held resource keeps its ProviderConfig through a teardown, even if it never got the Usage.",
			having(instance("db", func(i *Item) { i.Needs = []string{"config"} }), instance("config", as(Helper, "ProviderConfig"))).meaning(entry("db", held)),
			[]Use{use("db", "config")},
		},
		"StaleLabel": {"An in-use label without a known Usage is checked.", having(instance("db", inUse)), []Use{use("", "db")}},
		"CheckedLabel": {
			"It is checked only once, or the XR would never rest.",
			having(instance("db", inUse, func(i *Item) { i.InUseChecked = true })), nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, Decide(tc.world.input()).NewUses, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}
