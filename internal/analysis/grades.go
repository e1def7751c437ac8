package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// Severity says how badly a failure hits what it reaches. Less is worse.
type Severity uint8

const (
	ungraded Severity = iota
	// down is at the end of a wholly hard chain.
	down
	// degraded is at the end of no hard chain, but of one without an event.
	degraded
	// delayed is reached only through events or queues.
	delayed
)

func (i Severity) String() string {
	return [...]string{"", "down", "degraded", "delayed"}[i]
}

// Grade is an impact, with the last link of a chain that gives it.
type Grade struct {
	Impact Severity
	// Assumed is true when a link of that chain is hard only as no one says otherwise.
	Assumed bool
	Via     graph.Ref
}

// Grades holds the grade of each step of a walk, in the walk's order.
type Grades []Grade

// GradesOf grades the steps of WalkFrom. The walk's own chains settle most; a
// narrower walk follows only where one may hold a soft or an asynchronous link.
func (q *Query) GradesOf(start Scope, direction graph.Direction, walk graph.Walk) (Grades, error) {
	starts := start.steps()
	async := carriersAmong(starts, walk.Steps)
	lenient := q.lenientAmong(starts, walk.Steps)
	all := gradeChains(starts, walk.Steps, direction, nil, func(step graph.Step, marks bool) bool {
		return marks || async.leadTo(step) || lenient[step.Ref] || lenient[step.Via]
	})
	marked := slices.ContainsFunc(walk.Steps, marksSoft) || slices.ContainsFunc(starts, marksSoft) ||
		len(lenient) > 0 || walk.OverDepth
	err := q.noteUnknownSoft()
	// A longer chain can be harder than the shortest, so the depth asked for does not apply.
	narrower := graph.WalkQuery{
		From: start.Refs(), Direction: direction, Evidence: q.Evidence, SkipEvents: true, Depth: graph.MaxDepth,
		Budget: max(q.Budget-len(start.Parts), 0),
	}
	regrade := func(found func([]graph.Step) Grades) {
		if err != nil || !slices.ContainsFunc(all, func(g Grade) bool { return g.Impact == ungraded }) {
			return
		}
		var narrow graph.Walk
		narrow, err = q.Reader.Walk(q.Ctx, narrower)
		if left := all.adopt(walk.Steps, narrow.Steps, found(narrow.Steps)); left > 0 && (narrow.OverBudget || narrow.OverDepth) {
			q.Incompletef("The search for harder chains stopped at its limit, so what is graded degraded or delayed " +
				"may be worse off.")
		}
	}
	narrower.SkipSoft = true
	regrade(func(steps []graph.Step) Grades {
		var stray UnmatchedMarks
		if err == nil {
			stray, err = q.unmatchedMarksAmong(dependentsOf(starts, steps, direction))
		}
		q.NoteUnmatchedMarks(stray)
		return gradeChains(starts, steps, direction, stray, func(graph.Step, bool) bool { return false })
	})
	if narrower.SkipSoft = false; !slices.ContainsFunc(walk.Steps, async.leadTo) {
		all.fill(walk.Steps, degraded)
	} else if marked {
		regrade(func(steps []graph.Step) Grades { return make(Grades, len(steps)).fill(steps, degraded) })
	}
	return all.fill(walk.Steps, delayed), err
}

// dependentsOf returns the steps and starts at the needing end of a link of the walk.
func dependentsOf(starts, steps []graph.Step, direction graph.Direction) []graph.Step {
	if direction == graph.Dependents {
		return steps
	}
	leadsOn := map[graph.Ref]bool{}
	for _, step := range steps {
		leadsOn[step.Via] = true
	}
	return slices.DeleteFunc(slices.Concat(starts, steps), func(step graph.Step) bool { return !leadsOn[step.Ref] })
}

