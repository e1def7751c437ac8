package tools

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

// This file narrows the rows of a walk, and never the walk.

var (
	ownerParam = Param{Name: "owner", Type: String, Help: "List only this team's", check: analysis.CheckName}
	tierParam  = Param{Name: "tier", Type: String, Help: "List only this tier", check: func(text string) error {
		_, err := parseTier(text)
		return err
	}}
)

func (a arguments) narrowsRows() bool {
	return a.kind() != "" || a.text("owner") != "" || a.text("tier") != ""
}

// wantedRows returns the test of the arguments kind, tier and owner.
func (c *call) wantedRows(start analysis.Scope, steps []graph.Step) (func(*graph.Step) bool, error) {
	kind, tier := c.kind(), -1
	if c.text("tier") != "" {
		tier, _ = parseTier(c.text("tier")) // tierParam has checked it.
		c.NoteIfNoTiers()
	}
	fits := func(step *graph.Step) bool {
		return (kind == "" || step.Ref.Kind() == kind) && (tier < 0 || step.Tier != nil && *step.Tier == tier)
	}
	if c.text("owner") == "" {
		return fits, nil
	}
	team, err := c.RefAmong(kindsOfValue["owner"], c.text("owner"))
	if err != nil {
		return nil, err
	}
	c.About("owner", answer.Name(team))
	if !analysis.IsPeople(team) {
		c.Gapf("%s is no group or user, so it may own nothing; owner takes a team.", team)
	}
	teams := c.WithSubTeams(team)
	if slices.ContainsFunc(start.Parts, func(part graph.Step) bool { return teams[part.Owner] }) {
		c.Gapf("%s owns some of the parts, which start the walk and are not among its rows.", team)
	}
	owners := c.OwnersOf(steps)
	return func(step *graph.Step) bool { return fits(step) && teams[owners.Of(step)] }, nil
}
