package tools

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

var owners = Tool{
	Name:          "owners",
	Description:   "Who owns this entity and how to reach them: escalation chain, members, PagerDuty service, runbook.",
	Toolset:       catalogToolset,
	Params:        []Param{refParam("ref"), limitParam, offsetParam},
	asksPagerDuty: true,
	run:           onEntity(runOwners),
}

type contactRow struct {
	Ref         graph.Ref  `json:"ref"`
	Email       graph.Text `json:"email,omitempty"`
	PagerDuty   string     `json:"pagerduty,omitempty" share:"metadata"`
	HasPagerKey bool       `json:"has_pager_key,omitempty"`
	Chat        string     `json:"chat,omitempty" share:"metadata"`
	Runbook     string     `json:"runbook,omitempty" share:"metadata"`
}

func runOwners(c *call, entity graph.Entity) {
	c.NoteIfUndefined(entity)
	owner, standIn := c.OwnerOf(entity)
	var chain []graph.Entity
	var members graph.Rows[graph.Edge]
	if owner == "" {
		c.Set("owner", nil)
	} else {
		c.Set("owner", owner)
		chain, members = c.EscalationFrom(owner), c.membersOf(owner)
		if !chain[0].Defined {
			c.Gapf("The owner %s is not defined, so its members and parents may be missing.", owner)
		} else if members.Total == 0 && owner.Kind() == graph.KindGroup {
			c.Gapf("The catalog names no member of %s.", owner)
		}
	}
	c.SetUnlessZero("owner_from", standIn.Ref)
	nearest := append([]graph.Entity{entity, standIn}, sets.First(chain, 1)...)
	c.SetUnlessZero("chat", answer.Name(cmp.Or(sets.Map(nearest, graph.Entity.Chat)...)))
	if !c.setPager(nearest) {
		c.noteNoPager(entity.Ref, owner)
	}
	hasRunbook := c.addRunbooks(entity)
	if !hasRunbook && owner != entity.Ref && entity.Defined && !entity.Ref.IsMessage() && !entity.Ref.IsKnowledge() {
		c.Gapf("%s has no runbook.", entity.Ref)
	}

	var contacts []contactRow
	for _, level := range chain {
		row := contactRow{level.Ref, level.Email, level.PagerDuty, level.HasPagerKey, level.Chat(), level.Runbook}
		if row != (contactRow{Ref: level.Ref}) {
			contacts = append(contacts, row)
		}
	}
	answer.AddList(c.Answer, "escalation", analysis.RefsOf(chain))
	answer.AddListUnlessEmpty(c.Answer, "contacts", contacts)
	answer.AddRows(c.Answer, "members", members, memberOf)
	c.addFallbackTeam(entity, chain, members.Total)
}

func memberOf(edge graph.Edge) graph.Ref {
	return edge.From
}

func (c *call) membersOf(team graph.Ref) graph.Rows[graph.Edge] {
	return c.Edges(analysis.Into([]graph.Ref{team}, graph.MemberOf), c.page())
}

// addFallbackTeam adds the first reachable team when the owner, which leads the chain, is missing or unreachable.
func (c *call) addFallbackTeam(entity graph.Entity, chain []graph.Entity, members int) {
	var owner graph.Entity
	if len(chain) > 0 {
		owner = chain[0]
	}
	subject := analysis.StepOf(entity)
	if owner.Ref == entity.Ref {
		subject.Owner = entity.Ref
	}
	if subject.Owner != "" && owner.Defined && (members > 0 || owner.HasPager()) {
		return
	}
	tried := c.RoutesFor(subject)[entity.Ref]
	c.addRoute(subject, tried)
	reached := tried.Reached()
	if reached != "" && len(c.onCallSlots) == 0 {
		c.setOnCall(tried[len(tried)-1].PagerDuty)
	}
	if reached != "" && reached != owner.Ref {
		answer.AddRows(c.Answer, "escalate_to_members", c.membersOf(reached), memberOf)
	}
}

// setPager answers with the first candidate that has a PagerDuty service.
func (c *call) setPager(candidates []graph.Entity) (found bool) {
	at := slices.IndexFunc(candidates, graph.Entity.HasPager)
	if at < 0 {
		return false
	}
	c.SetUnlessZero("pagerduty", answer.Name(candidates[at].PagerDuty))
	c.SetUnlessZero("has_pager_key", candidates[at].HasPagerKey)
	if at > 0 {
		c.Set("pagerduty_from", candidates[at].Ref)
	}
	c.setOnCall(candidates[at].PagerDuty)
	return true
}

func (c *call) noteNoPager(ref, owner graph.Ref) {
	switch owner {
	case "":
		c.Gapf("No PagerDuty service is known for %s.", ref)
	case ref:
		c.Gapf("%s has no PagerDuty service of its own; what it owns may have one.", ref)
	default:
		c.Gapf("Neither %s nor %s has a PagerDuty service of its own; what else the owner owns may have one.",
			ref, owner)
	}
}

// addRoute answers with whom to reach instead, unless the owner itself can be reached.
func (c *call) addRoute(entity graph.Step, tried analysis.Route) {
	if entity.Owner != "" && tried.Reached() == entity.Owner {
		return
	}
	c.SetUnlessZero("escalate_to", tried.Reached())
	answer.AddListUnlessEmpty(c.Answer, "escalation_steps", tried)
	if len(tried) > 0 && tried.Reached() == "" {
		c.Gapf("No team with members or a pager was found for %s, "+
			"through its owner's parents, its system or its domain.", entity.Ref)
	}
}
