package neo4j

import (
	"context"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// Walk implements graph.Reader. Neo4j finds the levels. They are ordered here,
// where sorting costs a fraction of what it does in Cypher.
func (s *Store) Walk(ctx context.Context, query graph.WalkQuery) (graph.Walk, error) {
	if query.Direction == graph.Matches {
		return s.matches(ctx, query)
	}
	forwards, backwards := shape.Crossings(query)
	row, err := s.Read(ctx, "walk_"+string(query.Direction), cypher.Parameters{
		"refs": shape.Distinct(query.From), "until": shape.Distinct(query.Until),
		"depth": query.Depth, "budget": query.Budget, "measured": query.Measured,
		"forwards": forwards, "backwards": backwards, "environments": shape.ListOrNil(query.Environments),
		"skipSoft": query.SkipSoft, "skipEvents": query.SkipEvents, "softForAll": shape.Distinct(query.SoftForAll),
	})
	if err != nil {
		return graph.Walk{}, err
	}
	levels, cut, further := shape.List(row[1]), row[2] == true, row[3] == true
	atDepth := len(levels) == query.Depth
	walk := graph.Walk{OverBudget: cut || further && !atDepth, OverDepth: further && atDepth}

	total := 0
	for _, columns := range levels {
		total += len(shape.List(shape.List(columns)[0]))
	}
	walk.Steps = slices.Grow(walk.Steps, total)
	var before level
	for start := range shape.Rows(row[0]) {
		before = append(before, reached{id: shape.Number(start[0]), step: shape.Text(start[1])})
	}
	positions := before.order()
	for i, columns := range levels {
		var current level
		current, positions = levelOf(shape.List(columns), positions)
		for _, entity := range current {
			step := shape.DecodeStep(entity.step)
			link, err := shape.DecodeCode(entity.way % shape.EdgeCodes)
			if err != nil {
				return graph.Walk{}, err
			}
			step.Relation, step.Evidence, step.Queued = link.Relation, link.Evidence, link.Queued
			step.Depth, step.Via, step.Traffic = i+1, before[entity.way/shape.EdgeCodes].ref(), entity.traffic
			walk.Steps = append(walk.Steps, step)
		}
		before = current
	}
	return walk, nil
}

// reached is an entity on a level of a walk.
type reached struct {
	id   int
	step string
	// way is shape.EdgeCodes times a position on the level before, plus an edge's code,
	// so the least way is by the least reference and then the first relation.
	way     int
	traffic *graph.Traffic
}

func (r reached) ref() graph.Ref {
	ref, _, _ := strings.Cut(r.step, " ")
	return graph.Ref(ref)
}

type level []reached

// order sorts the level by reference, and returns the position of each id.
func (l level) order() map[int]int {
	slices.SortFunc(l, func(a, b reached) int { return strings.Compare(a.step, b.step) })
	positions := make(map[int]int, len(l))
	for position, entity := range l {
		positions[entity.id] = position
	}
	return positions
}

// levelOf reads [ids, steps, ends, ways, counts], given the positions on the level before.
func levelOf(columns []any, before map[int]int) (level, map[int]int) {
	ids, steps, ways := shape.List(columns[0]), shape.List(columns[1]), shape.List(columns[3])
	current := make(level, len(ids))
	for i, id := range ids {
		current[i] = reached{id: shape.Number(id), step: shape.Text(steps[i])}
	}
	positions := current.order()
	for i, end := range shape.List(columns[2]) {
		entity := &current[positions[shape.Number(end)]]
		way := before[shape.Number(ways[i])/shape.EdgeCodes]*shape.EdgeCodes + shape.Number(ways[i])%shape.EdgeCodes
		if entity.way == 0 || way < entity.way {
			entity.way = way
		}
	}
	for call := range shape.Rows(columns[4]) {
		entity := &current[positions[shape.Number(call[0])]]
		if entity.way/shape.EdgeCodes == before[shape.Number(call[1])/shape.EdgeCodes] {
			entity.traffic = shape.DecodeTraffic(call[2])
		}
	}
	return current, positions
}

// matches answers a walk in the direction graph.Matches.
func (s *Store) matches(ctx context.Context, query graph.WalkQuery) (walk graph.Walk, err error) {
	lucene, err := shape.WhereQuery(query.Where)
	if err != nil {
		return walk, err
	}
	row, err := s.Read(ctx, "matches", cypher.Parameters{"lucene": lucene, "limit": query.Budget + 1})
	if err != nil {
		return walk, err
	}
	packed := shape.Texts[string](row[0])
	slices.Sort(packed)
	walk.OverBudget = len(packed) > query.Budget
	for _, text := range sets.First(packed, query.Budget) {
		walk.Steps = append(walk.Steps, shape.DecodeStep(text))
	}
	return walk, nil
}
