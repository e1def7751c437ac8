package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// arrival is how a walk first reaches a node.
type arrival struct {
	node, via, edge int32
}

// walker is the state of one walk.
type walker struct {
	*content
	query graph.WalkQuery
	// toEvents is for the edges that end at an event, and toOthers for all the rest.
	toEvents, toOthers crossings
	seen               nodeSet
}

// nodeSet has a bit for each node. A large walk looks it up for every edge, which is slow in a map.
type nodeSet []uint64

func (s nodeSet) has(node int32) bool { return s[node/64]&(1<<(node%64)) != 0 }
func (s nodeSet) add(node int32)      { s[node/64] |= 1 << (node % 64) }

// crossings says which relations a walk follows each way, with one bit for each Relation.Code.
type crossings struct {
	forwards, backwards uint32
}

func crossingsTo(to graph.Ref, query graph.WalkQuery) (c crossings) {
	for position, relation := range graph.Relations() {
		if query.SkipEvents && relation.Asynchronous(to, false) {
			continue
		}
		forwards, backwards := query.Direction.Follows(relation, to)
		if forwards {
			c.forwards |= 1 << position
		}
		if backwards {
			c.backwards |= 1 << position
		}
	}
	return c
}

// Walk implements graph.Reader.
func (c *content) Walk(ctx context.Context, query graph.WalkQuery) (graph.Walk, error) {
	if query.Direction == graph.Matches {
		return c.matches(query)
	}
	frontier, goals := c.positionsOf(query.From), c.positionsOf(query.Until)
	w := walker{content: c, query: query, seen: make(nodeSet, len(c.nodes)/64+1)}
	for _, node := range frontier {
		w.seen.add(node)
	}
	w.toEvents, w.toOthers = crossingsTo(graph.KindEvent+":any", query), crossingsTo(graph.KindCommand+":any", query)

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
		if slices.ContainsFunc(goals, func(goal int32) bool { return sets.Has(frontier, goal) }) {
			break
		}
	}
	walk.Steps = w.stepsOf(levels, visited)
	return walk, nil
}

// expand returns the next level, by node. The frontier is ascending, so the
// first way to a node is the one through the least reference.
func (w *walker) expand(frontier []int32) []arrival {
	var level, fresh []arrival
	byRelation := func(a, b arrival) int { return cmp.Compare(w.edges[a.edge].Rank, w.edges[b.edge].Rank) }
	for _, via := range frontier {
		fresh = fresh[:0]
		for _, edge := range w.outgoing.of(via) {
			if w.admits(edge, true) && !w.seen.has(w.edges[edge].To) {
				fresh = append(fresh, arrival{w.edges[edge].To, via, edge})
			}
		}
		for _, edge := range w.incoming.of(via) {
			if w.admits(edge, false) && !w.seen.has(w.edges[edge].From) {
				fresh = append(fresh, arrival{w.edges[edge].From, via, edge})
			}
		}
		slices.SortFunc(fresh, byRelation)
		for _, reached := range fresh {
			if !w.seen.has(reached.node) {
				w.seen.add(reached.node)
				level = append(level, reached)
			}
		}
	}
	slices.SortFunc(level, func(a, b arrival) int { return cmp.Compare(a.node, b.node) })
	return level
}

func (w *walker) admits(position int32, forwards bool) bool {
	edge, crossed := &w.edges[position], w.toOthers
	if edge.ToEvent {
		crossed = w.toEvents
	}
	relations, via, next := crossed.forwards, edge.From, edge.To
	if !forwards {
		relations, via, next = crossed.backwards, next, via
	}
	return relations&(1<<edge.Rank) != 0 && edge.Evidence&w.query.Evidence != 0 &&
		(!edge.Labelled || w.query.Environments.Admit(w.graph.Environments[position])) &&
		(!w.query.SkipSoft || !w.isSoft(via, next)) && (!w.query.SkipEvents || !w.isAsynchronous(edge))
}

// isAsynchronous covers AsyncAPIs and queues, which the crossings cannot tell from other APIs and resources.
func (w *walker) isAsynchronous(edge *resolve.Link) bool {
	to := w.nodes[edge.To]
	return graph.Delays(edge.Relation(), edge.Queued, to.Ref, w.nodes[edge.From], to)
}

func (w *walker) isSoft(via, next int32) bool {
	dependent, needed := next, via
	if w.query.Direction == graph.Dependencies {
		dependent, needed = via, next
	}
	return w.query.Direction != graph.Parts &&
		(w.nodes[dependent].CanDoWithout(w.nodes[needed]) || slices.Contains(w.query.SoftForAll, w.nodes[needed].Ref))
}

func (w *walker) stepsOf(levels [][]arrival, count int) []graph.Step {
	steps := slices.Grow([]graph.Step(nil), count)
	for i, level := range levels {
		measured := len(steps) < w.query.Measured
		for _, reached := range level {
			step, edge := w.nodes[reached.node].Step(), w.edges[reached.edge]
			step.Depth, step.Via = i+1, w.nodes[reached.via].Ref
			step.Relation, step.Evidence, step.Queued = edge.Relation(), edge.Evidence, edge.Queued
			if measured {
				step.Traffic = w.trafficOf(reached)
			}
			steps = append(steps, step)
		}
	}
	return steps
}

func (w *walker) trafficOf(reached arrival) *graph.Traffic {
	client, server, forwards := reached.node, reached.via, w.query.Direction == graph.Dependencies
	if forwards {
		client, server = server, client
	}
	if call, exists := w.edgeBetween(client, graph.Calls, server); exists && w.admits(call, forwards) {
		if traffic := w.graph.Edge(w.edges[call]).Traffic(); traffic != (graph.Traffic{}) {
			return &traffic
		}
	}
	return nil
}
