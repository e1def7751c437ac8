package analysis

import (
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file says which entities of a blast radius are worth a page.

// PagePolicy says what pages its owner when it is down.
type PagePolicy struct {
	// Tier is the least critical one that pages.
	Tier int
	// Untiered says which entities without a tier page: one of UntieredChoices.
	Untiered string
	// Never holds the types and lifecycles that page only if they are seen serving production traffic.
	Never []string
}

// The values of PagePolicy.Untiered.
const (
	pageDirect = "direct"
	pageAll    = "all"
	pageNone   = "none"
)

// UntieredChoices lists the values of PagePolicy.Untiered.
func UntieredChoices() []string {
	return []string{pageDirect, pageAll, pageNone}
}

// DefaultPagePolicy pages for what is critical and in production.
func DefaultPagePolicy() PagePolicy {
	return PagePolicy{Tier: 1, Untiered: pageDirect, Never: []string{
		"library", "documentation", "docs", "experimental", "deprecated", "development", "retired",
	}}
}

// exemption returns the type or lifecycle that keeps an entity from paging, or "".
func (p PagePolicy) exemption(step *graph.Step) string {
	for _, word := range p.Never {
		if strings.EqualFold(word, step.Type) || strings.EqualFold(word, step.Lifecycle) {
			return word
		}
	}
	return ""
}

func (p PagePolicy) isLive(step *graph.Step) bool {
	return p.exemption(step) == "" && !step.Ref.IsInterface()
}

const hasNoTier = "has no tier"

// whyNotCritical says why an entity that is down pages no one, whatever its type and lifecycle, or returns "".
func (q *Query) whyNotCritical(step *graph.Step, isDirect bool) string {
	switch {
	case q.asksBeforeProduction:
		return "not in production"
	case step.Tier != nil && *step.Tier > q.Paging.Tier:
		return "of tier " + strconv.Itoa(*step.Tier)
	case step.Tier != nil, q.Paging.Untiered == pageAll, q.Paging.Untiered == pageDirect && isDirect:
		return ""
	default:
		return hasNoTier
	}
}

// passesOn reports whether what needs the entity is as near to a failure as the entity itself.
func passesOn(step *graph.Step) bool {
	return step.Ref.IsInterface() || step.IsLibrary() || step.Ref.Is(graph.KindResource) && step.Owner == ""
}

// judged is an entity of a blast radius, with whether it pages its owner and, if it failed or is down, why not.
type judged struct {
	*graph.Step
	impact Severity
	pages  bool
	whyNot string
}

// judge returns the starts, which are ungraded, and then the steps of the walk.
func (q *Query) judge(start Scope, walk graph.Walk, graded Grades) []judged {
	starts, isDirect := start.steps(), directDependents(start, walk, graded)
	all := make([]judged, 0, len(starts)+len(walk.Steps))
	for i := range starts {
		all = append(all, judged{Step: &starts[i], pages: true})
	}
	var untiered, critical []graph.Ref
	breaksProduction := false
	for i := range walk.Steps {
		each := judged{Step: &walk.Steps[i], impact: graded[i].Impact}
		if each.impact == down {
			breaksProduction = breaksProduction || q.Paging.isLive(each.Step)
			each.whyNot = q.whyNotCritical(each.Step, each.Tier == nil && isDirect(i))
			each.pages = each.whyNot == ""
		}
		if each.whyNot == hasNoTier && each.Owner != "" && q.Paging.isLive(each.Step) {
			untiered = append(untiered, each.Ref)
		}
		all = append(all, each)
	}

	var exempt []*judged
	for i := range all {
		if all[i].pages && q.Paging.exemption(all[i].Step) != "" {
			exempt = append(exempt, &all[i])
		}
	}
	serving := q.servingAmong(sets.Map(exempt, func(each *judged) *graph.Step { return each.Step }))
	for _, each := range exempt {
		// Only the owner of what failed can fix it.
		if serving[each.Ref] || each.Depth == 0 && breaksProduction {
			continue
		}
		word := q.Paging.exemption(each.Step)
		each.pages, each.whyNot = false, "marked "+word
		if each.Tier != nil && *each.Tier <= q.Paging.Tier && word == each.Lifecycle {
			critical = append(critical, each.Ref)
		}
	}
	q.GapIfAny("Critical by tier, but not in production by lifecycle and not seen serving, so paging no one: %s.",
		words.Some(critical))
	if len(untiered) > 0 {
		q.Gapf("Down and of no known tier, so paging no one: %s.", words.Some(untiered))
		q.NoteIfNoTiers()
	}
	return all
}

// directDependents returns a test of whether the step at a position has nothing between it
// and a start but APIs, messages, libraries and resources that no one owns.
func directDependents(start Scope, walk graph.Walk, graded Grades) func(int) bool {
	isStart, passesOnFrom := sets.Of(start.Refs()), map[graph.Ref]graph.Ref{}
	for i := range walk.Steps {
		if graded[i].Impact == down && passesOn(&walk.Steps[i]) {
			passesOnFrom[walk.Steps[i].Ref] = graded[i].Via
		}
	}
	return func(i int) bool {
		via := graded[i].Via
		for hops := 0; hops <= graph.MaxDepth && passesOnFrom[via] != ""; hops++ {
			via = passesOnFrom[via]
		}
		return isStart[via] && !walk.Steps[i].Ref.IsInterface()
	}
}

// servingAmong finds the entities that telemetry shows being called, outside the environments before production.
// A caller that matches no entity counts.
func (q *Query) servingAmong(steps []*graph.Step) map[graph.Ref]bool {
	serving := map[graph.Ref]bool{}
	var traced []graph.Ref
	for _, step := range steps {
		if serving[step.Ref] = step.HasUnknownCallers; step.Traced && !step.HasUnknownCallers {
			traced = append(traced, step.Ref)
		}
	}
	query := Into(traced, graph.Calls)
	query.Measured = true
	for _, call := range q.EveryEdge(query) {
		inProduction := len(call.Environments) == 0 || !sets.All(call.Environments, graph.IsPreProduction)
		if inProduction && call.From != call.To && (call.Requests == nil || *call.Requests > 0) {
			serving[call.To] = true
		}
	}
	return serving
}
