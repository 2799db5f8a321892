package lifecycle

func casesOfLoops() map[string]rowCase {
	item := func(i *Item) { i.Entry, i.Whole, i.Loop = "queue[a]", "queue[a]", "queue" }
	aimless := func(i *Intent) { i.Aim = Aim{} }
	left := func(i *Intent) { i.On.Value, i.Removed, i.Loop = false, true, "queue" }
	hiding := func(prefix string) *Intent {
		return entry("queue", unknownName, guessedWhen, held, func(i *Intent) { i.Aim.Prefix = prefix })
	}
	return map[string]rowCase{
		"ItemLeft": {
			"Its element has surely left the collection.",
			having(instance("db", item)).meaning(entry("queue", aimless), entry("queue[a]", aimless, left)), Decision{Row: Retired, Action: Delete, Cause: ItemRemoved},
		},
		"LoopRemoved": {"The items go with their entry.", having(instance("db", item)), Decision{Row: Retired, Action: Delete, Cause: EntryRemoved}},
		"StoppedLooping": {
			"To drop forEach renames the instance, and is no removal of an item.",
			having(instance("db", item)).meaning(entry("queue")), Decision{Row: NoCause, Action: Keep},
		},
		"HiddenItem": {
			"An item that a missing value hides may have this name.",
			having(instance("db")).meaning(hiding("d")), Decision{Row: PerhapsMeant, Action: Keep},
		},
		"OtherPrefix": {
			"No item of that loop can have this name.",
			having(instance("db")).meaning(hiding("queue-")), Decision{Row: Retired, Action: Delete, Cause: EntryRemoved},
		},
	}
}
