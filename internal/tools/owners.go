package tools

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var owners = Tool{
	Name:          "owners",
	Description:   "Who owns this entity and how to reach them: escalation chain, members, PagerDuty service, runbook.",
	Toolset:       catalogToolset,
	Params:        []Param{refParam("ref"), limitParam, offsetParam},
	asksPagerDuty: true,
	run:           runOwners,
}

type contactRow struct {
	Ref         graph.Ref  `json:"ref"`
	Email       graph.Text `json:"email,omitempty"`
	PagerDuty   string     `json:"pagerduty,omitempty" share:"metadata"`
	HasPagerKey bool       `json:"has_pager_key,omitempty"`
	Chat        string     `json:"chat,omitempty" share:"metadata"`
	Runbook     string     `json:"runbook,omitempty" share:"metadata"`
}

func runOwners(c *call) error {
	entity, err := c.entityAt("ref")
	if err != nil {
		return err
	}
	c.About("ref", entity.Ref)
	c.NoteIfUndefined(entity)
	owner, whole, err := c.OwnerOf(entity)
	if err != nil {
		return err
	}
	var chain []graph.Entity
	var members graph.Rows[graph.Edge]
	if owner == "" {
		c.Set("owner", nil)
	} else {
		c.Set("owner", owner)
		if chain, err = c.EscalationFrom(owner); err != nil {
			return err
		}
		members, err = c.membersOf(owner)
		if err != nil {
			return err
		}
		if !chain[0].Defined {
			c.Gapf("The owner %s is not defined, so its members and parents may be missing.", owner)
		} else if members.Total == 0 && owner.Kind() == graph.KindGroup {
			c.Gapf("The catalog names no member of %s.", owner)
		}
	}
	c.SetUnlessZero("owner_from", whole.Ref)
	nearest := slices.Concat([]graph.Entity{entity, whole}, chain[:min(len(chain), 1)])
	c.setChat(nearest)
	if !c.setPager(nearest) {
		c.noteNoPager(entity.Ref, owner)
	}
	hasRunbook, err := c.addRunbooks(entity)
	if err != nil {
		return err
	}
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
	return c.addFallbackTeam(entity, chain, members.Total)
}

func memberOf(edge graph.Edge) graph.Ref {
	return edge.From
}

func (c *call) membersOf(team graph.Ref) (graph.Rows[graph.Edge], error) {
	return c.Reader.Edges(c.Ctx, graph.EdgeQuery{
		Refs: []graph.Ref{team}, Incoming: true, Relations: []graph.Relation{graph.MemberOf}, Page: c.page(),
	})
}

// addFallbackTeam finds someone to reach where the first of the chain, if any, is no one.
func (c *call) addFallbackTeam(entity graph.Entity, chain []graph.Entity, members int) error {
	subject := analysis.StepOf(entity)
	if len(chain) > 0 {
		if chain[0].Defined && (members > 0 || chain[0].HasPager()) && (entity.Owner != "" || chain[0].Ref == entity.Ref) {
			return nil
		}
		if chain[0].Ref == entity.Ref {
			subject.Owner = entity.Ref
		}
	}
	routes, err := c.RoutesFor([]graph.Step{subject})
	if err != nil {
		return err
	}
	c.addRoute(subject, routes[entity.Ref])
	if tried := routes[entity.Ref]; tried.Reached() != "" && len(c.onCallWishes) == 0 {
		c.setOnCall(tried[len(tried)-1].PagerDuty)
	}
	if reached := routes[entity.Ref].Reached(); reached != "" && (len(chain) == 0 || reached != chain[0].Ref) {
		theirs, err := c.membersOf(reached)
		answer.AddRows(c.Answer, "escalate_to_members", theirs, memberOf)
		return err
	}
	return nil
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

// setChat answers with the channel of the first candidate that has one.
func (c *call) setChat(candidates []graph.Entity) {
	var chat string
	for _, candidate := range candidates {
		chat = cmp.Or(chat, candidate.Chat())
	}
	c.SetUnlessZero("chat", answer.Name(chat))
}

func (c *call) noteNoPager(ref, owner graph.Ref) {
	switch owner {
	case "":
		c.Gapf("No PagerDuty service is known for %s.", ref)
	case ref:
		c.Gapf("%s has no PagerDuty service of its own; what it owns may have one.", ref)
	default:
		c.Gapf("Neither %s nor %s has a PagerDuty service of its own; what else the owner owns may have one.", ref, owner)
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
		c.Gapf("No team with members or a pager was found for %s, through its owner's parents, its system or its domain.",
			entity.Ref)
	}
}
