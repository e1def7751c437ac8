package protobuf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// scalar is how a type is written. Types of one encoding parse as each other.
type scalar struct {
	encoding string
	// A reader takes all of a writer's values if it has as many bits and, where needed, a sign.
	bits     int
	isSigned bool
}

var scalars = map[string]scalar{
	"bool": {"varint", 1, false}, "enum": {"varint", 31, true},
	"int32": {"varint", 31, true}, "uint32": {"varint", 32, false},
	"int64": {"varint", 63, true}, "uint64": {"varint", 64, false},
	"sint32": {"zigzag", 31, true}, "sint64": {"zigzag", 63, true},
	"sfixed32": {"fixed32", 31, true}, "fixed32": {"fixed32", 32, false},
	"sfixed64": {"fixed64", 63, true}, "fixed64": {"fixed64", 64, false},
	"string": {"bytes", 7, false}, "bytes": {"bytes", 8, false},
	"float": {encoding: "float"}, "double": {encoding: "double"}, "message": {encoding: "message"},
}

func (u typeUse) kind() string {
	if u.target != nil {
		return u.target.kind()
	}
	return u.scalar
}

// compareUses compares the types of a field or of a method, and leads on to their members.
func (c *comparison) compareUses(s subject, path string, direction schema.Direction, was, is typeUse) {
	changed := func() string { return fmt.Sprintf("changed from %.200s to %.200s", was, is) }
	writer, reader := schema.Sides(direction, scalars[was.kind()], scalars[is.kind()])
	switch {
	case was.isUnresolved() || is.isUnresolved():
		c.compareUnresolved(s, was, is)
	case writer.encoding != reader.encoding:
		s.note(breaksWire, "type-changed", "%s", changed())
	case reader.bits < writer.bits || writer.isSigned && !reader.isSigned:
		s.note(breaksWire, "type-changed", "%s, so its reader may cut, misread or refuse a value", changed())
	case was.kind() != is.kind():
		s.note(breaksJSON, "type-changed", "%s", changed())
	case was.target == nil || was.target == is.target:
	case was.target.isWellKnown() || is.target.isWellKnown():
		s.note(breaksWire, "type-changed", "%s", changed())
	default:
		if c.counterpart(was.target) != is.target && !was.target.isMapEntry && !is.target.isMapEntry {
			s.note(breaksCode, "type-renamed", "%s, whose members are compared", changed())
		}
		below := c.pairOf(was.target, is.target, direction)
		s.uses, below.usedBy = append(s.uses, use{path, below}), append(below.usedBy, s.pair)
	}
}

// isWellKnown holds for well-known types: a Timestamp and a Duration have the same fields.
func (n *named) isWellKnown() bool { return n.file.isBuiltIn && n.name != "google.protobuf.Empty" }

func (c *comparison) compareUnresolved(s subject, was, is typeUse) {
	isSameName := was.String() == is.String()
	hasSameScope := c.before.main.pkg == c.after.main.pkg && !c.lostImport
	switch {
	case isSameName && was.isUnresolved() && is.isUnresolved() && hasSameScope:
	case isSameName && isPublished(was.String()):
	case was.scalar != "" || is.scalar != "":
		// Only an enum in place of an integer would keep the encoding.
		s.note(breaksWire, "type-changed", "changed from %.200s to %.200s", was, is)
	case !isSameName && was.written != is.written:
		s.note(breaksCalls, "unresolved-type", "changed from %.200s to %.200s, and an import that is not read "+
			"keeps them from being compared, so the wire may break", was, is)
	default:
		s.note(unknownHarm, "unresolved-type",
			"is of the type %.200s, which may have changed with an import that is not read", is)
	}
}

