package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

func (o Options) finding(e Effect, rule, path, message string) Finding {
	if e == narrows {
		message += "; replayed old events may fail the new schema"
	}
	return Finding{Class: e.Class(o.Strict), Rule: rule, Path: path, Message: message}
}

// widening is the effect of allowing more, given what that does to an event.
func (o Options) widening(onEvent Effect) Effect {
	if o.Direction == Event {
		return onEvent
	}
	return Harmless
}

// narrowing is the effect of allowing less. The receiver of a request enforces its own schema.
func (o Options) narrowing() Effect {
	if o.Direction == Event {
		return narrows
	}
	return Breaks
}

// removal is the effect of losing a field that no validator will miss.
func (o Options) removal(path string) Effect {
	if o.IsDeclared(path) {
		return Breaks
	}
	return Doubtful
}

// IsDeclared reports whether a consumer names the path, or a parent or a child of it.
func (o Options) IsDeclared(path string) bool {
	plain := strings.NewReplacer("[]", "")
	path = plain.Replace(path) + "."
	return slices.ContainsFunc(o.Declared, func(declared string) bool {
		declared = plain.Replace(declared) + "."
		return strings.HasPrefix(declared, path) || strings.HasPrefix(path, declared)
	})
}

// findingSteps is what a finding costs. So the steps bound the findings too, and
// no number of harmless ones ends the comparison unnoticed.
const findingSteps = 20

// report collects findings, each once.
type report struct {
	Options
	*budget
	findings []Finding
	// focuses holds for each finding a schema of the payloads that would show it, or nil.
	focuses map[findingKey]*node
}

type findingKey struct{ rule, path, message string }

func (f Finding) key() findingKey { return findingKey{f.Rule, f.Path, f.Message} }

func newReport(options Options, work *budget) *report {
	return &report{Options: options, budget: work, focuses: map[findingKey]*node{}}
}

func (r *report) add(f Finding, focus *node) {
	if _, isKnown := r.focuses[f.key()]; !isKnown {
		r.spend(findingSteps)
		r.findings, r.focuses[f.key()] = append(r.findings, f), focus
	}
}

// addPlain adds a finding that no payload can show.
func (r *report) addPlain(e Effect, rule, path, message string) {
	r.add(r.finding(e, rule, path, message), nil)
}

func (r *report) cut() {
	r.addPlain(Tolerated, "comparison-cut", "", "the schemas are too large or differ too much to list every change")
}

// compareNotes compares annotations, which are given in canonical form.
func (r *report) compareNotes(path string, before, after map[string]string) {
	var others []string
	for _, keyword := range sets.Keys(before, after) {
		was, is := before[keyword], after[keyword]
		switch {
		case was == is:
		case keyword == "description" && was != "" && is != "":
			r.addPlain(Cosmetic, DescriptionChanged, path, "the description changed; check that the meaning did not")
		case keyword == "default":
			r.addPlain(Doubtful, "default-changed", path, "the default "+howChanged(was, is))
		case keyword == "deprecated" && is == "true":
			r.addPlain(Cosmetic, "deprecated", path, "it is now deprecated")
		default:
			others = append(others, fmt.Sprintf("%.80q %s", keyword, howChanged(was, is)))
		}
	}
	if len(others) > 0 {
		r.addPlain(Cosmetic, "annotation-changed", path, listSome(others))
	}
}

func howChanged(was, is string) string {
	switch {
	case was == "":
		return "was added"
	case is == "":
		return "was removed"
	}
	return "changed"
}

func listSome(texts []string) string {
	const shown = 8
	return words.ListedAs(texts, shown, len(texts), func(text string) string { return fmt.Sprintf("%.100s", text) })
}

func requiredWord(isRequired bool) string {
	if isRequired {
		return "required"
	}
	return "optional"
}
