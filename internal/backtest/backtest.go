// Package backtest measures a catalog against its past incidents: would the blast
// radius of one affected entity have covered the others?
package backtest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
)

// Backtest holds what one run reads, and its bounds.
type Backtest struct {
	Reader graph.Reader
	// Budget and Timeout bound each walk.
	Budget  int
	Timeout time.Duration
}

// run is the state of one Run.
type run struct {
	Backtest
	ctx context.Context
	// cut is true once a walk has left an entity unvisited.
	cut   bool
	hints map[graph.Pair]*hint
}

// Run tries every incident that affected several entities.
func (b Backtest) Run(ctx context.Context) (*Report, error) {
	status, err := b.Reader.Status(ctx)
	if err != nil {
		return nil, err
	}
	r := &run{Backtest: b, ctx: ctx, hints: map[graph.Pair]*hint{}}
	incidents, err := r.incidents()
	if err != nil {
		return nil, err
	}
	if len(incidents) == 0 {
		return nil, errors.New("there is no incident to test against: give --incidents PATH, or push some to Neo4j")
	}
	report := &Report{Revision: status.Revision, IncidentsTotal: len(incidents), Incidents: []incidentRow{}}
	for _, incident := range slices.Sorted(maps.Keys(incidents)) {
		switch affected := incidents[incident]; len(affected) {
		case 0:
			report.SkippedNoEntity++
		case 1:
			report.SkippedOneEntity++
		default:
			rows, err := r.try(incident, affected)
			if err != nil {
				return nil, err
			}
			report.Tested, report.Incidents = report.Tested+1, append(report.Incidents, rows...)
		}
	}
	return report, r.conclude(report, status)
}

// incidents returns what each incident affected, other than people.
func (r *run) incidents() (map[graph.Ref][]graph.Ref, error) {
	const batch = 1000
	all := map[graph.Ref][]graph.Ref{}
	for page := (graph.Page{Limit: batch}); ; page.Offset += batch {
		found, err := r.Reader.Find(r.ctx, graph.FindQuery{Attribute: "kind", Value: graph.KindIncident, Page: page})
		if err != nil || len(found.Rows) == 0 {
			return all, err
		}
		query := graph.EdgeQuery{Refs: analysis.RefsOf(found.Rows), Relations: []graph.Relation{graph.Affects}}
		for _, incident := range query.Refs {
			all[incident] = nil
		}
		q := analysis.New(r.ctx, r.Reader, graph.Status{})
		edges := q.EveryEdge(query)
		if err := q.Err(); err != nil {
			return nil, err
		}
		for _, edge := range edges {
			if !analysis.IsPeople(edge.To) {
				all[edge.From] = append(all[edge.From], edge.To)
			}
		}
	}
}

func (r *run) walk(
	from []graph.Ref, direction graph.Direction, evidence graph.Evidence, until ...graph.Ref,
) ([]graph.Step, error) {
	ctx, cancel := context.WithTimeout(r.ctx, r.Timeout)
	defer cancel()
	walk, err := r.Reader.Walk(ctx, graph.WalkQuery{
		From: from, Direction: direction, Evidence: evidence, Until: until, Depth: graph.MaxDepth, Budget: r.Budget,
	})
	r.cut = r.cut || walk.OverBudget || walk.OverDepth
	return walk.Steps, err
}

// radius is what the failure of one affected entity reaches.
type radius struct {
	origin graph.Ref
	size   int
	// covered holds the chain to each other affected entity that it reaches, from that one backwards.
	covered map[graph.Ref][]graph.Step
}

// try returns an incident's rows: on declared edges, and on all.
func (r *run) try(incident graph.Ref, affected []graph.Ref) ([]incidentRow, error) {
	// A system or a domain stands for its parts.
	scopes := map[graph.Ref][]graph.Ref{}
	for _, ref := range affected {
		if scopes[ref] = []graph.Ref{ref}; analysis.IsContainer(ref) {
			parts, err := r.walk(scopes[ref], graph.Parts, graph.AnyEvidence)
			if err != nil {
				return nil, err
			}
			for _, part := range parts {
				scopes[ref] = append(scopes[ref], part.Ref)
			}
		}
	}
	declared, err := r.radii(scopes, graph.Declared)
	if err != nil {
		return nil, err
	}
	observed, err := r.radii(scopes, graph.AnyEvidence)
	if err != nil {
		return nil, err
	}
	rows := []incidentRow{
		rowOf(incident, declaredEdges, declared[0], affected), rowOf(incident, allEdges, observed[0], affected),
	}
	r.guessEdges(incident, observed)
	if len(observed[0].covered) == len(declared[0].covered) {
		return rows, nil
	}
	same := slices.IndexFunc(declared, func(each radius) bool { return each.origin == observed[0].origin })
	return rows, r.findUndeclaredEdges(incident, observed[0], declared[same])
}

// radii returns the radius of each affected entity. The one that covers most is first, and among equals the smallest.
func (r *run) radii(scopes map[graph.Ref][]graph.Ref, evidence graph.Evidence) (all []radius, err error) {
	for origin, starts := range scopes {
		steps, err := r.walk(starts, graph.Dependents, evidence)
		if err != nil {
			return nil, err
		}
		reached := make(map[graph.Ref]graph.Step, len(starts)+len(steps))
		for _, start := range starts {
			reached[start] = graph.Step{}
		}
		for _, step := range steps {
			reached[step.Ref] = step
		}
		found := radius{origin: origin, size: len(reached) - 1, covered: map[graph.Ref][]graph.Step{}}
		for other, parts := range scopes {
			at := slices.IndexFunc(parts, func(part graph.Ref) bool { _, isReached := reached[part]; return isReached })
			if other == origin || at < 0 {
				continue
			}
			var chain []graph.Step
			for step := reached[parts[at]]; step.Ref != ""; step = reached[step.Via] {
				chain = append(chain, step)
			}
			found.covered[other] = chain
		}
		all = append(all, found)
	}
	slices.SortFunc(all, func(a, b radius) int {
		return cmp.Or(len(b.covered)-len(a.covered), a.size-b.size, cmp.Compare(a.origin, b.origin))
	})
	return all, nil
}

func (r radius) covers(ref graph.Ref) bool {
	_, covered := r.covered[ref]
	return covered || ref == r.origin
}