func (c *comparison) compareTypes(p *pair) {
	was, is := p.was, p.is
	s := subject{pair: p, name: "the " + was.kind() + " " + was.name, at: &is.element}
	s.compareOptions(was.options, is.options)
	isSame := c.counterpart(was) == is
	if isSame && was.file.name != is.file.name && was.parent == &was.file.element {
		s.note(breaksCode, "type-moved", "moved to another file")
	}
	promisesJSON := func(n *named) bool { return n.feature("json_format", "", "ALLOW", "ALLOW") == "ALLOW" }
	if promisesJSON(was) && !promisesJSON(is) && !was.file.isBuiltIn {
		s.note(breaksJSON, "option-changed", "no longer promises a JSON form")
	}
	if was.isEnum && was.isClosed() != is.isClosed() {
		s.note(breaksCode, "enum-openness-changed", "is %s closed to unknown values", nowOrNoLonger(is.isClosed()))
	}
	for _, numbers := range was.reserved {
		if isSame && !covers(is.reserved, numbers) {
			s.note(breaksWire, "reservation-removed", "no longer reserves all of %s, which old data may hold", numbers)
		}
	}
	for _, name := range was.reservedNames {
		if isSame && !sets.Has(is.reservedNames, name) {
			s.note(breaksJSON, "reservation-removed", "no longer reserves the name %.200q", name)
		}
	}
	for _, numbers := range was.extensible {
		if !covers(is.extensible, numbers) {
			s.note(breaksCode, "extensions-removed", "no longer takes all the extensions %s", numbers)
		}
	}
	before, after := indexOf(was), indexOf(is)
	if was.isEnum {
		c.compareValues(p, before, after)
	} else {
		c.compareFields(p, after)
	}
	p.noteAdded(before)
}

// index finds the members of a type. Only an enum may give a number several names.
type index struct {
	byNumber map[int64]*field
	byName   map[string]*field
}

func indexOf(n *named) index {
	found := index{make(map[int64]*field, len(n.fields)), make(map[string]*field, len(n.fields))}
	for _, f := range slices.Backward(n.fields) {
		found.byNumber[f.number], found.byName[f.name] = f, f
	}
	return found
}

// on places a change of a member at its new declaration or, if there is none, at its old one.
func (p *pair) on(name string, was, is *field) subject {
	at := &cmp.Or(is, was).element
	return subject{pair: p, member: name, name: p.was.local() + "." + name, at: at, isOld: is == nil}
}

func (c *comparison) compareValues(p *pair, before, after index) {
	for _, was := range p.was.fields {
		is, first := after.byName[was.name], after.byNumber[was.number]
		switch s := p.on(was.name, was, cmp.Or(is, first)); {
		case is != nil && is.number != was.number:
			s.note(breaksWire, "number-changed", "changed its number from %d to %d", was.number, is.number)
		case is != nil:
			s.compareOptions(was.options, is.options)
			// JSON has the first name of a number.
			isFirst := first == is
			if isFirst && before.byNumber[was.number] != was || !isFirst && before.byName[first.name] == nil {
				s.note(breaksJSON, "enum-value-renamed",
					"is %s the first name of %d", nowOrNoLonger(isFirst), was.number)
			}
		case first != nil && c.isReplaced(p):
			s.note(breaksWire, "number-reused", "gave its number %d to %s", was.number, first.name)
		case first != nil:
			s.note(breaksJSON, "enum-value-renamed", "is renamed to %s", first.name)
		case !covers(p.is.reserved, span{was.number, was.number}):
			s.note(breaksWire, "enum-value-removed", "is removed, and its number %d is not reserved", was.number)
		case p.direction == schema.Request:
			s.note(breaksWire, "enum-value-removed", "is removed, and old senders may still use it")
		default:
			s.note(breaksJSON, "enum-value-removed", "is removed, and its number is reserved")
		}
	}
}

// isReplaced reports whether the new type is another one, and not the old one renamed.
// Two members of one number then share only that.
func (c *comparison) isReplaced(p *pair) bool {
	kept := c.counterpart(p.was)
	return kept != p.is && (kept != nil || c.before.types[p.is.name] != nil)
}
