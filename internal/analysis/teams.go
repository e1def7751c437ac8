package analysis

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file says what teams own, by the rule of OwnerOf.

// WithSubTeams returns a team and all below it. A cycle ends where it closes.
func (q *Query) WithSubTeams(team graph.Ref) map[graph.Ref]bool {
	teams := map[graph.Ref]bool{team: true}
	for level := []graph.Ref{team}; len(level) > 0; {
		children := Starts(q.EveryEdge(Into(level, graph.ChildOf)))
		level = sets.Filter(children, func(child graph.Ref) bool { return !teams[child] })
		maps.Copy(teams, sets.Of(level))
	}
	return teams
}

// OwnedBy returns, by reference, what names one of the teams as its owner, and what falls back to one.
func (q *Query) OwnedBy(teams map[graph.Ref]bool) []graph.Step {
	names := sets.Map(slices.Collect(maps.Keys(teams)), func(team graph.Ref) string { return string(team) })
	owned := q.matchingAnyOf(nil, "owner", names)
	unowned := q.unownedBelow(RefsOfSteps(owned))
	owners := q.OwnersOf(unowned)
	owned = append(owned, sets.Filter(unowned, func(step graph.Step) bool { return teams[owners.Of(&step)] })...)
	slices.SortFunc(owned, compareRefs)
	return slices.CompactFunc(owned, func(a, b graph.Step) bool { return a.Ref == b.Ref })
}

// unownedBelow returns the entities without an owner for which one of refs may stand in.
func (q *Query) unownedBelow(refs []graph.Ref) (unowned []graph.Step) {
	if HasMessages(q.Status.Counts) {
		supplied := sets.Filter(q.EveryEdge(OutOf(refs, graph.Sends, graph.Receives)), isSupplying)
		isUnowned := condition(graph.LacksAttribute, string(graph.OwnerFact))
		unowned = q.matchingAmong([]graph.Condition{isUnowned}, Ends(supplied))
	}
	containers := sets.Filter(refs, IsContainer)
	if len(containers) == 0 {
		return unowned
	}
	walk := q.walkToParts(containers, mostMatches)
	if isCut(walk) {
		q.Incompletef("Not all the parts of %s were read, so some without an owner may be missing.",
			words.Some(containers))
	}
	return append(unowned, slices.DeleteFunc(walk.Steps, func(part graph.Step) bool { return part.Owner != "" })...)
}

// partsOfTeam returns the software that a group and its sub-teams own.
func (q *Query) partsOfTeam(group graph.Ref) []graph.Step {
	parts := slices.DeleteFunc(q.OwnedBy(q.WithSubTeams(group)), func(part graph.Step) bool {
		return IsPeople(part.Ref) || part.Ref.IsKnowledge() || part.Ref.Is(graph.KindIncident, graph.KindLocation)
	})
	switch {
	case len(parts) == 0:
		q.Gapf("%s stands for the software that it and its sub-teams own, and none is known.", group)
	case len(parts) > q.Budget:
		q.Incompletef("%s owns more than one walk visits; only %s were used.", group, words.Entities(q.Budget))
	}
	return sets.First(parts, q.Budget)
}
