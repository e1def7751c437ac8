package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// arrival is how a walk first reaches a node.
type arrival struct {
	node, via, edge int32
}

// walker is the state of one walk.
type walker struct {
	*content
	evidence graph.Evidence
	// forwards and backwards are sets of positions in graph.Relations.
	forwards, backwards uint32
	seen                map[int32]bool
}

// Walk implements graph.Reader.
func (c *content) Walk(ctx context.Context, query graph.WalkQuery) (graph.Walk, error) {
	w := walker{content: c, evidence: query.Evidence, seen: map[int32]bool{}}
	for position, relation := range graph.Relations() {
		forwards, backwards := query.Direction.Follows(relation)
		if forwards {
			w.forwards |= 1 << position
		}
		if backwards {
			w.backwards |= 1 << position
		}
	}
	frontier, goals := c.positionsOf(query.From), c.positionsOf(query.Until)
	for _, node := range frontier {
		w.seen[node] = true
	}

	var walk graph.Walk
	var levels [][]arrival
	visited := 0
	for len(frontier) > 0 && !walk.OverBudget {
		if err := ctx.Err(); err != nil {
			return graph.Walk{}, err
		}
		level := w.expand(frontier)
		if len(levels) == query.Depth {
			walk.OverDepth = len(level) > 0
			break
		}
		if room := query.Budget - visited; len(level) > room {
			level, walk.OverBudget = level[:room], true
		}
		levels, visited = append(levels, level), visited+len(level)
		frontier = frontier[:0]
		for _, reached := range level {
			frontier = append(frontier, reached.node)
		}
		if slices.ContainsFunc(goals, func(goal int32) bool { _, hit := slices.BinarySearch(frontier, goal); return hit }) {
			break
		}
	}
	walk.Steps = c.stepsOf(levels, visited)
	return walk, nil
}

// expand returns the next level, by node. The frontier is ascending, so the
// first way to a node is the one through the least reference.
func (w *walker) expand(frontier []int32) []arrival {
	var level, fresh []arrival
	for _, via := range frontier {
		fresh = fresh[:0]
		for _, edge := range w.outgoing.of(via) {
			if w.admits(edge, w.forwards) && !w.seen[w.edges[edge].To] {
				fresh = append(fresh, arrival{w.edges[edge].To, via, edge})
			}
		}
		for _, edge := range w.incoming.of(via) {
			if w.admits(edge, w.backwards) && !w.seen[w.edges[edge].From] {
				fresh = append(fresh, arrival{w.edges[edge].From, via, edge})
			}
		}
		slices.SortFunc(fresh, func(a, b arrival) int { return cmp.Compare(w.edges[a.edge].Rank, w.edges[b.edge].Rank) })
		for _, reached := range fresh {
			if !w.seen[reached.node] {
				w.seen[reached.node] = true
				level = append(level, reached)
			}
		}
	}
	slices.SortFunc(level, func(a, b arrival) int { return cmp.Compare(a.node, b.node) })
	return level
}

func (w *walker) admits(edge int32, relations uint32) bool {
	return relations&(1<<w.edges[edge].Rank) != 0 && w.edges[edge].Evidence&w.evidence != 0
}

func (c *content) stepsOf(levels [][]arrival, count int) []graph.Step {
	steps := slices.Grow([]graph.Step(nil), count)
	for i, level := range levels {
		for _, reached := range level {
			step, edge := c.nodes[reached.node].Step(), c.edges[reached.edge]
			step.Depth, step.Via, step.Relation, step.Evidence = i+1, c.nodes[reached.via].Ref, edge.Relation(), edge.Evidence
			steps = append(steps, step)
		}
	}
	return steps
}
