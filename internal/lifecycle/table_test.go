package lifecycle

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type rowCase struct {
	reason string
	world  world
	want   Decision
}

// testRows checks the Decision on one Item in each case, and that each row has a case.
func testRows(t *testing.T, rows []row, item string, groups ...map[string]rowCase) {
	t.Helper()
	untested := slices.Clone(rows)
	for _, cases := range groups {
		for name, tc := range cases {
			untested = slices.DeleteFunc(untested, func(r row) bool { return r.name == tc.want.Row })
			t.Run(string(tc.want.Row)+"/"+name, func(t *testing.T) {
				if diff := cmp.Diff(tc.want, tc.world.decisionOn(item), cmpopts.IgnoreFields(Decision{}, "About", "Entry")); diff != "" {
					t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
				}
			})
		}
	}
	for _, r := range untested {
		t.Errorf("the row %s has no case", r.name)
	}
}

func TestResourceRows(t *testing.T) {
	testRows(t, resourceRows, "db", casesThatLeaveOrChange(), casesInDoubt(), casesOfProtection(), casesInUse(), casesThatDrop(), casesOfLoops())
}

func TestGuardRows(t *testing.T) {
	guard, ledger := instance("db", as(Guard, "Usage")), instance("db", as(Ledger, "ConfigMap"))
	stays, goes := Decision{Row: Declared, Action: Update}, Decision{Row: NotNeeded, Action: Delete, Cause: Unneeded}
	testRows(t, guardRows, "db", map[string]rowCase{
		"Protected":   {"The guard outlasts even the instance.", having(guard).recording(protectedRecord("logs")), stays},
		"BeingLifted": {"The XR would orphan an instance that is still disarmed.", having(guard, instance("logs", safeguarded)), stays},
		"Retiring":    {"The ledger follows a deletion from the mark on.", having(ledger, instance("logs", unmarked)), stays},
		"Unprotected": {"Without protection the XR may be deleted.", active("logs").with(guard), goes},
		"AtRest":      {"An XR with nothing to remember has no ledger.", active("logs").with(ledger), goes},
	})
}

func TestDocumentedTableHasTheRowsInOrder(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var want, got []Row
	for _, r := range slices.Concat(resourceRows, usageRows, guardRows) {
		want = append(want, r.name)
	}
	for _, match := range regexp.MustCompile("(?m)^\\| `([A-Z][A-Za-z]+)` \\|.*\\|.*\\|$").FindAllSubmatch(page, -1) {
		got = append(got, Row(match[1]))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-code, +docs:\n%s", diff)
	}
}

func casesThatLeaveOrChange() map[string]rowCase {
	return map[string]rowCase{
		"OfAnEarlierStep": {
			"What an earlier step desires is that step's, whoever composed it.",
			world{items: []*Item{instance("db")}, earlier: "db"}, Decision{Row: NotOurs, Action: Leave},
		},
		"HandWritten": {
			"A resource that we did not compose, and that no entry means, may be a later step's.",
			having(instance("db", handWritten)).meaning(entry("logs")), Decision{Row: NotOurs, Action: Leave},
		},
		"ByItsEntry": {
			"What an entry declares is updated, even with the retiring mark.",
			active("db"), Decision{Row: Declared, Action: Update},
		},
		"ToAnObserver": {
			"An entry that now only observes the target takes our rights on it away, under any key.",
			having(instance("db")).meaning(entry("main", naming("db"), policy(Observes))), Decision{Row: HandedOver, Action: LetGo},
		},
		"ToAnotherObject": {
			"Two Objects must not manage one target.",
			having(instance("db")).meaning(entry("main", naming("db"), managing("main", "uid-of-db"))), Decision{Row: HandedOver, Action: LetGo},
		},
		"ToATemplate": {
			"Nor may ours and one of another step.",
			having(instance("db"), instance("database", handWritten, func(i *Item) { i.Target = inShop("db") })), Decision{Row: HandedOver, Action: LetGo},
		},
		"Adopted": {
			"What another XR has adopted is not ours to delete.",
			having(instance("db", func(i *Item) { i.AdoptedAway = true })), Decision{Row: NoLongerOurs, Action: LetGo},
		},
		"LostAndLifted": {
			"Without its pin, the Object would create an instance, or delete a namesake.",
			having(instance("db", safeguarded, func(i *Item) { i.Lost = true })), Decision{Row: NoLongerOurs, Action: LetGo},
		},
		"ArrivesWithWhen": {
			"Orphan counts even if the same edit turns the entry off.",
			having(instance("db")).meaning(entry("db", off, policy(Orphans))), Decision{Row: Spared, Action: Disarm},
		},
		"UnderANewKey": {
			"A policy belongs to the resource that the entry names.",
			having(instance("db")).meaning(entry("main", naming("db"), off, policy(Orphans))), Decision{Row: Spared, Action: Disarm},
		},
		"ByAGuessInAnOutage": {
			"To disarm takes nothing away, so it needs no certainty.",
			world{items: []*Item{instance("db")}, intents: []*Intent{entry("db", held, policy(Orphans), guessedPolicy)}, incomplete: true},
			Decision{Row: Spared, Action: Disarm},
		},
		"ObservedInThisCluster": {
			"A resource that is no Object cannot let go, and is anchored instead.",
			having(instance("db", local)).meaning(entry("db", policy(Observes))), Decision{Row: Spared, Action: Disarm},
		},
		"SharedMapping": {
			"A mapping that another XR has too must not be deleted in HANA Cloud.",
			having(instance("db", func(i *Item) { i.MustOrphan = true })), Decision{Row: Spared, Action: Disarm},
		},
	}
}

