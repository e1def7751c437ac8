package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

func (s shape) field(name string) *node { return allOf(declarations(s.members, name)) }

// fieldNames leaves out the fields that are forbidden.
func (s shape) fieldNames() (names []string) {
	for _, member := range s.members {
		for name, value := range member.properties {
			if value.refused != anyType {
				names = append(names, name)
			}
		}
	}
	return sets.Sorted(names)
}

func (s shape) requiredNames() map[string]bool {
	names := map[string]bool{}
	for _, member := range s.members {
		for _, name := range member.required {
			names[name] = true
		}
	}
	return names
}

// rulesFor is what the shape asks of a property, declared or not.
func (s shape) rulesFor(name string) *node {
	return &node{all: present(s.gather(func(n *node) *node { return allOf(n.forProperty(name)) }))}
}

func (s shape) additional() *node { return s.gather(func(n *node) *node { return n.additional }) }

// fieldDiff compares the fields of one object.
type fieldDiff struct {
	*differ
	at                      *step
	wasRequired, isRequired map[string]bool
}

func (d *differ) compareFields(at *step) {
	f := fieldDiff{d, at, at.was.requiredNames(), at.is.requiredNames()}
	olds, news := at.was.fieldNames(), at.is.fieldNames()
	removed, added := sets.Without(olds, news), sets.Without(news, olds)
	renamed := renames(d.budget, f.candidates(at.was, removed, f.wasRequired), f.candidates(at.is, added, f.isRequired),
		func(from, to string) bool { return d.equality.same(at.was.field(from), at.is.field(to)) })
	newNames := slices.Sorted(maps.Values(renamed))
	for _, name := range sets.Sorted(slices.Concat(olds, news, sortedKeys(f.wasRequired), sortedKeys(f.isRequired))) {
		if !d.spend(len(at.was.members) + len(at.is.members)) {
			d.cut()
			return
		}
		isRemoved, isAdded := sets.Has(removed, name), sets.Has(added, name)
		to, isRenamed := renamed[name]
		switch {
		case isRenamed:
			f.rename(name, to)
		case slices.Contains(newNames, name):
		case isRemoved && !f.isRequired[name]:
			e, demand, why := f.loss(name)
			message := "the " + requiredWord(f.wasRequired[name]) + " field was removed" + why
			f.record(e, "field-removed", name, message, demand)
		case isAdded && !f.wasRequired[name]:
			e, demand, why := f.gain(name)
			f.record(e, "field-added", name, "the "+requiredWord(f.isRequired[name])+" field was added"+why, demand)
			if (shape{members: d.members(at.is.field(name))}).hasExternalPart() {
				f.record(Doubtful, "unresolved-ref", name, unresolvedRef+"was added", nil)
			}
		default:
			f.keep(name)
		}
	}
}

func (f fieldDiff) candidates(s shape, names []string, required map[string]bool) (found []candidate) {
	for _, name := range names {
		field := shape{members: conjuncts(f.budget, s.field(name))}
		hasParts := listedValues(field.members) != nil || len(field.fieldNames()) > 0
		types := f.typesOf(s.field(name)).words()
		found = append(found, candidate{name, types, field.notes()["description"], required[name], hasParts})
	}
	return found
}

func (f fieldDiff) record(e Effect, rule, name, message string, demand *node) {
	f.add(f.finding(e, rule, joinPath(f.at.path, name), message), f.focus(f.at.site, f.within(f.at, demand)))
}

// refusal describes an object whose property the receiver refuses, and is nil if the sender allows none.
func (f fieldDiff) refusal(name string) *node {
	sender, receiver := Sides(f.Direction, f.at.was, f.at.is)
	refused := f.not(receiver.rulesFor(name))
	if f.solve(sender.rulesFor(name), refused).exists == No {
		return nil
	}
	return having(name, refused)
}

// loss judges a field that only the old schema declares.
func (f fieldDiff) loss(name string) (e Effect, demand *node, why string) {
	if f.Direction == Event && f.wasRequired[name] {
		return Breaks, lacking(name), ""
	}
	if demand = f.refusal(name); f.Direction == Request && demand != nil {
		return Breaks, demand, ", and the new schema refuses it"
	}
	if e = f.removal(joinPath(f.at.path, name)); e == Breaks {
		why = ", and it is declared as used"
	}
	return e, demand, why
}

