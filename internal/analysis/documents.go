package analysis

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// KnowledgeOf returns what is particular to a term, a decision or the like, and the zero value for others.
func KnowledgeOf(entity graph.Entity) graph.Knowledge {
	return *cmp.Or(entity.Knowledge, &graph.Knowledge{})
}

// edgesOfDocuments returns the edges to refs from the entities of some kinds.
func (q *Query) edgesOfDocuments(refs []graph.Ref, kinds ...string) []graph.Edge {
	if !slices.ContainsFunc(kinds, func(kind string) bool { return q.Status.Counts.Entities[kind] > 0 }) {
		return nil
	}
	return sets.Filter(q.AllEdges(Into(refs, graph.About)), func(e graph.Edge) bool { return e.From.Is(kinds...) })
}

// Runbooks is what says how to run one entity.
type Runbooks struct {
	Annotation string
	// Documents holds the edges from the runbooks about it, those that say so first.
	Documents []graph.Edge
}

// First returns the annotation, else the reference of the first document, else nil.
func (r Runbooks) First() any {
	switch {
	case r.Annotation != "":
		return r.Annotation
	case len(r.Documents) > 0:
		return r.Documents[0].From
	default:
		return nil
	}
}

// Exist reports whether the entity has a runbook of either kind.
func (r Runbooks) Exist() bool {
	return r.First() != nil
}

// RunbooksOf returns the runbooks of each entity.
func (q *Query) RunbooksOf(entities ...graph.Entity) map[graph.Ref]Runbooks {
	edges := q.edgesOfDocuments(RefsOf(entities), graph.KindRunbook)
	slices.SortFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(cmp.Compare(a.Evidence, b.Evidence), cmp.Compare(a.From, b.From))
	})
	all, documents := make(map[graph.Ref]Runbooks, len(entities)), ByEnd(edges)
	for _, entity := range entities {
		all[entity.Ref] = Runbooks{entity.Runbook, documents[entity.Ref]}
	}
	return all
}
