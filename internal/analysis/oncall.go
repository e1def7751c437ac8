package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file says what each team of a blast radius should do.

// mostSystemsTried bounds the systems through which one team's page is escalated.
const mostSystemsTried = 10

// teamImpact is why a team is concerned.
type teamImpact struct {
	ImpactCounts
	// failed is its first entity among the starts, or the first that pages. worst is its most
	// critical one with the worst impact, among those that page if any does.
	failed, worst judged
	// inSystems holds an entity that is down and pages for each system, as each is another way to escalate.
	inSystems []*graph.Step
}

// Paging says what each team of a blast radius should do.
type Paging map[graph.Ref]*teamImpact

// PagingOf applies the policy to a blast radius.
func (q *Query) PagingOf(start Scope, walk graph.Walk, graded Grades) Paging {
	p := make(Paging, len(walk.Steps)/4)
	for _, each := range q.judge(start, walk, graded) {
		t := p[each.Owner]
		if t == nil {
			t = &teamImpact{}
			p[each.Owner] = t
		}
		t.add(each)
	}
	delete(p, "")
	return p
}

func (t *teamImpact) add(each judged) {
	if each.impact == ungraded {
		if t.failed.Step == nil || each.pages && !t.failed.pages {
			t.failed = each
		}
		return
	}
	t.Add(each.impact)
	if t.worst.Step == nil || cmp.Or(trueFirst(each.pages, t.worst.pages), cmp.Compare(each.impact, t.worst.impact),
		CompareTiers(each.Tier, t.worst.Tier)) < 0 {
		t.worst = each
	}
	if each.pages && each.System != "" && len(t.inSystems) < mostSystemsTried &&
		!slices.ContainsFunc(t.inSystems, func(other *graph.Step) bool { return other.System == each.System }) {
		t.inSystems = append(t.inSystems, each.Step)
	}
}

// cause returns the entity for which a team is paged, or nil.
func (p Paging) cause(team graph.Ref) *graph.Step {
	switch t := p[team]; {
	case t != nil && t.failed.pages:
		return t.failed.Step
	case t != nil && t.worst.pages:
		return t.worst.Step
	default:
		return nil
	}
}

// PutFirst moves the teams to page to the front, those that own what failed first, and returns them.
func (p Paging) PutFirst(sums Summary) (paged []graph.Ref) {
	for _, team := range sums.Teams {
		team.cause = p.cause(team.Ref)
	}
	ownsFailed := func(t *team) bool { return t.cause != nil && p[t.Ref].failed.pages }
	slices.SortStableFunc(sums.Teams, func(a, b *team) int {
		return cmp.Or(trueFirst(a.cause != nil, b.cause != nil), trueFirst(ownsFailed(a), ownsFailed(b)))
	})
	for _, team := range sums.Teams {
		if team.cause != nil {
			paged = append(paged, team.Ref)
		}
	}
	return paged
}

func (t *teamImpact) actionAndReason() (action, reason string) {
	isDown := func() string {
		if t.Down == 1 {
			return fmt.Sprintf("%s is down", t.worst.Ref)
		}
		return fmt.Sprintf("%s and %d more are down", t.worst.Ref, t.Down-1)
	}
	switch {
	case t.failed.pages:
		return "page", fmt.Sprintf("owns %s, which failed", t.failed.Ref)
	case t.worst.pages:
		return "page", isDown()
	case t.failed.Step != nil:
		return "inform", fmt.Sprintf("owns %s, which failed (%s)", t.failed.Ref, t.failed.whyNot)
	case t.Down > 0:
		return "inform", fmt.Sprintf("%s (%s)", isDown(), t.worst.whyNot)
	case t.Degraded+t.Delayed == 1:
		return "inform", fmt.Sprintf("%s is only %s", t.worst.Ref, t.worst.impact)
	}
	var counts []string
	if t.Degraded > 0 {
		counts = append(counts, fmt.Sprint(t.Degraded, " degraded"))
	}
	if t.Delayed > 0 {
		counts = append(counts, fmt.Sprint(t.Delayed, " delayed"))
	}
	return "inform", strings.Join(counts, ", ") + ", none down"
}

// AssignActions gives the listed teams their actions and, where a page would reach no one, the
// team to turn to. It returns the route tried for the start.
func (q *Query) AssignActions(start Scope, paging Paging, rows []TeamRow, details map[graph.Ref]graph.Entity) Route {
	var doubtful []graph.Step
	subjects := map[graph.Ref][]graph.Ref{}
	for i, row := range rows {
		rows[i].Action, rows[i].Reason = paging[row.Ref].actionAndReason()
		team, cause := details[row.Ref], paging.cause(row.Ref)
		if cause != nil && (!team.Defined || len(row.PagerDuty) == 0 && !row.HasPagerKey && !team.HasMembers) {
			for _, subject := range append([]*graph.Step{cause}, paging[row.Ref].inSystems...) {
				subjects[row.Ref], doubtful = append(subjects[row.Ref], subject.Ref), append(doubtful, *subject)
			}
		}
	}
	routes := q.RoutesFor(doubtful...)
	var unreachable []graph.Ref
	for i, row := range rows {
		var reached graph.Ref
		for _, subject := range subjects[row.Ref] {
			reached = cmp.Or(reached, routes[subject].Reached())
		}
		if reached != row.Ref {
			rows[i].EscalateTo = reached
		}
		if len(subjects[row.Ref]) > 0 && reached == "" {
			unreachable = append(unreachable, row.Ref)
		}
	}
	q.GapIfAny("No member is known to page in these teams, and no member or pager in those above them: %s.",
		words.Some(unreachable))
	return routes[start.Ref]
}
