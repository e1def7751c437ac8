package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Sightings returns the uses that a snapshot gave, the one seen last first.
func (m Message) Sightings() (uses []graph.Use) {
	for _, edge := range m.Edges {
		for _, use := range edge.Uses {
			if edge.Relation == graph.Sends && use.Runtime != nil {
				uses = append(uses, use)
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b graph.Use) int { return b.Runtime.LastSeen.Compare(a.Runtime.LastSeen) })
	return uses
}

// Count adds up the sightings. A catalog may hold a copy of one that a snapshot gives too.
func (m Message) Count() (total int64) {
	for _, edge := range m.Edges {
		for i, use := range edge.Uses {
			isCopy := func(other graph.Use) bool { return isSameSighting(use, other) }
			if edge.Relation == graph.Sends && use.Runtime != nil && !slices.ContainsFunc(edge.Uses[:i], isCopy) {
				total += use.Runtime.Count
			}
		}
	}
	return total
}

// isSameSighting allows for a copy that leaves out the channel or the trace IDs.
func isSameSighting(a, b graph.Use) bool {
	agree := func(these, those []string) bool {
		return len(these) == 0 || len(those) == 0 || shareAny(these, those)
	}
	this, that := a.Runtime, b.Runtime
	return that != nil && this.Count == that.Count && !this.LastSeen.IsZero() &&
		this.LastSeen.Equal(that.LastSeen) && this.FirstSeen.Equal(that.FirstSeen) &&
		agree(a.Channels, b.Channels) && agree(this.TraceIDs, that.TraceIDs)
}

// FieldRow is a field of a message, as its schema declares it and as it was seen.
type FieldRow struct {
	graph.Field
	SeenTypes []string `json:"seen_types,omitempty" share:"metadata"`
	InSchema  *bool    `json:"in_schema,omitempty"`
}

// Fields returns those of the schema and those that were seen, by path.
func (m Message) Fields() []FieldRow {
	seen := map[string][]string{}
	for _, use := range m.Sightings() {
		for _, field := range use.Runtime.Fields {
			seen[field.Path] = append(seen[field.Path], field.Types...)
		}
	}
	declared := map[string]graph.Field{}
	for _, field := range m.Message.Fields {
		declared[field.Path] = field
	}
	var rows []FieldRow
	for _, path := range contract.Paths(m.Message) {
		field, inSchema := declared[path]
		field.Path = path
		rows = append(rows, FieldRow{field, sets.NonZero(seen[path]), OnlyIfFalse(inSchema)})
	}
	return rows
}
