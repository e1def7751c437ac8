package protobuf

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

const fieldRemoved = "field-removed"

func (c *comparison) compareFields(p *pair, after index) {
	var kept [][2]*field
	for _, was := range p.was.fields {
		is, sameName := after.byNumber[was.number], after.byName[was.name]
		switch s := p.on(was.name, was, cmp.Or(sameName, is)); {
		case sameName != nil && sameName != is:
			s.note(breaksWire, "number-changed", "changed its number from %d to %d", was.number, sameName.number)
		case is == nil && p.direction == schema.Event && was.isRequired():
			s.note(breaksWire, fieldRemoved, "was required, and is removed")
		case is == nil && !covers(p.is.reserved, span{was.number, was.number}):
			s.note(breaksWire, fieldRemoved, "is removed, and its number %d is not reserved", was.number)
		case is == nil:
			s.note(breaksJSON, fieldRemoved, "is removed, and its number is reserved")
		case is.name != was.name && (c.isReplaced(p) || was.value.kind() != is.value.kind()):
			s.note(breaksWire, "number-reused", "gave its number %d to %s", was.number, is.name)
		default:
			c.compareField(s, was, is)
			kept = append(kept, [2]*field{was, is})
		}
	}
	p.compareOneofs(kept)
}

// noteAdded reports the fields or the enum values whose names and numbers are both new.
func (p *pair) noteAdded(before index) {
	for _, is := range p.is.fields {
		switch s := p.on(is.name, nil, is); {
		case before.byNumber[is.number] != nil || before.byName[is.name] != nil:
		case covers(p.was.reserved, span{is.number, is.number}):
			s.note(breaksWire, "number-reused", "takes the reserved number %d", is.number)
		case p.is.isEnum && p.direction == schema.Event && p.was.isClosed():
			s.note(breaksCode, "enum-value-added", "is new in a closed enum, so old readers take the field for absent")
		case p.is.isEnum:
			s.note(harmless, "enum-value-added", "is new")
		case p.direction == schema.Request && is.isRequired():
			s.note(breaksWire, "field-added", "is new and required")
		case p.direction == schema.Request && is.isRequiredByOption():
			s.note(breaksCalls, "field-added", "is new, and an option makes it required")
		default:
			s.note(harmless, "field-added", "is new")
		}
	}
}

func (c *comparison) compareField(s subject, was, is *field) {
	c.steps += len(was.options) + len(is.options)
	s.compareOptions(was.options, is.options)
	if was.name != is.name {
		s.note(breaksJSON, "field-renamed", "is renamed to %s", is.name)
	} else if was.jsonName != is.jsonName {
		s.note(breaksJSON, "json-name-changed",
			"changed its JSON name from %.200q to %.200q", was.jsonName, is.jsonName)
	}
	s.compareCardinality(was, is)
	isChecked := func(f *field) bool { return f.feature("utf8_validation", "NONE", "VERIFY", "VERIFY") == "VERIFY" }
	if was.holdsText() && is.holdsText() && isChecked(was) != isChecked(is) {
		s.note(breaksCode, "encoding-changed", "is %s checked to be UTF-8", nowOrNoLonger(isChecked(is)))
	}
	switch {
	case was.isMap() && is.isMap():
		from, to, name := was.value.target.fields, is.value.target.fields, s.name
		s.name = "the key of " + name
		c.compareUses(s, "", s.direction, from[0].value, to[0].value)
		s.name = "the value of " + name
		c.compareUses(s, was.name+".*", s.direction, from[1].value, to[1].value)
		return
	case was.isRepeated():
		c.compareUses(s, was.name+"[]", s.direction, was.value, is.value)
	default:
		c.compareUses(s, was.name, s.direction, was.value, is.value)
	}
	if was.isMessage() && is.isMessage() && was.isDelimited() != is.isDelimited() {
		s.note(breaksWire, "encoding-changed", "is %s written as a group", nowOrNoLonger(is.isDelimited()))
	}
	if was.defaultValue() != is.defaultValue() && was.value.kind() == is.value.kind() {
		s.note(breaksWire, "default-changed", "has another default, so the two sides read an absent value differently")
	}
}

func (f *field) holdsText() bool {
	return f.value.scalar == "string" || f.isMap() && slices.ContainsFunc(f.value.target.fields, (*field).holdsText)
}

func (s subject) compareCardinality(was, is *field) {
	writer, reader := schema.Sides(s.direction, was, is)
	if was.cardinality() != is.cardinality() {
		// A list reads one value that has a length, and a map's entries. A map drops repeated keys.
		hasLength := writer.isMessage() || scalars[writer.value.scalar].encoding == "bytes"
		h := breaksWire
		if reader.cardinality() == "repeated" && hasLength {
			h = breaksJSON
		}
		s.note(h, "cardinality-changed", "changed from %s to %s", was.cardinality(), is.cardinality())
	}
	rule := "field-made-optional"
	if is.isRequired() {
		rule = "field-made-required"
	}
	switch {
	case reader.isRequired() && !writer.isRequired():
		s.note(breaksWire, rule, "is %s required", nowOrNoLonger(is.isRequired()))
	case was.isRequired() != is.isRequired():
		s.note(harmless, rule, "is %s required", nowOrNoLonger(is.isRequired()))
	case s.direction == schema.Request && is.isRequiredByOption() && !was.isRequiredByOption():
		s.note(breaksCalls, "field-made-required", "is now required by an option")
	}
	isAlike := !was.isRepeated() && !is.isRepeated() && was.oneof == is.oneof && was.value.kind() == is.value.kind()
	if isAlike && was.hasPresence() != is.hasPresence() {
		s.note(breaksCode, "presence-changed", "%s tells an absent value from a zero", nowOrNoLonger(is.hasPresence()))
	}
}

// compareOneofs takes the fields that both sides have. A reader keeps one field of a oneof,
// so the wire breaks when a field has other companions than before, or when one side does not write its zero.
func (p *pair) compareOneofs(kept [][2]*field) {
	groupOf := func(f *field) string { return cmp.Or(f.oneof, " "+f.name) }
	left, entered, moved := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for _, each := range kept {
		from, to := groupOf(each[0]), groupOf(each[1])
		left[from]++
		entered[to]++
		moved[[2]string{from, to}]++
	}
	for _, each := range kept {
		was, is := each[0], each[1]
		if was.oneof == is.oneof {
			continue
		}
		h := breaksCode
		together := moved[[2]string{groupOf(was), groupOf(is)}]
		if together != left[groupOf(was)] || together != entered[groupOf(is)] || was.hasPresence() != is.hasPresence() {
			h = breaksWire
		}
		p.on(was.name, was, is).note(h, "oneof-changed", "moved from %s to %s", oneofOf(was), oneofOf(is))
	}
}

func oneofOf(f *field) string {
	if f.oneof == "" {
		return "no oneof"
	}
	return "the oneof " + f.oneof
}
