package resolve

import (
	"iter"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// This file notes what makes a node's needs less than hard. One need can show as two edges: to an
// API, and as observed calls to its provider. Either is soft when the catalog marks the other.

func (r *Record) softNames() iter.Seq[NameID] {
	return func(yield func(NameID) bool) {
		if r.Definition == nil {
			return
		}
		for _, ref := range r.Definition.Entity.Soft {
			id := NameID{Text: string(ref), Match: graph.MatchRef | matchProvided | graph.MatchOptional}
			if ref.Kind() == graph.KindAPI {
				id.Match = graph.MatchProviders | graph.MatchOptional
			}
			if !yield(id) {
				return
			}
		}
	}
}

func (w *work) noteImpliedSoft(record *Record, sign int) {
	for id := range record.softNames() {
		for _, ref := range w.nameFor(id, sign).targets() {
			// A dependency that is declared beside the API is a need of its own.
			if !slices.ContainsFunc(record.references(), func(reference graph.Reference) bool {
				return reference.Target == ref && reference.Relation == graph.DependsOn && !reference.Inverse
			}) {
				w.nodes[record.Definition.Entity.Ref].After.count(impliedSoft, string(ref), sign)
			}
		}
	}
}

// notePurpose notes what a workload's need is for.
func (n *Node) notePurpose(need graph.Need, needed graph.Ref, sign int) {
	if need.Exports {
		n.count(exportsTo, string(needed), sign)
	}
	if need.Consumes {
		n.noteReading(needed, sign)
	}
}

func (n *Node) noteReading(source graph.Ref, sign int) {
	if source.Is(graph.KindResource) {
		n.count(readsFrom, string(source), sign)
	}
}

// CanDoWithout is graph.Entity.CanDoWithout, without the cost of Entity.
func (n *Node) CanDoWithout(needed *Node) bool {
	ref := string(needed.Ref)
	return n.Tallies[impliedSoft][ref]+n.Tallies[exportsTo][ref] > 0 || n.described().CanDoWithout(needed.described())
}

// IsAsyncAPI is graph.Entity.IsAsyncAPI.
func (n *Node) IsAsyncAPI() bool {
	return n.Claimed.IsAsyncAPI()
}

// ConsumesFrom is graph.Entity.ConsumesFrom, without the cost of Entity.
func (n *Node) ConsumesFrom(needed *Node) bool {
	return needed.Claimed != nil && graph.IsChannel(needed.Ref, needed.Claimed.Type) &&
		(n.Tallies[readsFrom][string(needed.Ref)] > 0 || n.described().IsConsumer())
}
