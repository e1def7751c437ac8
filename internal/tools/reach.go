package tools

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var reachParams = []Param{
	refParam("ref"), depthParam, kindParam, ownerParam, tierParam,
	evidenceParam, environmentParam, limitParam, offsetParam,
}

type reachedRow struct {
	Ref       graph.Ref      `json:"ref"`
	Depth     int            `json:"depth"`
	Via       graph.Ref      `json:"via"`
	Relation  graph.Relation `json:"relation"`
	Evidence  []string       `json:"evidence" share:"metadata"`
	Tier      *int           `json:"tier,omitempty"`
	Owner     graph.Ref      `json:"owner,omitempty"`
	Defined   *bool          `json:"defined,omitempty"`
	Impact    string         `json:"impact" share:"metadata"`
	ByDefault bool           `json:"by_default,omitempty"`
	ImpactVia graph.Ref      `json:"impact_via,omitempty"`
	graph.Traffic
}

// reach answers blast_radius and dependencies.
func (c *call) reach(direction graph.Direction, listName string) error {
	start, walk, err := c.scopeAndWalk(direction)
	if err != nil {
		return err
	}
	graded := c.GradesOf(start, direction, walk)
	var paging analysis.Paging
	if direction == graph.Dependents {
		walk, graded = c.WithHosted(start, walk, graded)
		paging = c.PagingOf(start, walk, graded)
	}
	sums := analysis.Summarize(start, walk)
	paged := paging.PutFirst(sums)
	c.About("ref", start.Ref)
	wanted, err := c.wantedRows(start, walk.Steps)
	if err != nil {
		return err
	}
	rows := pageOfSteps(walk.Steps, wanted, c.page())
	teams, details := c.TeamRows(sums, c.page())

	c.Set("total", len(walk.Steps))
	c.Set("by_depth", sums.ByDepth)
	c.SetImpactCounts(graded)
	if c.narrowsRows() {
		c.Set("matching", rows.Total)
	}
	c.Set("teams_total", teams.Total)
	if direction == graph.Dependents {
		tried := c.AssignActions(start, paging, teams.Rows, details)
		c.setTeamsToPage(paged)
		if tried.Reached() != "" {
			c.addRoute(analysis.StepOf(start.Entity), tried)
		}
	}
	c.Set("systems_total", len(sums.Systems))
	c.addTeams(teams)
	answer.AddList(c.Answer, "systems", sums.Systems)
	if analysis.StandsForParts(start.Ref) || len(start.Parts) > 0 {
		c.Set("parts_total", len(start.Parts))
		answer.AddList(c.Answer, "parts", start.Refs()[1:])
	}
	answer.AddRows(c.Answer, listName, rows, func(i int) reachedRow { return reachedRowOf(&walk.Steps[i], graded[i]) })

	c.NoteBounds(walk)
	c.noteIfUnknownKind(c.kind(), rows.Total)
	c.noteStart(start, direction)
	c.NoteUnknowns(sums, teams.Rows, details)
	c.NoteUnseenEdges()
	c.NoteDoubts(start, walk, direction)
	return nil
}

// setTeamsToPage also names the teams, outside the rows that are cut, unless they are few enough to lead those.
func (c *call) setTeamsToPage(teams []graph.Ref) {
	c.Set("teams_to_page", len(teams))
	if c.page().Offset > 0 || len(teams) <= min(words.InSentence, c.page().Limit) {
		return
	}
	room, kept := answer.BytesFor(c.page())/4, 0
	for ; kept < len(teams) && room > len(teams[kept]); kept++ {
		room -= len(teams[kept]) + len(`"",`)
	}
	c.Set("to_page", teams[:kept])
	c.SetUnlessZero("to_page_omitted", len(teams)-kept)
}

