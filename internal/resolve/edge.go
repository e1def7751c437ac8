package resolve

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// EdgeKey identifies an edge.
type EdgeKey struct {
	From     graph.Ref
	Relation graph.Relation
	To       graph.Ref
}

// Compare orders edges by From, relation name and To.
func (k EdgeKey) Compare(other EdgeKey) int {
	if k.From != other.From {
		return cmp.Compare(k.From, other.From)
	}
	if k.Relation != other.Relation {
		return cmp.Compare(k.Relation, other.Relation)
	}
	return cmp.Compare(k.To, other.To)
}

// Edge is an edge with every assertion of it. It lasts as long as one remains.
type Edge struct {
	EdgeKey
	Assertions []Assertion
}

// Assertion is one statement of an edge by one record.
type Assertion struct {
	graph.Origin
	// Spelling is the target's name as written, when that is not its reference's.
	Spelling string `json:"spelling,omitempty"`
	graph.Traffic
	Operations *graph.OperationCounts `json:"operations,omitempty"`
	// Use is nil unless the edge is a sends or a receives.
	Use *graph.Use `json:"use,omitempty"`
	// Evidence is a graph.Evidence, which is stored as its bits.
	Evidence uint8 `json:"evidence"`
	// Inverse is true when the target is the edge's From.
	Inverse bool `json:"inverse,omitempty"`
	// ByName is true when the target was matched by name. Such an assertion
	// follows the entities that exist, and never keeps an undefined one alive.
	ByName bool `json:"by_name,omitempty"`
	// Queued is graph.Call.Queued.
	Queued      bool   `json:"queued,omitempty"`
	Environment string `json:"environment,omitempty"`
}

func (a Assertion) compare(b Assertion) int {
	return cmp.Or(
		compareOrigins(a.Origin, b.Origin),
		cmp.Compare(a.Evidence, b.Evidence),
		cmp.Compare(a.Spelling, b.Spelling),
		cmp.Compare(a.flags(), b.flags()),
		cmp.Compare(a.Environment, b.Environment),
		compareCounts(a.Requests, b.Requests),
		compareCounts(a.Failures, b.Failures),
		cmp.Compare(a.WindowSeconds, b.WindowSeconds),
		compareAsJSON(a.Use, b.Use),
		compareAsJSON(a.Operations, b.Operations),
	)
}

func compareAsJSON[T graph.Use | graph.OperationCounts](a, b *T) int {
	if a == b {
		return 0
	}
	return cmp.Compare(asKey(a), asKey(b))
}

func (a Assertion) flags() (bits int) {
	if a.Inverse {
		bits |= 1
	}
	if a.ByName {
		bits |= 2
	}
	if a.Queued {
		bits |= 4
	}
	return bits
}

func compareCounts(a, b *float64) int {
	unknown := -1.0
	return cmp.Compare(*cmp.Or(a, &unknown), *cmp.Or(b, &unknown))
}

// target returns the entity that the assertion names, and how it spells it.
func (a Assertion) target(key EdgeKey) (graph.Ref, string) {
	target := key.To
	if a.Inverse {
		target = key.From
	}
	return target, cmp.Or(a.Spelling, target.Name())
}

// Evidence joins the evidence of the edge's assertions.
func (e *Edge) Evidence() (evidence graph.Evidence) {
	for _, assertion := range e.Assertions {
		evidence |= graph.Evidence(assertion.Evidence)
	}
	return evidence
}

// Traffic sums the assertions' counts.
func (e *Edge) Traffic() (sum graph.Traffic) {
	e.eachCounted(func(assertion Assertion) { sum = sum.Plus(assertion.Traffic) })
	return sum
}

// Operations returns graph.Edge.Operations.
func (e *Edge) Operations() *graph.OperationCounts {
	if !slices.ContainsFunc(e.Assertions, func(assertion Assertion) bool { return assertion.Operations != nil }) {
		return nil
	}
	requests := map[string]float64{}
	e.eachCounted(func(assertion Assertion) {
		for name, count := range cmp.Or(assertion.Operations, &graph.OperationCounts{}).Requests {
			requests[name] += count
		}
	})
	return graph.BusiestOperations(requests, e.Traffic().Requests)
}