// lenientAmong returns the entities at which a link may be soft without a mark.
func (q *Query) lenientAmong(lists ...[]graph.Step) map[graph.Ref]bool {
	found := map[graph.Ref]bool{}
	for _, steps := range lists {
		for i := range steps {
			if steps[i].SoftForAll || steps[i].Exports || slices.Contains(q.soft, steps[i].Ref) {
				found[steps[i].Ref] = true
			}
		}
	}
	return found
}

// carriers holds the APIs and the queues whose consumers wait for no answer.
type carriers struct {
	apis, channels map[graph.Ref]bool
}

func carriersAmong(lists ...[]graph.Step) carriers {
	found := carriers{map[graph.Ref]bool{}, map[graph.Ref]bool{}}
	for _, steps := range lists {
		for i := range steps {
			if step := &steps[i]; step.IsAsyncAPI {
				found.apis[step.Ref] = true
			} else if graph.IsChannel(step.Ref, step.Type) {
				found.channels[step.Ref] = true
			}
		}
	}
	return found
}

// leadTo reports whether the link by which a walk reached the step may be asynchronous.
func (c carriers) leadTo(step graph.Step) bool {
	return step.Queued || step.Relation == graph.DependsOn && (c.channels[step.Ref] || c.channels[step.Via]) ||
		step.Relation.Asynchronous(step.Ref, c.apis[step.Ref]) || step.Relation.Asynchronous(step.Via, c.apis[step.Via])
}

func marksSoft(step graph.Step) bool {
	return step.MarksSoft
}

// gradeChains grades as down the steps whose own chains are surely hard. inDoubt
// judges the link to a step, given whether its dependent has soft marks.
func gradeChains(
	starts, steps []graph.Step, direction graph.Direction, stray UnmatchedMarks, inDoubt func(step graph.Step, marks bool) bool,
) Grades {
	all := make(Grades, len(steps))
	type link struct{ isDown, assumed, marks bool }
	before, level := map[graph.Ref]link{}, map[graph.Ref]link{}
	for _, step := range starts {
		level[step.Ref] = link{isDown: true, marks: step.MarksSoft}
	}
	for i, step := range steps {
		if i == 0 || step.Depth != steps[i-1].Depth {
			before, level = level, before
			clear(level)
		}
		via, dependent, marks := before[step.Via], step.Ref, step.MarksSoft
		if direction == graph.Dependencies {
			dependent, marks = step.Via, via.marks
		}
		if !via.isDown || inDoubt(step, marks) {
			continue
		}
		all[i] = Grade{Impact: down, Assumed: via.assumed || !isReviewed(dependent, marks, stray), Via: step.Via}
		level[step.Ref] = link{true, all[i].Assumed, step.MarksSoft}
	}
	return all
}

// isReviewed reports whether an entity has said which of its needs are hard. An API or
// a message cannot do without those who serve it, so it has nothing to declare.
func isReviewed(dependent graph.Ref, marks bool, stray UnmatchedMarks) bool {
	return dependent.IsInterface() || marks && stray[dependent] == nil
}

// adopt gives the ungraded steps their grades in another walk, and counts those that have none there.
func (g Grades) adopt(steps, others []graph.Step, theirs Grades) (left int) {
	byRef := make(map[graph.Ref]Grade, len(others))
	for i, other := range others {
		byRef[other.Ref] = theirs[i]
	}
	for i, step := range steps {
		if g[i].Impact == ungraded {
			if g[i] = byRef[step.Ref]; g[i].Impact == ungraded {
				left++
			}
		}
	}
	return left
}

func (g Grades) fill(steps []graph.Step, rest Severity) Grades {
	for i, step := range steps {
		if g[i].Impact == ungraded {
			g[i] = Grade{Impact: rest, Via: step.Via}
		}
	}
	return g
}

// ImpactCounts counts entities by impact.
type ImpactCounts struct {
	Down     int `json:"down"`
	Degraded int `json:"degraded"`
	Delayed  int `json:"delayed"`
}

// Add counts one entity.
func (n *ImpactCounts) Add(i Severity) {
	*[...]*int{down: &n.Down, degraded: &n.Degraded, delayed: &n.Delayed}[i]++
}
