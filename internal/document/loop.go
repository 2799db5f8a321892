package document

import (
	"regexp"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// The fields of a loop.
const (
	ForEach = "forEach"
	ItemKey = "key"
)

// SameKey is the Index of the item that has the key of the one that needs it.
var SameKey = expr.Ref{expr.Each, "key"}

// wholeEntry matches an expression that is nothing but an entry, such as instances.queue.
var wholeEntry = regexp.MustCompile(`^\$\{\{\s*\w+(\.\w+|\[['"][^'"]+['"]\])\s*\}\}\s*$`)

// A Loop is what makes an entry stand for several items.
type Loop struct {
	// Follows is true if the items are those of the entry's Parent. No other field is set then.
	Follows bool
	// ForEach and Key are as written. Key may be nil.
	ForEach, Key *structpb.Value
	// Watched is the first thing that ForEach reads and that comes and goes, if any.
	Watched expr.Ref
}

// ItemOf returns the item of a looping entry that has a key. It depends on nothing yet.
func (e *Entry) ItemOf(key string) *Entry {
	return &Entry{Name: Name{e.Kind, e.Key, key}, ID: stored.Item(e.ID, key), Path: e.Path.Key(key), Fields: e.Fields}
}

// loop moves forEach and key out of the fields, which are then those of each item.
func (d *parser) loop(e *Entry) {
	forEach, key := wire.Get(e.Fields, ForEach), wire.Get(e.Fields, ItemKey)
	e.Fields = wire.With(wire.With(e.Fields, nil, ForEach), nil, ItemKey)
	switch {
	case forEach == nil && key != nil:
		d.faults.Add(e.Path.Child(ItemKey), "only an entry with a forEach of its own has items to tell apart: leave it out")
	case forEach != nil && wire.Absent(forEach):
		// To read it as left out would turn the loop into one entry.
		d.faults.Add(e.Path.Child(ForEach), "is empty: fill it in, or write [] for no items")
		fallthrough
	case forEach != nil:
		e.Loop = &Loop{ForEach: forEach, Key: key}
	}
}

// setParent makes an entry follow its parent's loop, if that has one. The parent may be nil.
func (d *parser) setParent(e, parent *Entry) {
	if e.Parent = parent; parent == nil || parent.Loop == nil {
		return
	}
	if e.Loop != nil {
		d.faults.Add(e.Path.Child(ForEach), "the entry follows the loop of %s, and has its items: leave out forEach and key, and skip an item with when", parent.Path)
	}
	e.Loop = &Loop{Follows: true}
}

// linkLoop finds what an entry's loop reads, and refuses the fields that cannot loop.
func (d *parser) linkLoop(e *Entry) {
	if e.Loop == nil {
		return
	}
	uses := d.scope.Uses(e.Loop.ForEach, e.Path.Child(ForEach))
	e.Loop.Watched = expr.FirstWatched(uses)
	for _, use := range uses {
		need := d.check(use, nil)
		if e.Loop.Key == nil && wholeEntry.MatchString(e.Loop.ForEach.GetStringValue()) {
			// Each item has only its counterpart for an element. To depend on all would take a Usage for each pair.
			need.Index = SameKey
		}
		e.follow(need)
	}
	for _, use := range d.scope.Uses(e.Loop.Key, e.Path.Child(ItemKey)) {
		e.follow(d.check(use, e.Loop))
	}
	if wire.Get(e.Fields, "resourceName") != nil {
		d.faults.Add(e.Path.Child("resourceName"), "cannot name all items of a loop: leave it out, as an item takes over the resource that has its name")
	}
	if wire.Get(e.Fields, "into") != nil {
		d.faults.Add(e.Path.Child("into"), "names one resource, so it cannot take all items of a loop: leave it out, and deliver a secret for each")
	}
}