// gain judges a field that only the new schema declares.
func (f fieldDiff) gain(name string) (e Effect, demand *node, why string) {
	if f.Direction == Request && f.isRequired[name] {
		return Breaks, lacking(name), ", and old senders lack it"
	}
	if demand = f.refusal(name); f.Direction == Event && demand != nil {
		return Breaks, demand, ", and the old schema refuses it"
	}
	if demand != nil {
		return Harmless, demand, "; it only breaks a sender that already uses the name for something else"
	}
	if f.isRequired[name] {
		return narrows, nil, ""
	}
	return Harmless, nil, ""
}

func (f fieldDiff) rename(from, to string) {
	e, demand, _ := f.loss(from)
	if other, otherDemand, _ := f.gain(to); other < e || demand == nil && other == e {
		e, demand = other, otherDemand
	}
	if sent, _ := Sides(f.Direction, from, to); demand != nil {
		demand = &node{all: []*node{demand, having(sent, anything)}}
	}
	const renamed = "the %s field %.200q seems to be renamed to %.200q"
	message := fmt.Sprintf(renamed, requiredWord(f.wasRequired[from]), from, to)

	finding := f.finding(e, "field-renamed", joinPath(f.at.path, to), message)
	finding.From = joinPath(f.at.path, from)
	f.add(finding, f.focus(f.at.site, f.within(f.at, demand)))
}

func (f fieldDiff) keep(name string) {
	if f.wasRequired[name] && !f.isRequired[name] {
		demand, _ := Sides(f.Direction, nil, lacking(name))
		f.record(f.widening(Breaks), "field-made-optional", name, "the field is no longer required", demand)
	} else if f.isRequired[name] && !f.wasRequired[name] {
		demand, _ := Sides(f.Direction, lacking(name), nil)
		f.record(f.narrowing(), "field-made-required", name, "the field is now required", demand)
	}
	embed := func(demand *node) *node { return having(name, demand) }
	f.descend(f.at, joinPath(f.at.path, name), f.at.was.field(name), f.at.is.field(name), embed)
}

// compareOtherFields compares additionalProperties and patternProperties.
func (d *differ) compareOtherFields(at *step) {
	path, both := joinPath(at.path, "*"), slices.Concat(at.was.members, at.is.members)
	other := func(demand *node) *node { return havingSome(otherNames(both...), demand) }
	was, is := at.was.additional(), at.is.additional()
	switch wasClosed, isClosed := was != nil && d.typesOf(was) == 0, is != nil && d.typesOf(is) == 0; {
	case wasClosed && !isClosed:
		const message = "the object now allows fields that it does not declare"
		d.note(at.site, d.widening(Tolerated), "object-opened", message, d.within(at, other(anything)), nil)
	case isClosed && !wasClosed:
		const message = "the object no longer allows fields that it does not declare"
		d.note(at.site, d.narrowing(), "object-closed", message, nil, d.within(at, other(anything)))
	case !isClosed:
		d.descend(at, path, was, is, other)
	}
	olds, news := at.was.patterns(), at.is.patterns()
	for _, pattern := range sortedKeys(olds) {
		if rule, ok := news[pattern]; ok {
			embed := func(demand *node) *node { return havingSome(&node{pattern: rule.pattern}, demand) }
			d.descend(at, path, olds[pattern].value, rule.value, embed)
		}
	}
	if !slices.Equal(sortedKeys(olds), sortedKeys(news)) {
		rules := func(n *node) *node {
			return &node{patterned: n.patterned, properties: n.properties, additional: n.additional}
		}
		d.noteLogic(at, "patternProperties", at.was.gather(rules), at.is.gather(rules))
	}
}

func (s shape) patterns() map[string]patterned {
	rules := map[string]patterned{}
	for _, member := range s.members {
		for _, rule := range member.patterned {
			rules[rule.pattern.String()] = rule
		}
	}
	return rules
}
