package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const (
	recentChangeDays = 7
	// recentInRow bounds a suspect's changes, and its incidents.
	recentInRow = 3
)

type suspectRow struct {
	Ref                graph.Ref     `json:"ref"`
	Group              int           `json:"group"`
	Why                string        `json:"why" share:"metadata"`
	Tied               bool          `json:"tied,omitempty"`
	Deployed           *deployMark   `json:"deployed,omitempty"`
	Explains           []graph.Ref   `json:"explains"`
	ExplainsOmitted    int           `json:"explains_omitted,omitempty"`
	Unexplained        []graph.Ref   `json:"unexplained"`
	UnexplainedOmitted int           `json:"unexplained_omitted,omitempty"`
	Against            []graph.Ref   `json:"against,omitempty"`
	AgainstOmitted     int           `json:"against_omitted,omitempty"`
	Chain              []graph.Ref   `json:"chain"`
	Defined            *bool         `json:"defined,omitempty"`
	Owner              graph.Ref     `json:"owner,omitempty"`
	EscalateTo         graph.Ref     `json:"escalate_to,omitempty"`
	PagerDuty          string        `json:"pagerduty,omitempty" share:"metadata"`
	OnCall             []onCallRow   `json:"on_call,omitempty"`
	Runbook            any           `json:"runbook,omitempty" share:"metadata"`
	Changes            []changeRow   `json:"recent_changes,omitempty"`
	ChangesOmitted     int           `json:"recent_changes_omitted,omitempty"`
	Incidents          []incidentRow `json:"recent_incidents,omitempty"`
	IncidentsOmitted   int           `json:"recent_incidents_omitted,omitempty"`
}

type incidentRow struct {
	Ref   graph.Ref  `json:"ref"`
	Date  time.Time  `json:"date"`
	Title graph.Text `json:"title,omitempty"`
}

type groupRow struct {
	Group         int         `json:"group"`
	Alerts        []graph.Ref `json:"alerts"`
	AlertsOmitted int         `json:"alerts_omitted,omitempty"`
}

// addSuspects reads the details of the call's page alone.
func (c *call) addSuspects(found analysis.Ranking, raw firing) {
	alerting, shared := analysis.PageOf(found.Suspects, c.page()), analysis.PageOf(found.Shared, c.page())
	listed := slices.Concat(alerting.Rows, shared.Rows)
	steps := sets.Map(listed, func(s *analysis.Suspect) graph.Step { return s.Step })
	refs, owners := analysis.RefsOfSteps(steps), sets.Map(steps, func(step graph.Step) graph.Ref { return step.Owner })
	since := c.Now.AddDate(0, 0, -recentChangeDays)
	c.Prefetch(
		func(q *analysis.Query) { q.History(since) },
		func(q *analysis.Query) { q.Entities(sets.NonZero(append(owners, refs...))...) },
		func(q *analysis.Query) { q.RecentIncidents(listed, raw.alerts) },
	)
	entities, routes := c.Entities(refs...), c.RoutesFor(steps...)
	changes, incidents := c.recentChanges(entities, since), c.RecentIncidents(listed, raw.alerts)
	runbooks := c.RunbooksOf(slices.Collect(maps.Values(entities))...)

	var unreachable []graph.Ref
	leaders := firstOfGroups(found)
	row := func(s *analysis.Suspect) *suspectRow {
		row := &suspectRow{
			Ref: s.Ref, Group: s.Group, Why: whySuspect(s, len(found.Alerts)), Chain: s.Chain, Tied: s.Tied,
			Defined: analysis.OnlyIfFalse(s.Defined), Owner: s.Owner, PagerDuty: s.PagerDuty,
			Runbook: cmp.Or(runbooks[s.Ref].First(), raw.runbookOf(s.Ref)), Deployed: deployMarkOf(s.Deploy),
		}
		row.Explains, row.ExplainsOmitted = answer.Few(c.Answer, s.Explains)
		row.Unexplained, row.UnexplainedOmitted = answer.Few(c.Answer, sets.Without(found.Alerts, s.Explains))
		row.Against, row.AgainstOmitted = answer.Few(c.Answer, s.Against())
		row.Changes, row.ChangesOmitted = firstInRow(changes[s.Ref])
		row.Incidents, row.IncidentsOmitted = firstInRow(sets.Map(incidents[s.Ref], incidentRowOf))
		if tried := routes[s.Ref]; tried.Reached() != "" {
			if row.PagerDuty = cmp.Or(row.PagerDuty, tried[len(tried)-1].PagerDuty); tried.Reached() != s.Owner {
				row.EscalateTo = tried.Reached()
			}
		} else if !s.HasPager() && len(s.Suppliers) == 0 {
			unreachable = append(unreachable, s.Ref)
		}
		if s == found.Suspects[0] {
			c.addLead(found, row, entities[s.Ref], raw)
		}
		if s.Rank == 1 || slices.Contains(leaders, s.Ref) {
			c.wantOnCall(row.PagerDuty, func(people []onCallRow) { row.OnCall = people })
		}
		return row
	}
	answer.AddRows(c.Answer, "suspects", alerting, row)
	answer.AddRows(c.Answer, "shared_dependencies", shared, row)
	groups := make([]groupRow, len(found.Groups))
	for i, members := range found.Groups {
		groups[i].Group = i + 1
		groups[i].Alerts, groups[i].AlertsOmitted = answer.Few(c.Answer, members)
	}
	answer.AddList(c.Answer, "groups", groups)
	c.GapIfAny("No pager, and no team with members, was found for %s.", words.Some(unreachable))
}

