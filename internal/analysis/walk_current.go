package analysis

import (
	"context"
	"reflect"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// stepsPerCheck is how many steps of a walk cost as much as checking it at one entity.
const stepsPerCheck = 100

// isWalkCurrent reports whether a walk is still right after some commits. A walk of much of the graph takes
// longer than the gap between two pushes and meets most of them, so it is checked where they touched it.
func isWalkCurrent(ctx context.Context, store graph.Reader, query graph.WalkQuery, walk graph.Walk, t touched) bool {
	bearsOn := t.links
	if query.SkipSoft || query.SkipEvents {
		bearsOn = t.changes
	}
	toCheck := sets.Filter(slices.Concat(query.From, query.Until), t.changes)
	for i := range walk.Steps {
		// A step is read from the entity that leads to it.
		if step := &walk.Steps[i]; bearsOn(step.Ref) {
			toCheck = append(toCheck, step.Ref, step.Via)
		}
	}
	if toCheck = sets.NonZero(toCheck); len(toCheck) == 0 && !slices.ContainsFunc(walk.Steps, isHalfRead) {
		return true
	}
	if len(toCheck)*stepsPerCheck > len(walk.Steps) || isCut(walk) || len(query.Until) > 0 ||
		slices.ContainsFunc(walk.Steps, isHalfRead) {
		return false
	}
	steps := make(map[graph.Ref]*graph.Step, len(walk.Steps))
	for _, start := range query.From {
		steps[start] = &graph.Step{Ref: start}
	}
	for i := range walk.Steps {
		steps[walk.Steps[i].Ref] = &walk.Steps[i]
	}
	return sets.All(toCheck, func(ref graph.Ref) bool { return isCurrentAt(ctx, store, query, walk, steps, ref) })
}

func isHalfRead(step graph.Step) bool {
	return step.Ref == "" || step.Via == ""
}

// isCurrentAt reports whether an entity leads to exactly the steps that the walk took from it,
// and to others by no better way.
func isCurrentAt(
	ctx context.Context, store graph.Reader, query graph.WalkQuery, walk graph.Walk,
	steps map[graph.Ref]*graph.Step, from graph.Ref,
) bool {
	depth, nearer, taken := steps[from].Depth+1, 0, 0
	for i := range walk.Steps {
		if walk.Steps[i].Depth < depth {
			nearer++
		} else if walk.Steps[i].Via == from {
			taken++
		}
	}
	query.From, query.Depth, query.Measured = []graph.Ref{from}, 1, max(query.Measured-nearer, 0)
	next, err := store.Walk(ctx, query)
	for _, step := range next.Steps {
		step.Depth = depth
		switch known := steps[step.Ref]; {
		case known == nil:
			return false
		case known.Depth < depth, known.Depth == depth && known.Via < from:
		case reflect.DeepEqual(*known, step):
			taken--
		default:
			return false
		}
	}
	return err == nil && !next.OverBudget && taken == 0
}
