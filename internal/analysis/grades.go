package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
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
func (q *Query) GradesOf(start Scope, direction graph.Direction, walk graph.Walk) Grades {
	starts := start.steps()
	async, softEnds := asyncEndsAmong(starts, walk.Steps), q.softEndsAmong(starts, walk.Steps)
	mayBeSoft := slices.ContainsFunc(walk.Steps, marksSoft) || slices.ContainsFunc(starts, marksSoft) ||
		len(softEnds) > 0 || walk.OverDepth
	if !mayBeSoft && !walk.OverBudget && q.noneConsumes(async.channelUsers(walk, direction), len(walk.Steps)) {
		clear(async.channels)
	}
	all := gradeChains(starts, walk.Steps, direction, nil, func(step graph.Step, marks bool) bool {
		return marks || async.leadTo(step) || softEnds[step.Ref] || softEnds[step.Via]
	})
	q.noteUnknownSoft()

	// A longer chain can be harder than the shortest, so the depth asked for does not apply.
	narrower := q.WalkQuery(start, direction)
	narrower.SkipEvents, narrower.Depth = true, graph.MaxDepth
	regrade := func(skipSoft bool, grade func([]graph.Step) Grades) {
		if !slices.ContainsFunc(all, func(g Grade) bool { return g.Impact == ungraded }) {
			return
		}
		narrower.SkipSoft = skipSoft
		narrow := q.Walk(narrower)
		if left := all.adopt(walk.Steps, narrow.Steps, grade(narrow.Steps)); left > 0 && isCut(narrow) {
			q.Incompletef("The search for harder chains stopped at its limit, so what is graded degraded or delayed " +
				"may be worse off.")
		}
	}
	regrade(true, func(steps []graph.Step) Grades {
		marking := RefsOfSteps(sets.Filter(dependentsOf(starts, steps, direction), marksSoft))
		unmatched := q.NoteUnmatchedMarks(q.EntitiesInOrder(marking)...)
		return gradeChains(starts, steps, direction, unmatched, func(graph.Step, bool) bool { return false })
	})
	if !slices.ContainsFunc(walk.Steps, async.leadTo) {
		all.fill(walk.Steps, degraded)
	} else if mayBeSoft {
		regrade(false, func(steps []graph.Step) Grades { return make(Grades, len(steps)).fill(steps, degraded) })
	}
	return all.fill(walk.Steps, delayed)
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

// softEndsAmong returns the entities at which a link may be soft without a mark.
func (q *Query) softEndsAmong(lists ...[]graph.Step) map[graph.Ref]bool {
	found := map[graph.Ref]bool{}
	for _, steps := range lists {
		for i := range steps {
			if steps[i].SoftForAll || steps[i].Exports || slices.Contains(q.Soft, steps[i].Ref) {
				found[steps[i].Ref] = true
			}
		}
	}
	return found
}

// asyncEnds holds the APIs, and the queues and topics, whose consumers wait for no answer.
type asyncEnds struct {
	apis, channels map[graph.Ref]bool
}

func asyncEndsAmong(lists ...[]graph.Step) asyncEnds {
	found := asyncEnds{map[graph.Ref]bool{}, map[graph.Ref]bool{}}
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
func (e asyncEnds) leadTo(step graph.Step) bool {
	return step.Queued || step.Relation == graph.DependsOn && (e.channels[step.Ref] || e.channels[step.Via]) ||
		step.Relation.Asynchronous(step.Ref, e.apis[step.Ref]) ||
		step.Relation.Asynchronous(step.Via, e.apis[step.Via])
}

// channelUsers returns the entities that depend on a queue or a topic by a link of the walk.
func (e asyncEnds) channelUsers(walk graph.Walk, direction graph.Direction) (users []graph.Ref) {
	for i := range walk.Steps {
		user, used := walk.Steps[i].Ref, walk.Steps[i].Via
		if direction == graph.Dependencies {
			user, used = used, user
		}
		if walk.Steps[i].Relation == graph.DependsOn && e.channels[used] {
			users = append(users, user)
		}
	}
	return users
}

// noneConsumes reports whether the users of channels surely fail with them, as producers do.
// Reading them saves a second walk.
func (q *Query) noneConsumes(users []graph.Ref, steps int) bool {
	return mayBeAllProducers(users, steps) && sets.All(q.EntitiesInOrder(users), func(user graph.Entity) bool {
		return !user.IsConsumer() && (user.Others == nil || len(user.ReadsFrom) == 0)
	})
}

// mayBeAllProducers reports whether the users are worth reading: none is named as a
// consumer, and reading them whole costs less than a walk of so many steps.
func mayBeAllProducers(users []graph.Ref, steps int) bool {
	isConsumer := func(ref graph.Ref) bool { return (&graph.Entity{Ref: ref}).IsConsumer() }
	return len(users) <= max(10, steps/4) && !slices.ContainsFunc(users, isConsumer)
}

// usersToPrefetch returns the entities that GradesOf is likely to read.
func usersToPrefetch(start Scope, walk graph.Walk, direction graph.Direction) []graph.Ref {
	users := asyncEndsAmong(start.steps(), walk.Steps).channelUsers(walk, direction)
	if mayBeAllProducers(users, len(walk.Steps)) {
		return users
	}
	return nil
}

func marksSoft(step graph.Step) bool {
	return step.MarksSoft
}

// gradeChains grades as down the steps whose own chains are surely hard. inDoubt
// judges the link to a step, given whether its dependent has soft marks.
func gradeChains(
	starts, steps []graph.Step, direction graph.Direction, unmatched unmatchedMarks,
	inDoubt func(step graph.Step, marks bool) bool,
) Grades {
	all := make(Grades, len(steps))
	type link struct{ isDown, assumed, marks bool }
	links := make(map[graph.Ref]link, len(starts)+len(steps))
	for _, step := range starts {
		links[step.Ref] = link{isDown: true, marks: step.MarksSoft}
	}
	for i, step := range steps {
		via, dependent, marks := links[step.Via], step.Ref, step.MarksSoft
		if direction == graph.Dependencies {
			dependent, marks = step.Via, via.marks
		}
		if !via.isDown || inDoubt(step, marks) {
			continue
		}
		all[i] = Grade{Impact: down, Assumed: via.assumed || !isReviewed(dependent, marks, unmatched), Via: step.Via}
		links[step.Ref] = link{true, all[i].Assumed, step.MarksSoft}
	}
	return all
}

// isReviewed reports whether an entity has said which of its needs are hard. An API or
// a message cannot do without those who serve it, so it has nothing to declare.
func isReviewed(dependent graph.Ref, marks bool, unmatched unmatchedMarks) bool {
	return dependent.IsInterface() || marks && unmatched[dependent] == nil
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
