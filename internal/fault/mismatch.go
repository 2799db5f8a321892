package fault

import "fmt"

// A Type is that of a value, as a message names it.
type Type string

// The types.
const (
	String   Type = "a string"
	Bool     Type = "true or false"
	Number   Type = "a number"
	Sequence Type = "a list"
	Map      Type = "a map"
)

// A Mismatch is a value of the wrong type. What helps depends on where the value came
// from, which the decoder does not know. So it keeps what is needed to give other advice.
type Mismatch struct {
	Want, Got Type
	// Parses is true for a string that can be read as the wanted type, such as JSON text.
	Parses bool
	// Keys lead to a first field of the wanted map.
	Keys []string
}

// Say returns the message of the Mismatch. It never quotes the value.
func (m Mismatch) Say(advice string) string {
	return fmt.Sprintf("must be %s, not %s: %s", m.Want, m.Got, advice)
}