func casesInDoubt() map[string]rowCase {
	shared := func(i *Item) { i.Shared = true }
	return map[string]rowCase{
		"WithoutAnEntry": {
			"Crossplane would delete an anchored resource that is dropped.",
			having(instance("db", anchored)), Decision{Row: LocalOrphan, Action: Keep},
		},
		"Current": {
			"A claim's terms outlast its class.",
			having(instance("db", as(Terms, "ConfigMap"), disarmed)), Decision{Row: ClaimTerms, Action: Keep},
		},
		"Earlier": {
			"What a claim composed under its earlier terms stays.",
			having(instance("db")).meaning(entry("class", func(i *Intent) { i.EarlierTerms = []string{"db"} })), Decision{Row: ClaimTerms, Action: Keep},
		},
		"NoIntents": {
			"Until all entries are known, none has been removed.",
			world{items: []*Item{instance("db")}, incomplete: true}, Decision{Row: InputIncomplete, Action: Keep},
		},
		"SuccessorNotReady": {
			"A mapping stays until the one that replaces it is ready.",
			having(instance("db", as(Service, KindMapping))).meaning(entry("db", naming("next"), ofKind(KindMapping), held)), Decision{Row: Unfinished, Action: Keep},
		},
		"Shared": {
			"An entry that is held may need any shared resource.",
			having(instance("db", as(Helper, "ProviderConfig"), shared)).meaning(entry("logs", held)), Decision{Row: Unfinished, Action: Keep},
		},
		"When": {
			"A when that is false only by a guess takes nothing away.",
			having(instance("db")).meaning(entry("db", off, guessedWhen)), Decision{Row: NotSure, Action: Keep},
		},
		"Policy": {
			"A policy that is Delete only by a guess may be Orphan.",
			having(instance("db")).meaning(entry("db", off, guessedPolicy)), Decision{Row: NotSure, Action: Keep},
		},
		"Protection": {
			"A protection that is off only by a guess may be on.",
			having(instance("db")).meaning(entry("db", off, func(i *Intent) { i.ProtectionInDoubt = true })), Decision{Row: NotSure, Action: Keep},
		},
		"Selector": {
			"The copy in a cluster stays while it is a guess that the delivery no longer selects that.",
			having(instance("db", as(Copy, "Secret"), ofEntry("app edge"))).meaning(entry("app", guessedName)), Decision{Row: NotSure, Action: Keep},
		},
		"UnknownName": {
			"An entry whose name is not known may be the removed one under a new key.",
			having(instance("db")).meaning(entry("main", unknownName, held)), Decision{Row: PerhapsMeant, Action: Keep},
		},
		"GuessedName": {
			"So may one whose name is a fallback.",
			having(instance("db")).meaning(entry("main", guessedName)), Decision{Row: PerhapsMeant, Action: Keep},
		},
		"OtherConnection": {
			"Another connection may lead to the same cluster, until the entry has seen a UID there.",
			having(instance("db")).meaning(entry("main", naming("db"), held, func(i *Intent) { i.Aim.Cluster = Surely("other") })),
			Decision{Row: PerhapsMeant, Action: Keep},
		},
		"BesideAGuess": {
			"A guess was created while a later step had the resource, and may be meant for it after all.",
			having(instance("db", func(i *Item) { i.NotMeantBy = []string{"main"} })).meaning(entry("main", confirmed)), Decision{Row: PerhapsMeant, Action: Keep},
		},
		"NotSeenYet": {
			"Another step's new Object may turn out to have the same target.",
			having(instance("db"), instance("database", handWritten, func(i *Item) { i.Target = inShop("db").Place() })), Decision{Row: OtherStepHasIt, Action: Keep},
		},
		"HandWrittenAndMeant": {
			"A hand-written Object stays until the entry that may mean it can take it over.",
			having(instance("db", handWritten)).meaning(entry("main", unknownName, held)), Decision{Row: PerhapsMeant, Action: Keep},
		},
	}
}

