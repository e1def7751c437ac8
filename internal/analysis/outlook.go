package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file precomputes what holds of an entity in any failure, so that a map's page has only to walk.

// Outlook is what the rules make of an entity in any blast radius.
type Outlook struct {
	// These say why it pages no one if it fails, is down next to the failure, or is down further out.
	// Empty means it pages.
	IfFailed  string `json:"ifFailed,omitempty"`
	IfDirect  string `json:"ifDirect,omitempty"`
	IfFurther string `json:"ifFurther,omitempty"`
	// Live is true if production breaks when it is down, and PassesOn if its dependents are as direct as it is.
	Live     bool `json:"live,omitempty"`
	PassesOn bool `json:"passesOn,omitempty"`
	// Reviewed is true if its hard needs are not just assumed to be.
	Reviewed bool `json:"reviewed,omitempty"`
	// Reached is the team at the end of its escalation, unless that is an owner with members.
	Reached graph.Ref `json:"reached,omitempty"`
	// LooseNeeds and LooseDependents may hide a neighbour.
	LooseNeeds      []Doubt `json:"looseNeeds,omitempty"`
	LooseDependents []Doubt `json:"looseDependents,omitempty"`
}

// Doubt is a loose end, with what tells whether it concerns a walk.
type Doubt struct {
	graph.LooseEnd
	// Key is the same for one doubt, on whichever entity it lies.
	Key string `json:"key"`
	// LeadsTo, unless empty, is all that it may lead to. IsTwin is LooseEnd.Twin.
	LeadsTo []graph.Ref `json:"leadsTo,omitempty"`
	IsTwin  bool        `json:"twin,omitempty"`
}

// OpenEnds is the loose ends that may mean any entity of a sort. Those of a host concern only what failed.
type OpenEnds struct {
	Sort   graph.Sort  `json:"sort"`
	IsHost bool        `json:"host,omitempty"`
	Fits   []graph.Ref `json:"fits"`
	Ends   []Doubt     `json:"ends"`
}

func doubtsOf(ends []graph.LooseEnd, direction graph.Direction) (doubts []Doubt) {
	for _, end := range ends {
		end.Origin = graph.Origin{}
		doubts = append(doubts, Doubt{end, fmt.Sprint(keyOf(end)), leadsTo(end, direction), end.Twin})
	}
	return doubts
}

// OutlooksOf takes all entities of a graph, and returns an outlook for each.
func (q *Query) OutlooksOf(entities []graph.Entity) []Outlook {
	steps, staffed := make([]graph.Step, len(entities)), map[graph.Ref]bool{}
	var exempt []*graph.Step
	for i, entity := range entities {
		steps[i], staffed[entity.Ref] = StepOf(entity), entity.Defined && entity.HasMembers
		if q.Paging.exemption(&steps[i]) != "" {
			exempt = append(exempt, &steps[i])
		}
	}
	serving, unmatched := q.servingAmong(exempt), q.unmatchedMarksOf(entities)
	routes := q.RoutesFor(sets.Filter(steps, func(step graph.Step) bool { return !staffed[step.Owner] })...)
	outlooks := make([]Outlook, len(entities))
	for i, entity := range entities {
		step, marked := &steps[i], ""
		if word := q.Paging.exemption(step); word != "" && !serving[step.Ref] {
			marked = "marked " + word
		}
		outlooks[i] = Outlook{
			IfFailed:  marked,
			IfDirect:  cmp.Or(q.whyNotCritical(step, !step.Ref.IsInterface()), marked),
			IfFurther: cmp.Or(q.whyNotCritical(step, false), marked),
			Live:      q.Paging.isLive(step), PassesOn: passesOn(step),
			Reviewed:        isReviewed(step.Ref, step.MarksSoft, unmatched),
			Reached:         routes[step.Ref].Reached(),
			LooseNeeds:      doubtsOf(q.looseEndsOf(entity, graph.Dependencies, visited{}), graph.Dependencies),
			LooseDependents: doubtsOf(q.looseEndsOf(entity, graph.Dependents, visited{}), graph.Dependents),
		}
	}
	return outlooks
}

// OpenEndsAmong takes all entities of a graph.
func (q *Query) OpenEndsAmong(entities []graph.Entity) (all []OpenEnds) {
	for _, sort := range slices.Sorted(maps.Keys(q.Status.Counts.Open)) {
		open := OpenEnds{Sort: sort, IsHost: sort.IsHost()}
		for _, entity := range entities {
			if step := StepOf(entity); step.CouldBe(sort) {
				open.Fits = append(open.Fits, entity.Ref)
			}
			for _, end := range entity.LooseEnds(graph.Dependencies) {
				if end.Open == sort && q.follows(end) {
					open.Ends = append(open.Ends, doubtsOf([]graph.LooseEnd{end}, graph.Dependents)...)
				}
			}
		}
		if len(open.Fits) > 0 && len(open.Ends) > 0 {
			all = append(all, open)
		}
	}
	return all
}

// WeakLinks returns, for each step that is only degraded or delayed, the link of its
// chain that spares it: a soft one, or one that nothing waits for.
func WeakLinks(start Scope, walk graph.Walk, graded Grades) map[graph.Ref]graph.Pair {
	grades, links := make(map[graph.Ref]Grade, len(graded)), map[graph.Ref]graph.Pair{}
	for _, ref := range start.Refs() {
		grades[ref] = Grade{Impact: down}
	}
	for i, step := range walk.Steps {
		grades[step.Ref] = graded[i]
	}
	for ref, own := range grades {
		at := ref
		for hops := 0; own.Impact != down && hops <= 2*graph.MaxDepth; hops++ {
			via := grades[at].Via
			if grades[via].Impact == own.Impact {
				at = via
				continue
			}
			// A chain can leave a walk that was cut short.
			if grades[via].Impact != ungraded {
				links[ref] = graph.Pair{From: at, To: via}
			}
			break
		}
	}
	return links
}
