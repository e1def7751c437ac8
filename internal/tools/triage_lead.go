package tools

import (
	"cmp"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// lead is the first suspect, with all that someone who was just woken needs to act.
type lead struct {
	Ref             graph.Ref   `json:"ref"`
	Why             string      `json:"why" share:"metadata"`
	TiedWith        []graph.Ref `json:"tied_with,omitempty"`
	TiedWithOmitted int         `json:"tied_with_omitted,omitempty"`
	AlsoCheck       graph.Ref   `json:"also_check,omitempty"`
	Deployed        *deployMark `json:"deployed,omitempty"`
	LastDeployed    *deployMark `json:"last_deployed,omitempty"`
	Page            graph.Ref   `json:"page,omitempty"`
	PagerDuty       string      `json:"pagerduty,omitempty" share:"metadata"`
	HasPagerKey     bool        `json:"has_pager_key,omitempty"`
	Chat            string      `json:"chat,omitempty" share:"metadata"`
	OnCall          []onCallRow `json:"on_call,omitempty"`
	Runbook         any         `json:"runbook,omitempty" share:"metadata"`
	Alerts          string      `json:"alerts,omitempty" share:"metadata"`
	Since           time.Time   `json:"since,omitzero"`
}

type deployMark struct {
	Version     string             `json:"version,omitempty" share:"metadata"`
	Time        time.Time          `json:"time,omitzero"`
	Status      graph.DeployStatus `json:"status,omitempty" share:"metadata"`
	Environment string             `json:"environment,omitempty" share:"metadata"`
}

func deployMarkOf(deploy *graph.Deploy) *deployMark {
	if deploy == nil {
		return nil
	}
	return &deployMark{deploy.Version, deploy.Time, deploy.Status, deploy.Environment}
}

// addLead opens the answer with the first suspect, whose row and entity it is given.
func (c *call) addLead(found analysis.Ranking, row *suspectRow, entity graph.Entity, raw firing) {
	first := found.Suspects[0]
	l := &lead{
		Ref: row.Ref, Why: row.Why, Deployed: row.Deployed,
		Page: cmp.Or(row.EscalateTo, row.Owner), PagerDuty: row.PagerDuty, Runbook: row.Runbook,
	}
	if deploys := c.DeploysOf(entity); l.Deployed == nil && len(deploys) > 0 {
		l.LastDeployed = deployMarkOf(&deploys[0])
	}
	c.NoteIfNoDeploys()
	var tied []graph.Ref
	for _, other := range found.Suspects[1:] {
		if other.Rank == first.Rank {
			tied = append(tied, other.Ref)
		}
	}
	if l.TiedWith, l.TiedWithOmitted = firstInRow(tied); len(tied) > 0 {
		c.Gapf("A tie: nothing known separates the first %d suspects, which are in the order of their names.",
			len(tied)+1)
	}
	if len(found.Shared) > 0 && found.Shared[0].Score() > first.Score() {
		l.AlsoCheck = found.Shared[0].Ref
		c.Gapf("%s is not alerting, but would account for more than any suspect; check it too.", l.AlsoCheck)
	}
	var names []string
	for _, alert := range raw.sent[first.Ref] {
		names = append(names, c.safeText(alert.Name))
		l.Since = analysis.Earlier(l.Since, alert.Start)
	}
	l.Alerts = words.UpTo(recentInRow, sets.NonZero(names))
	c.wantOnCall(l.PagerDuty, func(people []onCallRow) { l.OnCall = people })
	c.About("start_with", l)
	if l.Page == "" {
		return
	}
	team := c.Entities(l.Page)[l.Page]
	l.HasPagerKey, l.Chat = entity.HasPagerKey || team.HasPagerKey, cmp.Or(entity.Chat(), team.Chat())
	if l.Runbook == nil && team.Runbook != "" {
		l.Runbook = team.Runbook
	}
}

// runbookOf returns the link of the entity's most severe alert that has one, or nil.
func (f firing) runbookOf(ref graph.Ref) any {
	for _, alert := range f.sent[ref] {
		if alert.Runbook != "" {
			return words.Excerpt(redact.Text(alert.Runbook), 300)
		}
	}
	return nil
}