// scopeAndWalk walks first where the argument is a whole reference to something
// without parts, so that one round trip reads both the entity and the teams.
func (c *call) scopeAndWalk(direction graph.Direction) (start analysis.Scope, walk graph.Walk, err error) {
	kind, namespace, name, _ := graph.SplitRef(c.text("ref"))
	ref := graph.NewRef(kind, namespace, name)
	if kind != "" && len(c.list("also")) == 0 && !analysis.StandsForParts(ref) && !ref.IsPlace() {
		start.Ref = ref
		walk = c.measuredWalk(start, direction)
		c.PrefetchReach(start, walk, direction, c.page())
	}
	walked := start.Ref
	if direction == graph.Dependents {
		start, err = c.failedScope()
	} else {
		start, err = c.scopeAt("ref")
	}
	if err == nil && start.Ref != walked {
		walk = c.measuredWalk(start, direction)
	}
	return start, walk, err
}

// measuredWalk asks for the traffic of the levels that can be listed. Rows go by depth.
func (c *call) measuredWalk(start analysis.Scope, direction graph.Direction) graph.Walk {
	query := c.WalkQuery(start, direction)
	if query.Measured = query.Budget; !c.narrowsRows() {
		query.Measured = c.page().Offset + c.page().Limit
	}
	return c.Walk(query)
}

func reachedRowOf(step *graph.Step, graded analysis.Grade) reachedRow {
	row := reachedRow{
		Ref: step.Ref, Depth: step.Depth, Via: step.Via, Relation: step.Relation, Evidence: step.Evidence.Names(),
		Tier: step.Tier, Owner: step.Owner,
		Defined: analysis.OnlyIfFalse(step.Defined), Impact: graded.Impact.String(), ByDefault: graded.Assumed,
		Traffic: *cmp.Or(step.Traffic, &graph.Traffic{}),
	}
	if graded.Via != step.Via {
		row.ImpactVia = graded.Via
	}
	return row
}

func (c *call) noteStart(start analysis.Scope, direction graph.Direction) {
	c.NoteIfUndefined(start.Entity)
	c.NoteIfUntraced(start.Entity)
	switch kind := start.Ref.Kind(); {
	case kind == graph.KindUser:
		c.Gapf("A failure does not travel along ownership; find_by with the attribute owner lists what %s owns.",
			start.Ref)
	case kind == graph.KindIncident:
		c.Gapf("A failure does not travel from an incident; entity lists what %s affected.", start.Ref)
	case start.IsPlace(), kind == graph.KindGroup:
	case start.Owner == "":
		c.noteNoOwner(start.Entity, direction)
	}
}

// noteNoOwner names who stands in for the start's owner and, if it failed, whom to page.
func (c *call) noteNoOwner(start graph.Entity, direction graph.Direction) {
	tried := c.RoutesFor(analysis.StepOf(start))[start.Ref]
	if direction == graph.Dependents {
		c.addRoute(analysis.StepOf(start), tried)
	}
	if !start.Defined {
		return
	}
	if len(tried) > 0 && !start.Ref.IsMessage() {
		c.Gapf("%s has no owner; %s owns %s, which it is part of.", start.Ref, tried[0].Ref, tried[0].Of)
	} else if standIn, found := c.StandInsFor(start.Ref)[start.Ref]; found {
		c.Gapf("%s has no owner; %s owns %s, which %s.", start.Ref, standIn.Owner, standIn.Ref, standIn.Tie)
	} else {
		c.Gapf("%s has no owner.", start.Ref)
	}
}

// pageOfSteps returns the positions of a page of the wanted steps, by depth, tier
// and reference. It sorts only as far as the page reaches.
func pageOfSteps(steps []graph.Step, wanted func(*graph.Step) bool, page graph.Page) graph.Rows[int] {
	rows := make([]int, 0, len(steps))
	for i := range steps {
		if wanted(&steps[i]) {
			rows = append(rows, i)
		}
	}
	end := min(page.Offset+page.Limit, len(rows))
	for 0 < end && end < len(rows) && steps[rows[end]].Depth == steps[rows[end-1]].Depth {
		end++
	}
	slices.SortFunc(rows[:end], func(a, b int) int { return analysis.CompareSteps(&steps[a], &steps[b]) })
	return analysis.PageOf(rows, page)
}
