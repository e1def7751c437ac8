package analysis

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Summary sums a whole walk.
type Summary struct {
	ByDepth []int
	Teams   []*team
	Systems []systemRow
	// These leave out the start, which has gaps of its own.
	unowned, undefined []graph.Ref
}

type team struct {
	Ref      graph.Ref
	affected int
	// critical is the first of its entities that have the most critical tier.
	critical *graph.Step
	// paged holds the team's entities that have a PagerDuty service.
	paged []*graph.Step
	// cause is the entity for which the team is paged, if it is.
	cause *graph.Step
}

type systemRow struct {
	Ref      graph.Ref `json:"ref"`
	Affected int       `json:"affected"`
}

// Summarize sums a walk by depth, team and system.
func Summarize(start Scope, walk graph.Walk) Summary {
	sums := Summary{ByDepth: []int{}}
	// A team or a system has a few entities of most walks.
	teams, systems := make(map[graph.Ref]*team, len(walk.Steps)/4), make(map[graph.Ref]int, len(walk.Steps)/4)
	visit := func(step *graph.Step, affected int) {
		switch {
		case step.Owner != "":
			owner := teams[step.Owner]
			if owner == nil {
				owner = &team{Ref: step.Owner}
				teams[step.Owner], sums.Teams = owner, append(sums.Teams, owner)
			}
			owner.add(step, affected)
		case step.Ref == start.Ref:
		case step.Defined && (step.Ref.IsMessage() || step.Ref.IsPlace()):
			// Nobody is paged for a message or a node, so it needs no owner.
		case step.Defined:
			sums.unowned = append(sums.unowned, step.Ref)
		default:
			sums.undefined = append(sums.undefined, step.Ref)
		}
	}
	visit(new(StepOf(start.Entity)), 0)
	for _, part := range start.Parts {
		part.Depth = 0
		visit(&part, 0)
	}
	for i := range walk.Steps {
		step := &walk.Steps[i]
		visit(step, 1)
		// Merged walks can skip a depth if one of them failed or was cut.
		for step.Depth > len(sums.ByDepth) {
			sums.ByDepth = append(sums.ByDepth, 0)
		}
		sums.ByDepth[step.Depth-1]++
		if step.System != "" {
			systems[step.System]++
		}
	}

	others := sums.Teams
	if start.Owner != "" {
		others = others[1:]
	}
	slices.SortFunc(others, func(a, b *team) int {
		return cmp.Or(CompareTiers(a.critical.Tier, b.critical.Tier), b.affected-a.affected, cmp.Compare(a.Ref, b.Ref))
	})
	for ref, affected := range systems {
		sums.Systems = append(sums.Systems, systemRow{ref, affected})
	}
	slices.SortFunc(sums.Systems, func(a, b systemRow) int {
		return cmp.Or(cmp.Compare(b.Affected, a.Affected), cmp.Compare(a.Ref, b.Ref))
	})
	return sums
}

// TeamRows returns a page of the teams, and the entities that it read for their details.
func (q *Query) TeamRows(sums Summary, page graph.Page) (graph.Rows[TeamRow], map[graph.Ref]graph.Entity) {
	teams := PageOf(sums.Teams, page)
	var refs []graph.Ref
	for _, team := range teams.Rows {
		if refs = append(refs, team.Ref); team.cause != nil {
			refs = append(refs, team.cause.Ref)
		}
	}
	details := q.Entities(refs...)
	rows := sets.Map(teams.Rows, func(t *team) TeamRow { return t.row(details) })
	return graph.Rows[TeamRow]{Rows: rows, Total: teams.Total}, details
}

func (t *team) add(step *graph.Step, affected int) {
	t.affected += affected
	if t.critical == nil || CompareTiers(step.Tier, t.critical.Tier) < 0 {
		t.critical = step
	}
	if step.HasPager() {
		t.paged = append(t.paged, step)
	}
}

// pagersInRow bounds a row, as one team can own thousands of services.
const pagersInRow = 10

// TeamRow is a team that a failure concerns, with how to reach it.
type TeamRow struct {
	Ref              graph.Ref `json:"ref"`
	Affected         int       `json:"affected"`
	Tier             *int      `json:"tier,omitempty"`
	PagerDuty        []string  `json:"pagerduty,omitempty" share:"metadata"`
	PagerDutyOmitted int       `json:"pagerduty_omitted,omitempty"`
	HasPagerKey      bool      `json:"has_pager_key,omitempty"`
	Chat             string    `json:"chat,omitempty" share:"metadata"`
	Runbook          string    `json:"runbook,omitempty" share:"metadata"`
	Action           string    `json:"action,omitempty" share:"metadata"`
	Reason           string    `json:"reason,omitempty" share:"metadata"`
	EscalateTo       graph.Ref `json:"escalate_to,omitempty"`
}

// row lists the PagerDuty services of what the team is paged for, of what failed, of
// what is affected, by tier, and then the group's own.
func (t *team) row(details map[graph.Ref]graph.Entity) TeamRow {
	group, cause := details[t.Ref], graph.Entity{}
	if t.cause != nil {
		cause = details[t.cause.Ref]
	}
	slices.SortStableFunc(t.paged, func(a, b *graph.Step) int {
		return cmp.Or(
			trueFirst(a.Ref == cause.Ref, b.Ref == cause.Ref),
			cmp.Compare(min(a.Depth, 1), min(b.Depth, 1)), CompareTiers(a.Tier, b.Tier),
		)
	})
	row, seen := TeamRow{Ref: t.Ref, Affected: t.affected, Tier: t.critical.Tier}, map[string]bool{"": true}
	row.Chat, row.Runbook = cmp.Or(group.Chat(), cause.Chat()), cmp.Or(cause.Runbook, group.Runbook)
	for _, step := range append(t.paged, new(StepOf(group))) {
		row.HasPagerKey = row.HasPagerKey || step.HasPagerKey
		switch {
		case seen[step.PagerDuty]:
		case len(row.PagerDuty) < pagersInRow:
			row.PagerDuty = append(row.PagerDuty, step.PagerDuty)
		default:
			row.PagerDutyOmitted++
		}
		seen[step.PagerDuty] = true
	}
	return row
}
