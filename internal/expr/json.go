package expr

import (
	"errors"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"sigs.k8s.io/json"
)

const jsonDecode = "json.decode"

// decodeJSON is json.decode. Its errors quote at most one character of the text.
func decodeJSON(v ref.Val, as types.Adapter) ref.Val {
	text, isText := v.(types.String)
	if !isText {
		return types.NewErr("json.decode needs text, and was given a value of type %s: use that without json.decode", v.Type().TypeName())
	}
	// Some editors start a file with a byte order mark.
	source := strings.TrimPrefix(string(text), "\ufeff")
	var decoded any
	err := json.UnmarshalCaseSensitivePreserveInts([]byte(source), &decoded)
	if isSyntax, offset := json.SyntaxErrorOffset(err); isSyntax {
		line := 1 + strings.Count(source[:max(0, offset-1)], "\n")
		return types.NewErr("line %d of the text is not JSON (%s): correct it, and leave out comments and trailing commas", line, err)
	}
	value, invalid := new(Scope).convert(types.DefaultTypeAdapter.NativeToValue(decoded), 0)
	switch {
	case err != nil || errors.Is(invalid, errInexact):
		return types.NewErr("the text has a number that is too large to be passed on exactly: put that number in quotes")
	case invalid != nil:
		return types.WrapErr(invalid)
	}
	return as.NativeToValue(value)
}

// Text that comes and goes may be "{}" for what its template has not found. So what is
// decoded from it is watched too, by the watcher in a variable that users cannot name.
const (
	decodeWatched = "@decodeWatched"
	textWatcher   = "@textWatcher"
)

// A watcherValue passes a watcher to a function.
type watcherValue struct {
	ref.Val
	watcher
}

// watchDecoded leaves alone only text that is read straight from what is sure.
func (in *instrumenter) watchDecoded(e ast.Expr) {
	call := e.AsCall()
	if !call.IsMemberFunction() || strings.TrimPrefix(call.Target().AsIdent(), ".")+"."+call.FunctionName() != jsonDecode || len(call.Args()) != 1 {
		return
	}
	if from := chain(call.Args()[0]); from == nil || slices.Contains(in.bound, from[0]) || from.Watched() || from.InElement() {
		in.lastID++
		e.SetKindCase(in.factory.NewCall(e.ID(), decodeWatched, call.Args()[0], in.factory.NewIdent(in.lastID, textWatcher)))
	}
}
