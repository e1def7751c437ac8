package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// TrackVisits has the query note what it reads, so that it need not warn of lost input that cannot concern it.
func (q *Query) TrackVisits() {
	if slices.ContainsFunc(q.Status.Sources, func(source graph.Source) bool { return len(source.Reach) > 0 }) {
		q.visits = &visitLog{}
	}
}

// Aside runs reads that are no part of the answer, and so leave no note in it.
func (q *Query) Aside(read func()) {
	defer func(notes Notes, visits *visitLog) { q.Notes, q.visits = notes, visits }(q.Notes, q.visits)
	q.Notes = Notes{}
	if q.visits != nil {
		q.visits = new(*q.visits)
	}
	read()
}

// mayLack reports whether what is missing from a source could change what the query has read.
func (q *Query) mayLack(source graph.Source) bool {
	v := q.visits
	return v == nil || v.everything || len(v.names) == 0 || len(source.Reach) == 0 ||
		slices.ContainsFunc(v.names, source.Reach.Has)
}

// visitLog holds the names that a query's reads depend on. Its methods do nothing on nil.
type visitLog struct {
	names []string
	// everything is true after a read that an entity of any name could change.
	everything bool
}

func (v *visitLog) addEverything() {
	if v != nil {
		v.everything = true
	}
}

func (v *visitLog) addRefs(refs ...graph.Ref) {
	if v != nil {
		v.names = append(v.names, sets.Map(refs, graph.Ref.Name)...)
	}
}

func (v *visitLog) addFind(query graph.FindQuery, found graph.Rows[graph.Entity]) {
	if v != nil && query.Attribute != graph.DefinitionAttribute {
		// No source has a Reach whose missing claims would leave a loose end open.
		byName := slices.Contains([]string{"name", "alias", graph.OpenAttribute}, query.Attribute)
		v.everything, v.names = v.everything || !byName || found.Total > len(found.Rows), append(v.names, query.Value)
	}
	v.addRefs(RefsOf(found.Rows)...)
}

func (v *visitLog) addEdges(query graph.EdgeQuery, edges []graph.Edge) {
	if v != nil {
		// A lost file need not name its owner, which CODEOWNERS may give.
		asksForOwners := len(query.Relations) == 0 || slices.Contains(query.Relations, graph.OwnedBy)
		v.everything = v.everything || query.Incoming && asksForOwners && slices.ContainsFunc(query.Refs, IsPeople)
		v.addRefs(slices.Concat(query.Refs, Starts(edges), Ends(edges))...)
	}
}

func (v *visitLog) addWalk(query graph.WalkQuery, walk graph.Walk) {
	if v != nil {
		v.everything = v.everything || query.Direction == graph.Matches || slices.ContainsFunc(query.From, IsPeople)
		v.addRefs(append(RefsOfSteps(walk.Steps), query.From...)...)
	}
}
