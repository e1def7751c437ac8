package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// The bounds of what is read of an entity's hard needs.
const (
	mostNeeds     = 5_000
	mostNeedEdges = 50_000
)

// hardNeeds is some entities and all that they cannot do without, numbered, with the edges among them.
type hardNeeds struct {
	Entities []graph.Entity
	// next holds what each entity needs directly.
	next [][]int
}

// hardNeedsOf numbers the starts first, in their order.
func (q *Query) hardNeedsOf(starts []graph.Ref) hardNeeds {
	query := hardWalk(starts, min(q.Budget, mostNeeds))
	walk := q.Walk(query)
	refs, positions := slices.Clone(starts), map[graph.Ref]int{}
	for _, step := range walk.Steps {
		// Which entities a cut level holds is up to the store.
		if !walk.OverBudget || step.Depth == 1 || step.Depth < walk.Steps[len(walk.Steps)-1].Depth {
			refs = append(refs, step.Ref)
		}
	}
	for position, ref := range refs {
		positions[ref] = position
	}
	among, page := OutOf(refs, graph.NeedRelations()...), graph.Page{Limit: mostNeedEdges}
	owners := sets.Map(walk.Steps, func(step graph.Step) graph.Ref { return step.Owner })
	q.Prefetch(
		func(q *Query) { q.Edges(among, page) },
		func(q *Query) { q.Entities(sets.NonZero(append(owners, refs...))...) },
	)
	edges, needs := q.Edges(among, page), hardNeeds{q.EntitiesInOrder(refs), make([][]int, len(refs))}
	if isCut(walk) || edges.Total > len(edges.Rows) {
		q.Incompletef("There are more needs than are read (%d hops, %d entities, %d edges), "+
			"so only the nearest %d were weighed.", graph.MaxDepth, query.Budget, mostNeedEdges, len(refs)-len(starts))
	}
	for _, edge := range edges.Rows {
		start := positions[edge.From]
		end, isNeeded := positions[edge.To]
		if isNeeded && start != end && edge.IsHard(&needs.Entities[start], &needs.Entities[end]) {
			need, _ := graph.DependencyOf(edge.From, edge.Relation, edge.To)
			from := positions[need.Dependent]
			needs.next[from] = append(needs.next[from], positions[need.Needed])
		}
	}
	q.noteBeyond(query, sets.Map(needs.Entities[:len(starts)], StepOf), walk)
	return needs
}

// hardWalk asks for all that the starts cannot do without.
func hardWalk(starts []graph.Ref, budget int) graph.WalkQuery {
	return graph.WalkQuery{
		From: starts, Direction: graph.Dependencies, Evidence: graph.AnyEvidence, SkipSoft: true, SkipEvents: true,
		Depth: graph.MaxDepth, Budget: budget,
	}
}

// eachNeedOf visits all that a start needs, with the entity that needs it directly and the hops to it.
func (h hardNeeds) eachNeedOf(start int, visit func(needed, via, depth int)) {
	depths := make([]int, len(h.next))
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, needed := range h.next[queue[0]] {
			if depths[needed] == 0 && needed != start {
				depths[needed], queue = depths[queue[0]]+1, append(queue, needed)
				visit(needed, queue[0], depths[needed])
			}
		}
	}
}