func casesOfProtection() map[string]rowCase {
	protected := having(instance("db", safeguarded)).recording(protectedRecord("db"))
	allowed := protected
	allowed.allowed = "id-of-db"
	stating := func(f Fact[bool]) change[Intent] { return func(i *Intent) { i.Protection = f } }
	kept, lifted := Decision{Row: Protected, Action: Keep}, Decision{Row: Lifted, Action: Keep}
	return map[string]rowCase{
		"EntryRemoved":    {"Protection outlives the entry.", protected, kept},
		"LeftOut":         {"An entry that leaves the field out keeps what is stored.", protected.meaning(entry("db", off)), kept},
		"LeftByATemplate": {"Protection outlasts a step that took the resource over.", having(instance("db", provisioned, handWritten)).recording(protectedRecord("db")), kept},
		"GuessedFalse":    {"A guess takes nothing away.", protected.meaning(entry("db", off, stating(Fact[bool]{false, Guessed}))), kept},
		"OfAnother":       {"An entry lifts only the protection of what it names.", protected.meaning(entry("logs", stating(Surely(false)))), kept},
		"ArrivesWithWhen": {
			"Protection counts even if the same edit turns the entry off.",
			having(instance("db", provisioned)).meaning(entry("db", off, stating(Surely(true)))), kept,
		},
		"DeletedByHand": {
			"To apply it once more could create it anew.",
			having(instance("db", safeguarded, local, func(i *Item) { i.Deleting = true })).recording(protectedRecord("db")), Decision{Row: Going, Action: Forget},
		},
		"ByFalse":      {"The Safeguards come off before the instance goes.", protected.meaning(entry("db", off, stating(Surely(false)))), lifted},
		"ByAnnotation": {"The annotation lifts it without an entry.", allowed, lifted},
		"PreventDeletion": {
			"The operator would refuse Crossplane's delete.",
			having(instance("db", local, func(i *Item) { i.Undeletable = true })), Decision{Row: Undeletable, Action: Keep, Cause: EntryRemoved},
		},
	}
}

