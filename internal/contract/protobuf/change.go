package protobuf

import (
	"fmt"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// harm is what a change breaks.
type harm int

const (
	breaksWire harm = iota
	// breaksCalls is for a change that parses, and yet makes calls fail.
	breaksCalls
	breaksJSON
	breaksCode
	unknownHarm
	harmless
	cosmetic
)

var harms = [...]struct {
	effect schema.Effect
	ending string
}{
	breaksWire:  {schema.Breaks, "; this breaks the wire"},
	breaksCalls: {schema.Breaks, ""},
	breaksJSON:  {schema.Tolerated, "; the binary encoding is kept, but this breaks JSON and generated code"},
	breaksCode:  {schema.Tolerated, "; the binary encoding is kept, but this can break generated code"},
	unknownHarm: {schema.Doubtful, ""},
	harmless:    {schema.Harmless, ""},
	cosmetic:    {schema.Cosmetic, ""},
}

type change struct {
	subject
	harm          harm
	rule, message string
}

func (c change) finding() (schema.Effect, schema.Finding) {
	return harms[c.harm].effect, schema.Finding{Rule: c.rule, Message: c.message + harms[c.harm].ending}
}

func (c change) locate(f *definition.Finding) {
	f.File, f.Line, f.Old = c.at.file.key, c.at.line(), c.isOld
	if c.at == &c.at.file.element {
		f.Line = c.at.file.lineOf(c.setting)
	}
}

// subject is the element that the next changes are about.
type subject struct {
	*pair
	// member is the field or the enum value, and setting the option or "package", if it is about one.
	member, setting, name string
	at                    *element
	isOld                 bool
}

func (s subject) note(h harm, rule, format string, values ...any) {
	s.changes = append(s.changes, change{s, h, rule, s.name + " " + fmt.Sprintf(format, values...)})
}

func nowOrNoLonger(is bool) string {
	if is {
		return "now"
	}
	return "no longer"
}
