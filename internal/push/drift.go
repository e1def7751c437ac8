package push

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// driftNotes works out what the statement drift_note would for the nodes that the latest delta
// creates. It leaves out a node whose notes depend on what this push did not write.
func (w *written) driftNotes() map[graph.Ref]cypher.Parameters {
	leaving := map[graph.Ref][]*resolve.Edge{}
	for _, diff := range w.latest.Nodes {
		if diff.Before == nil {
			leaving[diff.After.Ref] = nil
		}
	}
	for _, diff := range w.latest.Edges {
		if edge := diff.Either(); bearsOnDrift(edge) {
			if edges, isNew := leaving[edge.From]; isNew {
				leaving[edge.From] = append(edges, edge)
			}
		}
	}
	all := make(map[graph.Ref]cypher.Parameters, len(leaving))
	for ref, edges := range leaving {
		if notes, known := w.notesOn(edges); known {
			all[ref] = notes
		}
	}
	return all
}

// driftNotesOfWhole is driftNotes for a graph that is written at once.
func driftNotesOfWhole(whole *resolve.Graph) map[graph.Ref]cypher.Parameters {
	// A node's notes depend on what other nodes provide, so the first pass only learns that.
	known, all := newWritten(), map[graph.Ref]cypher.Parameters{}
	for part := range whole.Parts {
		known.add(part)
	}
	for part := range whole.Parts {
		maps.Copy(all, known.add(part).driftNotes())
	}
	return all
}

func bearsOnDrift(edge *resolve.Edge) bool {
	return edge.Relation == graph.Calls || edge.Relation == graph.DependsOn || edge.Relation == graph.ConsumesAPI
}

// notesOn takes all the edges that leave one node and bear on drift.
func (w *written) notesOn(edges []*resolve.Edge) (notes cypher.Parameters, known bool) {
	called, needed := map[graph.Ref]bool{}, map[graph.Ref]bool{}
	var dependencies, undeclared, unseen []graph.Ref
	for _, edge := range edges {
		switch {
		case edge.Relation == graph.ConsumesAPI:
			needed[edge.To] = true
		case edge.From == edge.To || edge.IsPreProduction():
		case edge.Relation == graph.Calls:
			called[edge.To] = true
		default:
			needed[edge.To] = true
			if edge.Evidence()&graph.Observed == 0 {
				dependencies = append(dependencies, edge.To)
			}
		}
	}
	isNeeded := func(ref graph.Ref) bool { return needed[ref] }
	for ref := range called {
		switch provided, created := w.provided[ref]; {
		case needed[ref] || slices.ContainsFunc(provided, isNeeded):
		case !created:
			return nil, false
		default:
			undeclared = append(undeclared, ref)
		}
	}
	for _, ref := range dependencies {
		switch node := w.nodes[ref]; {
		case called[ref]:
		case node == nil:
			return nil, false
		case node.Callable():
			unseen = append(unseen, ref)
		}
	}
	if len(undeclared)+len(unseen) > 0 {
		notes = cypher.Parameters{"ccgDrift": true}
	}
	if len(undeclared) > 0 {
		notes["ccgUndeclared"] = shape.Distinct(undeclared)
	}
	if len(unseen) > 0 {
		notes["ccgUnseen"] = shape.Distinct(unseen)
	}
	return notes, true
}
