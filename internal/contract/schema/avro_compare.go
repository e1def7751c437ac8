package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// promotions gives the types as which a reader can take what was written.
var promotions = map[string][]string{
	"int": {"long", "float", "double"}, "long": {"float", "double"}, "float": {"double"},
	"string": {"bytes"}, "bytes": {"string"},
}

const unknownType = "the answer depends on a type that is not known"

func aliases(raw map[string]any) []string {
	names, _ := texts(raw["aliases"])
	return names
}

func (t *avroType) options() []*avroType {
	if t.kind == "union" {
		return t.branches
	}
	return []*avroType{t}
}

func (t *avroType) symbols() []string {
	symbols, _ := texts(t.raw["symbols"])
	return sets.Sorted(symbols)
}

// logicalType includes a decimal's precision and scale.
func (t *avroType) logicalType() string {
	name, _ := t.raw["logicalType"].(string)
	if name != "decimal" {
		return name
	}
	scale := "0"
	if t.raw["scale"] != nil {
		scale = canonical(t.raw["scale"])
	}
	return fmt.Sprintf("decimal(%s,%s)", canonical(t.raw["precision"]), scale)
}

func (t *avroType) words() string {
	var words []string
	for _, option := range t.options() {
		word := strings.TrimSpace(option.kind + " " + shortName(option.name))
		if option.kind == "fixed" {
			word += " of " + canonical(option.raw["size"]) + " bytes"
		}
		words = append(words, word)
	}
	return fmt.Sprintf("%.200s", strings.Join(words, " or "))
}

// matches says whether a reader's type matches a writer's, without looking inside either.
func (t *avroType) matches(written *avroType) bool {
	if t.kind != written.kind {
		return slices.Contains(promotions[written.kind], t.kind)
	}
	isNamed := func(name string) bool { return shortName(name) == shortName(written.name) }
	return (isNamed(t.name) || slices.ContainsFunc(aliases(t.raw), isNamed)) &&
		(t.kind != "fixed" || canonical(t.raw["size"]) == canonical(written.raw["size"]))
}

// readerOf returns the branch that reads a written type, or nil. It prefers the same type to a promotion.
func (t *avroType) readerOf(work *budget, written *avroType) *avroType {
	var exact, sameKind, promoted *avroType
	for _, option := range t.options() {
		switch {
		case !work.spend(1) || !option.matches(written):
		case option.kind != written.kind:
			promoted = cmp.Or(promoted, option)
		case option.name != written.name:
			sameKind = cmp.Or(sameKind, option)
		default:
			exact = cmp.Or(exact, option)
		}
	}
	return cmp.Or(exact, sameKind, promoted)
}

func (t *avroType) fieldsByName() map[string]*avroField {
	fields := map[string]*avroField{}
	for i, field := range t.fields {
		fields[field.name] = &t.fields[i]
	}
	return fields
}

// sourceAmong returns the writer's field that fills a reader's, or nil.
func (f *avroField) sourceAmong(written map[string]*avroField) *avroField {
	source := written[f.name]
	for _, alias := range aliases(f.raw) {
		source = cmp.Or(source, written[alias])
	}
	return source
}

func (f *avroField) hasDefault() bool {
	_, has := f.raw["default"]
	return has
}

// resolver applies Avro's rules of schema resolution.
type resolver struct {
	*budget
	seen   map[[2]*avroType]bool
	doubts []string
}

// reads is false when something that the writer can write cannot be read.
func (r *resolver) reads(reader, writer *avroType) bool {
	if r.seen[[2]*avroType{reader, writer}] || !r.spend(1+len(reader.fields)+len(writer.fields)) {
		return true
	}
	r.seen[[2]*avroType{reader, writer}] = true
	return sets.All(writer.options(), func(written *avroType) bool {
		match := reader.readerOf(r.budget, written)
		if match == nil && (r.isSpent() || written.kind == "unresolved" || reader.has("unresolved")) {
			r.doubts = append(r.doubts, unknownType)
			return true
		}
		if match != nil && (match != reader || written != writer) {
			return r.reads(match, written)
		}
		return match != nil && r.readsInside(match, written)
	})
}

func (r *resolver) readsInside(reader, writer *avroType) bool {
	if a, b := reader.logicalType(), writer.logicalType(); a != b {
		if strings.HasPrefix(a, "decimal(") && strings.HasPrefix(b, "decimal(") {
			return false
		}
		r.doubts = append(r.doubts, "a logical type changed, so that the same bytes may be read as another value")
	}
	switch reader.kind {
	case "unresolved":
		if reader.name != writer.name {
			r.doubts = append(r.doubts, unknownType)
		}
	case "array", "map":
		return r.reads(reader.element, writer.element)
	case "enum":
		fallback, _ := reader.raw["default"].(string)
		known, written := reader.symbols(), writer.symbols()
		return !r.spend(len(known)+len(written)) || slices.Contains(known, fallback) ||
			len(sets.Without(written, known)) == 0
	case "record":
		written := writer.fieldsByName()
		return sets.All(reader.fields, func(field avroField) bool {
			if source := field.sourceAmong(written); source != nil {
				return r.reads(field.value, source.value)
			}
			return field.hasDefault()
		})
	}
	return true
}

func compareAvro(steps int, before, after *document, options Options) Result {
	writer, reader := Sides(options.Direction, before.avro, after.avro)
	r := resolver{budget: &budget{left: steps}, seen: map[[2]*avroType]bool{}}
	result := Result{Compatible: verdictOf(r.reads(reader, writer))}
	result.Findings = diffAvro(steps, before.avro, after.avro, options)
	if r.isSpent() {
		result.Compatible, result.Reasons = Unknown, []string{tooMuchWork}
	} else if result.Compatible == Yes && len(r.doubts) > 0 {
		result.Compatible, result.Reasons = Unknown, slices.Concat(r.doubts, before.gaps, after.gaps)
	}
	if result.Compatible != Yes && !result.hasUnsafeFinding() {
		result.Findings = append(result.Findings, options.notProved())
	}
	return result
}
