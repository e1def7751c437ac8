package draw

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/diagram"
)

// This file tells the page what a blast radius does to each box, and whom to page.

// mostTeams bounds the teams that a host carries.
const mostTeams = 200

func (m *Map) readOutage(r *region, start analysis.Scope, walk graph.Walk, graded analysis.Grades) {
	outage := &diagram.Outage{Hits: map[graph.Ref]diagram.Hit{}, Teams: []analysis.TeamRow{}}
	m.Extras.Outage, r.pagedOwner = outage, map[graph.Ref]graph.Ref{}
	for _, step := range append([]graph.Step{analysis.StepOf(start.Entity)}, start.Parts...) {
		outage.Hits[step.Ref], r.pagedOwner[step.Ref] = diagram.Hit{Impact: diagram.Failed}, step.Owner
	}
	weak := analysis.WeakLinks(start, walk, graded)
	for i, step := range walk.Steps {
		if !r.has(step.Ref) {
			continue
		}
		hit := diagram.Hit{
			Impact: graded[i].Impact.String(), Depth: step.Depth, Assumed: graded[i].Assumed, Via: graded[i].Via,
		}
		if link, isWeak := weak[step.Ref]; isWeak {
			hit.Weak = []graph.Ref{link.From, link.To}
		}
		outage.Hits[step.Ref], r.pagedOwner[step.Ref] = hit, step.Owner
	}

	paging := m.PagingOf(start, walk, graded)
	sums, page := analysis.Summarize(start, walk), graph.Page{Limit: mostTeams}
	if outage.TeamsTotal, outage.ToPage = len(sums.Teams), len(paging.PutFirst(sums)); m.Extras.Atlas.Whole {
		page.Limit = outage.TeamsTotal
	}
	teams, details := m.TeamRows(sums, page)
	for _, row := range teams.Rows {
		row.Runbook = m.sharedRunbook(row.Runbook)
		outage.Teams = append(outage.Teams, row)
	}
	m.AssignActions(start, paging, outage.Teams, details)
	if start.Owner == "" {
		outage.EscalateTo = m.RoutesFor(analysis.StepOf(start.Entity))[start.Ref].Reached()
	}
}

// setExtras says what the boxes group, the worst hit first, and reads the cards.
func (m *Map) setExtras(n *indexedRegion, boxes []*diagram.Node, picture diagram.Picture) error {
	outage, teams := cmp.Or(m.Extras.Outage, &diagram.Outage{}), map[graph.Ref]int{}
	for i, team := range outage.Teams {
		teams[team.Ref] = i
	}
	for _, node := range picture.Nodes {
		if node.Count > 0 {
			m.Extras.Contents[node.Key()] = &diagram.Contents{Members: []graph.Ref{}, Tally: map[string]int{}}
		}
	}
	for i, box := range boxes {
		ref, contents := n.list[i].ref, m.Extras.Contents[box.Key()]
		if contents == nil {
			continue
		}
		contents.Members, contents.Focus = append(contents.Members, ref), box.Ref
		if strings.HasPrefix(box.ID, ownedByPrefix) {
			contents.Focus = n.owner[ref]
		}
		if hit, isHit := outage.Hits[ref]; isHit && ref != box.Ref {
			if contents.Tally[hit.Impact]++; hit.Assumed {
				contents.Tally["assumed"]++
			}
		}
		if team, isListed := teams[n.pagedOwner[ref]]; isListed && !slices.Contains(contents.Teams, team) {
			contents.Teams = append(contents.Teams, team)
		}
	}
	for _, contents := range m.Extras.Contents {
		slices.Sort(contents.Teams)
		slices.Sort(contents.Members)
		if len(outage.Hits) > 0 {
			slices.SortStableFunc(contents.Members, func(a, b graph.Ref) int {
				return cmp.Compare(n.members[a].impact, n.members[b].impact)
			})
		}
	}
	err := m.readExtras(n.region, picture)
	byRef := func(entry diagram.Entry, ref graph.Ref) int { return cmp.Compare(entry.Ref, ref) }
	maps.DeleteFunc(outage.Hits, func(ref graph.Ref, _ diagram.Hit) bool {
		_, isEntry := slices.BinarySearchFunc(m.Extras.Atlas.Entries, ref, byRef)
		return !isEntry
	})
	return err
}
