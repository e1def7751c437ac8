package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// NoteStateOfInputs adds what an answer must say of the inputs behind it.
func (q *Query) NoteStateOfInputs() {
	var unfinished, damaged, stale, withheld []string
	lost, ignored := 0, 0
	for _, source := range q.Status.Sources {
		if source.Unfinished && q.mayLack(source) {
			unfinished = append(unfinished, source.Name)
		}
		if source.Lost > 0 && q.mayLack(source) {
			damaged, lost = append(damaged, source.Name), lost+source.Lost
		}
		if q.IsStale(source) {
			stale = append(stale, fmt.Sprintf("%s (%s ago)", source.Name, words.Age(q.Now.Sub(source.Time))))
		}
		if source.Withheld {
			withheld = append(withheld, source.Name)
		}
		ignored += max(source.Ignored-source.Doubted, 0)
	}
	q.incompleteIfAny("The push of source %s is unfinished: it is still running, or it died and must be run again.",
		words.Some(unfinished))
	if lost > 0 {
		q.Incompletef("%s of source %s could not be read, so entities and edges may be missing; "+
			"catalog_status says which.",
			words.Counted(lost, "file or document", "files or documents"), words.Some(damaged))
	}
	q.incompleteIfAny("%s", q.Status.Damage)
	q.incompleteIfAny("The inputs could not be read again, so this is the last good graph: %s", q.Status.Outdated)
	if ignored > 0 {
		q.Gapf("%s in the inputs could not be followed, so edges or entities may be missing; catalog_status says why.",
			words.Counted(ignored, "relation, Location or page", "relations, Locations or pages"))
	}
	q.GapIfAny("Source %s comes from a site that shares only metadata, so its text was withheld there: "+
		"descriptions, documents, examples, contact details, and schemas' descriptions and defaults.",
		words.Some(withheld))
	q.GapIfAny("Stale, as it has not been pushed lately: source %s.", words.Some(stale))
}

// WithStateOfInputs keeps "no such entity" from passing for certain when an input is missing.
func (q *Query) WithStateOfInputs(unknown error) error {
	inputs := Query{Status: q.Status, Now: q.Now, StaleBefore: q.StaleBefore}
	inputs.NoteStateOfInputs()
	if caveats := slices.Concat(inputs.Reasons, inputs.Gaps); len(caveats) > 0 {
		return fmt.Errorf("%w\n%s", unknown, strings.Join(caveats, "\n"))
	}
	return unknown
}

// IsStale is false for files, which are read again whenever they change, and for
// writers' sources, which no one is expected to refresh.
func (q *Query) IsStale(source graph.Source) bool {
	return !q.ReadsFiles() && !graph.IsWritersSource(source.Name) &&
		!source.Time.IsZero() && source.Time.Before(q.StaleBefore)
}

// ReadsFiles reports whether the graph comes from files, and not from pushes.
func (q *Query) ReadsFiles() bool {
	return isInMemory(q.Status)
}

func isInMemory(status graph.Status) bool {
	return status.Store == "memory"
}

// HasTelemetry reports whether any source has observed calls.
func (q *Query) HasTelemetry() bool {
	return hasTelemetry(q.Status)
}

// Caveats returns what every answer says of the inputs behind a graph.
func Caveats(status graph.Status) []string {
	q := Query{Status: status}
	q.NoteStateOfInputs()
	return slices.Concat(q.Reasons, q.Gaps)
}
