package check

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// findReviewers includes an entity's owner before the change, who may not know of losing it.
func (c comparison) findReviewers() {
	var concerned []graph.Ref
	for _, finding := range c.Findings[:c.Breaking+c.Suspicious] {
		concerned = append(concerned, slices.Concat([]graph.Ref{finding.Ref}, finding.Consumers, finding.Handlers)...)
	}
	states := []*analysis.Query{
		analysis.New(c.ctx, c.before, graph.Status{}), analysis.New(c.ctx, c.after, graph.Status{}),
	}
	owns := map[graph.Ref][]graph.Ref{}
	var unowned []graph.Ref
	for _, ref := range sets.Sorted(concerned) {
		owned := analysis.IsPeople(ref)
		for _, state := range states {
			owners, err := state.ReviewersOf(ref)
			c.keep(err)
			for _, owner := range owners {
				owns[owner], owned = slices.Compact(append(owns[owner], ref)), true
			}
		}
		if !owned {
			unowned = append(unowned, ref)
		}
	}
	for _, team := range slices.Sorted(maps.Keys(owns)) {
		c.Reviewers = append(c.Reviewers, Reviewer{team, owns[team]})
	}
	c.Gaps = append(c.Gaps, sets.NonZero(slices.Concat(states[0].Reasons, states[1].Reasons))...)
	if len(unowned) > 0 {
		c.gapf("No owner is known who could review for %s.", listed(unowned, plain))
	}
}

// reviewersOf returns the reviewers who own what one finding is about or reaches.
func (r *Report) reviewersOf(finding Finding) (teams []graph.Ref) {
	isConcerned := func(ref graph.Ref) bool { return ref == finding.Ref || slices.Contains(finding.Consumers, ref) }
	for _, reviewer := range r.Reviewers {
		if finding.Class.Rank() <= schema.Suspicious.Rank() && slices.ContainsFunc(reviewer.Owns, isConcerned) {
			teams = append(teams, reviewer.Ref)
		}
	}
	return teams
}
