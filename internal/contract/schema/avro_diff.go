package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// avroDiffer walks two Avro schemas side by side and names what changed.
type avroDiffer struct {
	*report
	queue []*avroSite
}

type avroSite struct {
	before, after *avroType
	path          string
	depth         int
	parent        *avroSite
}

func diffAvro(steps int, before, after *avroType, options Options) []Finding {
	d := avroDiffer{newReport(options, &budget{left: steps}), []*avroSite{{before: before, after: after}}}
	for ; len(d.queue) > 0 && d.spend(siteSteps); d.queue = d.queue[1:] {
		d.visit(d.queue[0])
	}
	if len(d.queue) > 0 || d.isSpent() {
		d.cut()
	}
	return d.findings
}

func (d *avroDiffer) descend(from *avroSite, path string, before, after *avroType) {
	if from.depth == maxPathDepth || len(path) > maxPathBytes {
		d.cut()
	} else if d.spend(20) {
		d.queue = append(d.queue, &avroSite{before, after, path, from.depth + 1, from})
	}
}

func (d *avroDiffer) visit(at *avroSite) {
	covers := func(reader, writer *avroType) bool {
		isRead := func(written *avroType) bool { return reader.readerOf(d.budget, written) != nil }
		return sets.All(writer.options(), isRead)
	}
	was, is := at.before.words(), at.after.words()
	message := fmt.Sprintf("the type changed from %s to %s", was, is)
	switch isWider, isNarrower := !covers(at.before, at.after), !covers(at.after, at.before); {
	case (isWider || isNarrower) && (at.before.has("unresolved") || at.after.has("unresolved")):
		d.addPlain(Doubtful, "unresolved-ref", at.path, message)
	case isWider && isNarrower:
		d.addPlain(Breaks, "type-changed", at.path, message)
	case isWider:
		d.addPlain(d.widening(Breaks), "type-widened", at.path, message)
	case isNarrower:
		d.addPlain(d.narrowing(), "type-narrowed", at.path, message)
	case !slices.Equal(sets.Sorted(strings.Split(was, " or ")), sets.Sorted(strings.Split(is, " or "))):
		d.addPlain(Doubtful, "type-changed", at.path, message+", which Avro can resolve")
	}
	writer, reader := Sides(d.Direction, at.before, at.after)
	for _, written := range writer.options() {
		match := reader.readerOf(d.budget, written)
		if match == nil && reader.kind == writer.kind && reader.kind != "union" {
			match = reader
		}
		if match != nil {
			// Swapping twice gives old and new again.
			before, after := Sides(d.Direction, written, match)
			d.compare(&avroSite{before, after, at.path, at.depth, at.parent})
		}
	}
}

// avroNotes spells Avro's annotations as JSON Schema does.
func avroNotes(raw map[string]any) map[string]string {
	notes := map[string]string{}
	for _, key := range []string{"doc", "default", "aliases", "namespace"} {
		if value, ok := raw[key]; ok {
			notes[strings.Replace(key, "doc", "description", 1)] = canonical(value)
		}
	}
	return notes
}

func (d *avroDiffer) compare(at *avroSite) {
	for above := at.parent; above != nil; above = above.parent {
		if above.before == at.before && above.after == at.after {
			return
		}
	}
	d.compareNotes(at.path, avroNotes(at.before.raw), avroNotes(at.after.raw))
	if was, is := at.before.logicalType(), at.after.logicalType(); was != is {
		e := Breaks
		if was == "" || is == "" {
			e = Tolerated
		}
		message := fmt.Sprintf("the logical type changed from %.80s to %.80s", cmp.Or(was, "none"), cmp.Or(is, "none"))
		d.addPlain(e, "logical-type-changed", at.path, message)
	}
	switch at.before.kind {
	case "array":
		d.descend(at, at.path+"[]", at.before.element, at.after.element)
	case "map":
		d.descend(at, joinPath(at.path, "*"), at.before.element, at.after.element)
	case "enum":
		d.compareSymbols(at)
	case "record":
		d.compareFields(at)
	}
}

func (d *avroDiffer) compareSymbols(at *avroSite) {
	was, is := at.before.symbols(), at.after.symbols()
	d.spend(len(was) + len(is))
	onGain, onLoss := d.widening(Tolerated), d.narrowing()
	if _, reader := Sides(d.Direction, at.before, at.after); reader.raw["default"] != nil {
		onGain, onLoss = max(onGain, Doubtful), max(onLoss, Doubtful)
	}
	if gained := sets.Without(is, was); len(gained) > 0 {
		d.addPlain(onGain, "enum-value-added", at.path, "the enum gained "+listSome(gained))
	}
	if lost := sets.Without(was, is); len(lost) > 0 {
		d.addPlain(onLoss, "enum-value-removed", at.path, "the enum lost "+listSome(lost))
	}
}

func avroCandidates(fields, others map[string]*avroField) (found []candidate) {
	for _, name := range sets.Without(sortedKeys(fields), sortedKeys(others)) {
		field := fields[name]
		description, hasParts := avroNotes(field.raw)["description"], field.value.name != ""
		found = append(found, candidate{name, field.value.words(), description, !field.hasDefault(), hasParts})
	}
	return found
}

func (d *avroDiffer) compareFields(at *avroSite) {
	olds, news := at.before.fieldsByName(), at.after.fieldsByName()
	removed, added := avroCandidates(olds, news), avroCandidates(news, olds)
	renamed := renames(d.budget, removed, added, func(_, _ string) bool { return true })
	for _, c := range added {
		if source := news[c.name].sourceAmong(olds); source != nil && news[source.name] == nil {
			renamed[source.name] = c.name
		}
	}
	loss := func(field *avroField) Effect {
		if d.Direction == Event && !field.hasDefault() && field.sourceAmong(news) == nil {
			return Breaks
		}
		return d.removal(joinPath(at.path, field.name))
	}
	gain := func(field *avroField) Effect {
		if field.hasDefault() || field.sourceAmong(olds) != nil {
			return Harmless
		}
		return d.narrowing()
	}
	defaults := map[bool]string{true: "with a default", false: "without a default"}
	isNewName := map[string]bool{}
	for _, name := range sortedKeys(olds) {
		old, path := olds[name], joinPath(at.path, name)
		if !d.spend(1) {
			d.cut()
			return
		}
		if to, ok := renamed[name]; ok {
			message := fmt.Sprintf("the field %.200q seems to be renamed to %.200q", name, to)
			f := d.finding(min(loss(old), gain(news[to])), "field-renamed", joinPath(at.path, to), message)
			f.From, isNewName[to] = path, true
			d.add(f, nil)
			d.descend(at, f.Path, old.value, news[to].value)
		} else if kept := news[name]; kept != nil {
			d.compareNotes(path, avroNotes(old.raw), avroNotes(kept.raw))
			d.descend(at, path, old.value, kept.value)
		} else {
			d.addPlain(loss(old), "field-removed", path, "the field, "+defaults[old.hasDefault()]+", was removed")
		}
	}
	for _, c := range added {
		if !d.spend(1) {
			d.cut()
		} else if !isNewName[c.name] {
			message := "the field was added, " + defaults[!c.isRequired]
			d.addPlain(gain(news[c.name]), "field-added", joinPath(at.path, c.name), message)
		}
	}
}