// eachCounted visits the assertions of production, or of no environment, or all if there are none.
func (e *Edge) eachCounted(visit func(Assertion)) {
	inProduction := func(assertion Assertion) bool {
		return assertion.Environment == "" || assertion.Environment == graph.Production
	}
	anyInProduction := slices.ContainsFunc(e.Assertions, inProduction)
	for _, assertion := range e.Assertions {
		if !anyInProduction || inProduction(assertion) {
			visit(assertion)
		}
	}
}

// Environments returns graph.Edge.Environments.
func (e *Edge) Environments() (names []string) {
	for _, assertion := range e.Assertions {
		if assertion.Environment == "" {
			return nil
		}
		names = append(names, assertion.Environment)
	}
	return sets.Sorted(names)
}

// IsPreProduction reports whether the edge is only in environments that are known not to be production.
func (e *Edge) IsPreProduction() bool {
	return !slices.ContainsFunc(e.Assertions, func(a Assertion) bool { return !graph.IsPreProduction(a.Environment) })
}

// Queued returns graph.Edge.Queued.
func (e *Edge) Queued() bool {
	return !slices.ContainsFunc(e.Assertions, func(assertion Assertion) bool { return !assertion.Queued })
}

// Public returns the edge as readers see it.
func (e *Edge) Public() graph.Edge {
	edge := graph.Edge{From: e.From, Relation: e.Relation, To: e.To, Evidence: e.Evidence(), Traffic: e.Traffic()}
	for _, assertion := range e.Assertions {
		edge.Origins = append(edge.Origins, assertion.Origin)
		if assertion.Use != nil {
			edge.Uses = append(edge.Uses, *assertion.Use)
		}
	}
	edge.Origins = slices.Compact(edge.Origins)
	edge.Queued, edge.Environments, edge.Operations = e.Queued(), e.Environments(), e.Operations()
	return edge
}

// edgeDiffs folds the queued statements into the stored edges.
func (w *work) edgeDiffs(ctx context.Context) ([]Diff[Edge], error) {
	edges := edgesOf(w.asserted)
	wanted := map[EdgeKey]bool{}
	for _, stated := range slices.Concat(w.retracted, w.asserted) {
		if w.existed(stated.from.Ref) && w.existed(stated.to.Ref) {
			wanted[stated.key()] = true
		}
	}
	stored, err := w.stored.Edges(ctx, keysOf(wanted))
	if err != nil {
		return nil, err
	}
	diffs := make([]Diff[Edge], 0, len(edges)+len(stored))
	kept := make(map[EdgeKey]*Edge, len(stored))
	for _, edge := range stored {
		kept[edge.EdgeKey] = &Edge{edge.EdgeKey, slices.Clone(edge.Assertions)}
		diffs = append(diffs, Diff[Edge]{Before: edge, After: kept[edge.EdgeKey]})
	}
	for _, retracted := range w.retracted {
		// An edge that someone deleted by hand has nothing left to retract.
		if edge := kept[retracted.key()]; edge != nil {
			edge.retract(retracted.assertion())
		}
	}
	for _, asserted := range edges {
		if edge := kept[asserted.EdgeKey]; edge != nil {
			edge.Assertions = append(edge.Assertions, asserted.Assertions...)
		} else {
			diffs = append(diffs, Diff[Edge]{After: asserted})
		}
	}
	for i, diff := range diffs {
		slices.SortFunc(diff.After.Assertions, Assertion.compare)
		if len(diff.After.Assertions) == 0 {
			diffs[i].After = nil
		}
	}
	return slices.DeleteFunc(diffs, func(diff Diff[Edge]) bool {
		return diff.Before != nil && reflect.DeepEqual(diff.Before, diff.After)
	}), nil
}

func (e *Edge) retract(assertion Assertion) {
	if i := slices.IndexFunc(e.Assertions, func(held Assertion) bool { return held.compare(assertion) == 0 }); i >= 0 {
		e.Assertions = slices.Delete(e.Assertions, i, i+1)
	}
}

// edgesOf returns the edges that the statements make, by key. It sorts them.
func edgesOf(statements []statement) (edges []*Edge) {
	slices.SortFunc(statements, func(a, b statement) int { return a.key().Compare(b.key()) })
	for _, stated := range statements {
		if len(edges) == 0 || edges[len(edges)-1].EdgeKey != stated.key() {
			edges = append(edges, &Edge{EdgeKey: stated.key()})
		}
		edge := edges[len(edges)-1]
		edge.Assertions = append(edge.Assertions, stated.assertion())
	}
	return edges
}
