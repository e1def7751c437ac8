package resolve

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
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
	Spelling string   `json:"spelling,omitempty"`
	Requests *float64 `json:"requests,omitempty"`
	// Evidence is a graph.Evidence, which is stored as its bits.
	Evidence uint8 `json:"evidence"`
	// Inverse is true when the target is the edge's From.
	Inverse bool `json:"inverse,omitempty"`
	// ByName is true when the target was matched by name. Such an assertion
	// follows the entities that exist, and never keeps an undefined one alive.
	ByName bool `json:"by_name,omitempty"`
}

func (a Assertion) compare(b Assertion) int {
	return cmp.Or(
		compareOrigins(a.Origin, b.Origin),
		cmp.Compare(a.Evidence, b.Evidence),
		cmp.Compare(a.Spelling, b.Spelling),
		cmp.Compare(a.flags(), b.flags()),
		cmp.Compare(a.requests(), b.requests()),
	)
}

func (a Assertion) flags() (bits int) {
	if a.Inverse {
		bits |= 1
	}
	if a.ByName {
		bits |= 2
	}
	return bits
}

func (a Assertion) requests() float64 {
	if a.Requests == nil {
		return -1
	}
	return *a.Requests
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

// Requests sums the assertions' counts, and is nil when none has one.
func (e *Edge) Requests() (sum *float64) {
	for _, assertion := range e.Assertions {
		if assertion.Requests != nil {
			sum = cmp.Or(sum, new(float64))
			*sum += *assertion.Requests
		}
	}
	return sum
}

// Public returns the edge as readers see it.
func (e *Edge) Public() graph.Edge {
	edge := graph.Edge{From: e.From, Relation: e.Relation, To: e.To, Evidence: e.Evidence(), Requests: e.Requests()}
	for _, assertion := range e.Assertions {
		edge.Origins = append(edge.Origins, assertion.Origin)
	}
	edge.Origins = slices.Compact(edge.Origins)
	return edge
}

// statedBy returns the edge that a definition's reference makes to a target.
func statedBy(record *Record, reference graph.Reference, target graph.Ref) *Edge {
	key := EdgeKey{From: record.Definition.Entity.Ref, Relation: reference.Relation, To: target}
	if reference.Inverse {
		key.From, key.To = key.To, key.From
	}
	return &Edge{key, []Assertion{{
		Origin:   record.originOf(reference),
		Spelling: reference.Name,
		Evidence: uint8(record.Definition.Evidence),
		Inverse:  reference.Inverse,
		ByName:   reference.Target == "",
	}}}
}

// state queues an edge with a single assertion to be asserted or retracted.
func (w *work) state(edge *Edge, sign int) {
	if sign > 0 {
		w.asserted = append(w.asserted, edge)
	} else {
		w.retracted = append(w.retracted, edge)
	}
}

// edgeDiffs folds the queued assertions into the stored edges.
func (w *work) edgeDiffs(ctx context.Context) ([]Diff[Edge], error) {
	byKey := func(a, b *Edge) int { return a.Compare(b.EdgeKey) }
	slices.SortFunc(w.asserted, byKey)
	edges := merged(w.asserted)

	wanted := map[EdgeKey]bool{}
	for _, edge := range slices.Concat(w.retracted, edges) {
		if w.existed(edge.From) && w.existed(edge.To) {
			wanted[edge.EdgeKey] = true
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
		if edge := kept[retracted.EdgeKey]; edge != nil {
			edge.retract(retracted.Assertions[0])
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

// merged joins neighbours with equal keys, in place.
func merged(sorted []*Edge) []*Edge {
	edges := sorted[:0]
	for _, edge := range sorted {
		if last := len(edges) - 1; last >= 0 && edges[last].EdgeKey == edge.EdgeKey {
			edges[last].Assertions = append(edges[last].Assertions, edge.Assertions...)
		} else {
			edges = append(edges, edge)
		}
	}
	return edges
}