func firstInRow[T any](all []T) (kept []T, omitted int) {
	return sets.First(all, recentInRow), max(len(all)-recentInRow, 0)
}

func incidentRowOf(incident graph.Entity) incidentRow {
	return incidentRow{incident.Ref, incident.Date(), words.Excerpt(incident.Title, 80)}
}

// recentChanges leaves out what a first or a bulk load added, which is no news of the entity.
func (c *call) recentChanges(entities map[graph.Ref]graph.Entity, since time.Time) map[graph.Ref][]changeRow {
	c.noteForgotten(since)
	rows := map[graph.Ref][]changeRow{}
	for _, update := range c.History(since) {
		added := map[graph.Ref]bool{}
		for _, change := range update.Changes {
			if change.What == "entity_added" {
				added[change.Ref] = true
			}
		}
		for _, change := range update.Changes {
			entity, isWanted := entities[change.Ref]
			// The log has no entity_added for what is only referred to.
			isBulk := update.Dropped > update.DroppedCalls || update.Dropped > 0 && change.Relation == graph.Calls
			isLoading := isBulk || added[change.Ref] || !entity.Defined && len(added) > 0
			if isWanted && (!isLoading || !strings.HasSuffix(change.What, "_added")) {
				rows[change.Ref] = append(rows[change.Ref], changeRowOf(update, change))
			}
		}
	}
	return rows
}

func whySuspect(s *analysis.Suspect, total int) string {
	why := fmt.Sprintf("explains %d of %s", len(s.Explains), words.Counted(total, "alert", "alerts"))
	if weak := len(s.Explains) - s.Hard; weak > 0 && !analysis.IsContainer(s.Ref) {
		why += fmt.Sprintf(", %d only through a soft dependency or an event", weak)
	}
	reasons := []string{why}
	if s.Rivals > 0 {
		reasons = append(reasons, "may be a symptom of "+words.Counted(s.Rivals, "other alert", "other alerts"))
	}
	if len(s.Suppliers) > 0 {
		reasons = append(reasons, "supplied by "+words.UpTo(2, s.Suppliers))
	}
	if len(s.Outweighed) > 0 {
		reasons = append(reasons, "lowered, as the alert is far larger on "+words.UpTo(2, s.Outweighed))
	}
	if s.Deploy != nil {
		reasons = append(reasons, "was deployed shortly before")
	}
	if s.Incident != nil {
		reasons = append(reasons, "has the open "+string(s.Incident.Ref))
	}
	if against := s.Against(); len(against) > 0 {
		reasons = append(reasons, "a partial fault if any, given the healthy "+words.UpTo(2, against))
	}
	return strings.Join(reasons, "; ")
}
