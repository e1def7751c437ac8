package schema

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Direction says which side of a message keeps the old schema.
type Direction int

const (
	// Event is for a producer's change: whatever the new schema allows must be valid under the old one.
	Event Direction = iota
	// Request is for commands and queries: whatever the old schema allows must be valid under the new one.
	Request
)

// Sides returns which of the old and the new the sender and the receiver use.
func Sides[T any](direction Direction, before, after T) (sender, receiver T) {
	if direction == Event {
		return after, before
	}
	return before, after
}

// Options says how to judge a change.
type Options struct {
	Direction Direction
	// Declared holds the field paths that consumers say they read. Removing one is breaking.
	Declared []string
	// Strict makes breaking what is incompatible but often tolerated, such as a new enum value in an event.
	Strict bool
}

// Verdict is the answer of strict subset logic.
type Verdict string

// Yes is proved. No comes with a witness for JSON Schema, and from the resolution rules for Avro.
const (
	Yes     Verdict = "yes"
	No      Verdict = "no"
	Unknown Verdict = "unknown"
)

// Class is how much a change matters in practice. It is independent of the Verdict.
type Class string

// The classes, from the worst.
const (
	Breaking   Class = "breaking"
	Suspicious Class = "suspicious"
	Additive   Class = "additive"
	Info       Class = "info"
)

// Rank numbers the classes from zero, worst first.
func (c Class) Rank() int {
	return slices.Index([]Class{Breaking, Suspicious, Additive, Info}, c)
}

// IsUnsafe is true of Breaking and Suspicious.
func (c Class) IsUnsafe() bool { return c == Breaking || c == Suspicious }

// Effect is what a change does to the side that keeps the old contract.
type Effect int

// The effects, from the worst.
const (
	Breaks Effect = iota
	// Tolerated is incompatible, but receivers often cope.
	Tolerated
	// Doubtful cannot be judged.
	Doubtful
	Harmless
	// narrows is harmless, but old events may not pass the new schema.
	narrows
	Cosmetic
)

// Class returns the class under which a change with the effect is reported.
func (e Effect) Class(isStrict bool) Class {
	if e == Tolerated && isStrict {
		return Breaking
	}
	return [...]Class{Breaking, Suspicious, Suspicious, Additive, Additive, Info}[e]
}

// DescriptionChanged is the rule of the info finding that may mean a change of meaning.
const DescriptionChanged = "description-changed"

// Finding is one change.
type Finding struct {
	Class Class
	// Rule is one of the names in docs/reference/rules.md.
	Rule string
	// Path is written as in Field. It is empty for the whole payload, and ends in
	// "[]" for an array's items and in "*" for a map's values.
	Path string
	// From is the old path of a renamed field.
	From string
	// Message quotes no description, example or default.
	Message string
	// Payload is a whole message that the sender's schema accepts and the receiver's refuses, or nil.
	Payload json.RawMessage
}

// Compare orders findings by class, worst first, and then by path, rule and message.
func (f Finding) Compare(other Finding) int {
	return cmp.Or(f.Class.Rank()-other.Class.Rank(),
		cmp.Compare(f.Path, other.Path), cmp.Compare(f.Rule, other.Rule), cmp.Compare(f.Message, other.Message))
}

// Result is what Compare found.
type Result struct {
	Compatible Verdict
	// Reasons say why Compatible is Unknown, in sorted sentences.
	Reasons []string
	// Findings are sorted by class, path, rule and message. For a JSON Schema
	// that is not compatible, at least one has a Payload, unless it would pass 4 KiB.
	Findings []Finding
}
