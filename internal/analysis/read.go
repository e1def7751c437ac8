package analysis

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file holds all reads of a query. They apply its environments and its Soft entities,
// note what they visit, and keep their errors for Err.

// ReadThrough puts a reader between the query and its store.
func (q *Query) ReadThrough(wrap func(graph.Reader, *Notes) graph.Reader) {
	q.reader = wrap(q.reader, &q.Notes)
}

// Err returns the first error of a read.
func (q *Query) Err() error {
	return q.err
}

// fail keeps an error, unless there is one already.
func (q *Query) fail(err error) {
	q.err = cmp.Or(q.err, err)
}

// read calls a method of the store. It returns the zero result if that or an earlier read failed.
func read[T, Result any](q *Query, method func(context.Context, T) (Result, error), query T) (none Result) {
	if q.err != nil {
		return none
	}
	result, err := method(q.Ctx, query)
	if q.err = err; err != nil {
		return none
	}
	return result
}

// Entities is Reader.Entities.
func (q *Query) Entities(refs ...graph.Ref) map[graph.Ref]graph.Entity {
	q.visits.addRefs(refs...)
	found := read(q, q.reader.Entities, refs)
	for _, ref := range q.Soft {
		if entity, isFound := found[ref]; isFound {
			entity.SoftForAll = new(true)
			found[ref] = entity
		}
	}
	return found
}

// EntitiesInOrder returns one entity for each reference: the zero Entity where there is none.
func (q *Query) EntitiesInOrder(refs []graph.Ref) []graph.Entity {
	found := q.Entities(refs...)
	return sets.Map(refs, func(ref graph.Ref) graph.Entity { return found[ref] })
}

// Find is Reader.Find.
func (q *Query) Find(query graph.FindQuery) graph.Rows[graph.Entity] {
	found := read(q, q.reader.Find, query)
	q.visits.addFind(query, found)
	return found
}

// FindFirst returns the first entities, of any kind, that have an attribute's value.
func (q *Query) FindFirst(attribute, value string, limit int) graph.Rows[graph.Entity] {
	return q.Find(graph.FindQuery{Attribute: attribute, Value: value, Page: graph.Page{Limit: limit}})
}

func (q *Query) search(query graph.SearchQuery) graph.Rows[graph.Entity] {
	q.visits.addEverything()
	return read(q, q.reader.Search, query)
}

// Walk is Reader.Walk.
func (q *Query) Walk(query graph.WalkQuery) graph.Walk {
	if query.Environments == nil && query.Direction != graph.Parts {
		query.Environments = q.filter
	}
	query.SoftForAll = q.Soft
	walk := read(q, q.reader.Walk, query)
	q.visits.addWalk(query, walk)
	return walk
}

// History is Reader.History.
func (q *Query) History(since time.Time) []graph.Update {
	q.visits.addEverything()
	return read(q, q.reader.History, since)
}

// Drift is Reader.Drift.
func (q *Query) Drift(scope []graph.Ref, page graph.Page) graph.Drift {
	q.visits.addEverything()
	return read(q, func(ctx context.Context, page graph.Page) (graph.Drift, error) {
		return q.reader.Drift(ctx, scope, page)
	}, page)
}

// Findings is Reader.Findings.
func (q *Query) Findings(limit int) graph.Rows[graph.Finding] {
	q.visits.addEverything()
	return read(q, q.reader.Findings, limit)
}

// Into asks for the brief edges that enter some entities.
func Into(refs []graph.Ref, relations ...graph.Relation) graph.EdgeQuery {
	return graph.EdgeQuery{Refs: refs, Incoming: true, Relations: relations, Brief: true}
}

// OutOf asks for the brief edges that leave some entities.
func OutOf(refs []graph.Ref, relations ...graph.Relation) graph.EdgeQuery {
	return graph.EdgeQuery{Refs: refs, Relations: relations, Brief: true}
}

// inFull has a query ask for all that is known of its edges.
func inFull(query graph.EdgeQuery) graph.EdgeQuery {
	query.Brief = false
	return query
}

// Edges reads one page of edges.
func (q *Query) Edges(query graph.EdgeQuery, page graph.Page) graph.Rows[graph.Edge] {
	if query.Environments == nil && (len(query.Relations) == 0 || shareAny(query.Relations, graph.NeedRelations())) {
		query.Environments = q.filter
	}
	query.Page = page
	edges := read(q, q.reader.Edges, query)
	q.visits.addEdges(query, edges.Rows)
	return edges
}

// AllEdges reads as many edges as a walk may visit entities.
func (q *Query) AllEdges(query graph.EdgeQuery) []graph.Edge {
	edges := q.Edges(query, graph.Page{Limit: q.Budget})
	if edges.Total > len(edges.Rows) {
		q.Incompletef("Reading edges stopped at the budget of %d, so every count is a lower bound.", q.Budget)
	}
	return edges.Rows
}

// EveryEdge reads page after page, for a judgement that a missing edge would reverse.
func (q *Query) EveryEdge(query graph.EdgeQuery) (edges []graph.Edge) {
	for more := len(query.Refs) > 0; more; {
		page := q.Edges(query, graph.Page{Offset: len(edges), Limit: mostNeedEdges})
		edges = append(edges, page.Rows...)
		more = len(page.Rows) > 0 && len(edges) < page.Total
	}
	return edges
}

// mostAtOnce bounds the connections that one call uses.
const mostAtOnce = 4

// Prefetch runs steps in parallel, each on a copy of the query, so that the cache of ReadSettled has their
// reads when the call asks for them. It changes no answer, and does nothing for a graph in memory.
func (q *Query) Prefetch(steps ...func(*Query)) {
	run := func(step func(*Query)) error {
		copied := *q
		copied.Notes, copied.visits = Notes{}, nil
		step(&copied)
		return copied.err
	}
	switch {
	case q.ReadsFiles():
	case len(steps) == 1:
		q.fail(run(steps[0]))
	default:
		var group errgroup.Group
		panics := make(chan string, len(steps))
		group.SetLimit(mostAtOnce)
		for _, step := range steps {
			group.Go(func() error {
				defer func() {
					if cause := recover(); cause != nil {
						panics <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
					}
				}()
				return run(step)
			})
		}
		q.fail(group.Wait())
		if len(panics) > 0 {
			// A server survives a panic only in the goroutine of the call.
			panic(<-panics)
		}
	}
}