func casesInUse() map[string]rowCase {
	check := func(inForce bool) *Item { return usage("", "db", func(i *Item) { i.InForce = inForce }) }
	refersToDB := func(i *Intent) { i.Instance = inShop("db") }
	return map[string]rowCase{
		"ByAnotherXR": {
			"An orphan need not wait for another XR's binding.",
			having(instance("db", disarmed, inUse)), Decision{Row: UsedOrphan, Action: LetGo},
		},
		"ByOurUsage": {
			"Crossplane refuses to delete what a Usage protects.",
			having(instance("db"), usage("app", "db")), Decision{Row: Used, Action: Keep, User: "app"},
		},
		"ByASpec": {
			"A ProviderConfig stays while an Object names it.",
			having(instance("db", as(Helper, "ProviderConfig")), instance("logs", func(i *Item) { i.Needs = []string{"db"} })),
			Decision{Row: Used, Action: Keep, User: "logs"},
		},
		"ByABinding": {
			"The operator cannot delete an instance that has a binding.",
			having(instance("db"), instance("app", bindingOf("db"), anchored)), Decision{Row: Bound, Action: Keep, User: "app"},
		},
		"ByAnUnreadBinding": {
			"A binding that has not been read may bind any instance.",
			having(instance("db"), instance("app", observer, func(i *Item) { i.Binds = AnyInstance })), Decision{Row: Bound, Action: Keep, User: "app"},
		},
		"ByAnEntry": {
			"An instance that an entry refers to by name is still named by the input.",
			having(instance("db")).meaning(entry("app", refersToDB)), Decision{Row: Bound, Action: Keep, User: "app"},
		},
		"UserFound": {
			"To drop what another XR's Usage protects would fail every reconcile.",
			having(instance("db", inUse, func(i *Item) { i.UsedBy = "Object other" })), Decision{Row: UsedByOthers, Action: Keep, User: "Object other"},
		},
		"BeingChecked": {
			"The Usage that checks the label would refuse the delete itself.",
			having(instance("db"), check(false)), Decision{Row: UsedByOthers, Action: Keep},
		},
		"Checked": {
			"Once the check is in force, that is noted, so that it is made only once.",
			having(instance("db", inUse), check(true)), Decision{Row: UsedByOthers, Action: Keep, InUseChecked: true},
		},
		"OnAnArmedInstance": {
			"Without its Object we would not know that an orphaned binding blocks the instance's delete.",
			active("logs").with(instance("db", bindingOf("logs"), disarmed)), Decision{Row: BindingStays, Action: LetGo},
		},
		"UnreadBindingStays": {
			"One that has not been read may be on any instance of its connection.",
			active("logs").with(instance("db", bindingOf("logs"), observer, func(i *Item) { i.Binds = AnyInstance })),
			Decision{Row: BindingStays, Action: LetGo},
		},
	}
}

func casesThatDrop() map[string]rowCase {
	secret, elsewhere := as(Copy, "Secret"), func(i *Intent) { i.Aim.Namespace = Surely("elsewhere") }
	deleted := func(row Row, cause Cause) Decision { return Decision{Row: row, Action: Delete, Cause: cause} }
	return map[string]rowCase{
		"Orphan":   {"To drop a disarmed Object deletes nothing.", having(instance("db", disarmed)), Decision{Row: Harmless, Action: Forget}},
		"Observer": {"Nor does it to drop one that only observes.", having(instance("db", observer)), Decision{Row: Harmless, Action: Forget}},
		"Helper":   {"A helper can be made again.", having(instance("db", as(Helper, "ConfigMap"))), deleted(NotNeeded, Unneeded)},
		"CopyInAClusterThatLeft": {
			"Credentials leave a cluster at once, with no mark.",
			having(instance("db", secret, unmarked, ofEntry("app edge"))).meaning(entry("app")), deleted(NotNeeded, ItemRemoved),
		},
		"Unmarked": {
			"A later step gets a round in which to desire the resource.",
			having(instance("db", unmarked)), Decision{Row: Retiring, Action: Mark, Cause: EntryRemoved},
		},
		"EntryRemoved": {"The entry has left a complete input.", having(instance("db")), deleted(Retired, EntryRemoved)},
		"TurnedOff":    {"Its when is surely false.", having(instance("db")).meaning(entry("db", off)), deleted(Retired, TurnedOff)},
		"Replaced": {
			"The mapping's successor is ready.",
			having(instance("db", as(Service, KindMapping))).meaning(entry("db", naming("next"), ofKind(KindMapping))), deleted(Retired, Replaced),
		},
		"GuessThatCannotFit": {
			"An entry perhaps means only what fits the Sure parts of its target.",
			having(instance("db")).meaning(entry("main", unknownName, elsewhere, held)), deleted(Retired, EntryRemoved),
		},
		"Namesake": {
			"Another UID is another instance.",
			having(instance("db")).meaning(entry("main", naming("db"), managing("main", "another-uid"))), deleted(Retired, EntryRemoved),
		},
		"Renamed": {
			"An instance is never replaced.",
			having(instance("db")).meaning(entry("db", naming("next"))), Decision{Row: NoCause, Action: Keep},
		},
		"UnknownKind": {
			"What we cannot tell the cost of is kept.",
			having(instance("db", as(Other, "Database"), disarmed)), Decision{Row: NoCause, Action: Keep},
		},
	}
}
