package tools

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/pagerduty"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const (
	// DefaultOutsideTimeout is the deadline of a call's questions to PagerDuty, and of that to Alertmanager.
	DefaultOutsideTimeout = 3 * time.Second
	// mostPagers bounds the services that one call asks PagerDuty about, and peopleInRow those listed for one.
	mostPagers  = 25
	peopleInRow = 5
)

// ReachesOutside reports whether a call of the tool may ask a server other than the graph's.
func (s *Service) ReachesOutside(tool Tool) bool {
	return tool.asksPagerDuty && s.PagerDuty != nil || tool.asksAlertmanager && s.Alertmanager != nil
}

type onCallRow struct {
	// Name is an answer.Name, or a graph.Text where it is an address.
	Name      any       `json:"name,omitempty"`
	User      string    `json:"user" share:"metadata"`
	Until     time.Time `json:"until,omitzero"`
	PagerDuty string    `json:"pagerduty" share:"metadata"`
}

// onCallSlot is a place in the answer for those on call for some PagerDuty services.
type onCallSlot struct {
	services []string
	fill     func([]onCallRow)
}

// wantOnCall has fill called after the graph was read, if anyone is known to be on call. Earlier slots count more.
func (c *call) wantOnCall(pager string, fill func([]onCallRow)) {
	if services := (graph.Entity{PagerDuty: pager}).PagerDutyIDs(); len(services) > 0 && c.service.PagerDuty != nil {
		c.onCallSlots = append(c.onCallSlots, onCallSlot{services, fill})
	}
}

// setOnCall adds the field on_call after the others that are set so far.
func (c *call) setOnCall(pager string) {
	fill := c.Reserve("on_call")
	c.wantOnCall(pager, func(rows []onCallRow) { fill(rows) })
}

// addOnCall runs once, however often the graph was read. No failure of PagerDuty fails the call.
func (c *call) addOnCall(ctx context.Context) {
	var services []string
	for _, slot := range c.onCallSlots {
		for _, service := range slot.services {
			if !slices.Contains(services, service) {
				services = append(services, service)
			}
		}
	}
	if len(services) == 0 {
		return
	}
	if len(services) > mostPagers {
		c.Gapf("PagerDuty was asked about the first %d services only, and not about %s.",
			mostPagers, words.Some(services[mostPagers:]))
		services = services[:mostPagers]
	}
	outcomes := c.service.PagerDuty.OnCall(ctx, services, c.service.outsideTimeout())
	c.noteNoOneOnCall(ctx, services, outcomes)
	for _, slot := range c.onCallSlots {
		var rows []onCallRow
		for _, service := range slot.services {
			people := outcomes[service].People
			if len(people) > peopleInRow {
				c.Gapf("%d are on call for %s, of whom %d are listed.", len(people), service, peopleInRow)
			}
			for _, person := range sets.First(people, peopleInRow) {
				rows = append(rows, onCallRow{nameOfPerson(person), person.ID, person.Until, service})
			}
		}
		if len(rows) > 0 {
			slot.fill(rows)
		}
	}
}

// LongestCall adds up the deadlines of Alertmanager, the graph and PagerDuty.
func (s *Service) LongestCall() time.Duration {
	return cmp.Or(s.Timeout, DefaultTimeout) + 2*s.outsideTimeout()
}

func (s *Service) outsideTimeout() time.Duration {
	return cmp.Or(s.OutsideTimeout, DefaultOutsideTimeout)
}

// contactDetail matches an e-mail address or a phone number, which some accounts put in a user's name.
var contactDetail = lazy.Regexp(`@|(\d[ ().-]*){6}`)

func nameOfPerson(person pagerduty.Person) any {
	name := words.Excerpt(person.Name, 100)
	if contactDetail().MatchString(name) {
		return graph.Text(name)
	}
	return answer.Name(name)
}

// noteNoOneOnCall puts its gaps ahead of the others, so that they are not cut.
func (c *call) noteNoOneOnCall(ctx context.Context, services []string, outcomes map[string]pagerduty.Outcome) {
	var unstaffed, unknown, causes []string
	for _, service := range services {
		switch outcome := outcomes[service]; {
		case outcome.Err != nil:
			unknown = append(unknown, service)
			causes = append(causes, c.service.outsideFault(ctx, "PagerDuty", outcome.Err))
		case len(outcome.People) == 0:
			unstaffed = append(unstaffed, service)
		}
	}
	others := c.Gaps
	c.Gaps = nil
	if causes = sets.NonZero(causes); len(unknown) > 0 {
		c.Gapf("Who is on call is unknown; look up %s in PagerDuty. %s.", words.Some(unknown), words.UpTo(2, causes))
	}
	c.GapIfAny("PagerDuty has no one on call now for %s.", words.Some(unstaffed))
	c.Gaps = append(c.Gaps, others...)
}

// outsideFault keeps a server's address and its words for the log, unless all is shared.
func (s *Service) outsideFault(ctx context.Context, server string, err error) string {
	switch {
	case errors.Is(err, pagerduty.ErrNoToken):
		return err.Error()
	case errors.Is(err, context.DeadlineExceeded):
		return server + " did not answer in time"
	case s.Sharing != answer.ShareFull:
		slog.WarnContext(ctx, server+" could not be read", "error", err)
		return server + " could not be read, and the server's log says why"
	default:
		return server + " could not be read: " + err.Error()
	}
}

// pagedTeamRow is a team with those on call for its first PagerDuty service, or for that of the team to escalate to.
type pagedTeamRow struct {
	analysis.TeamRow
	OnCall []onCallRow `json:"on_call,omitempty"`
}

// addTeams lists a page of teams.
func (c *call) addTeams(teams graph.Rows[analysis.TeamRow]) {
	var above []graph.Ref
	for _, team := range teams.Rows {
		if team.EscalateTo != "" && c.service.PagerDuty != nil {
			above = append(above, team.EscalateTo)
		}
	}
	groups := c.Entities(above...)
	answer.AddRows(c.Answer, "teams", teams, func(team analysis.TeamRow) *pagedTeamRow {
		row := &pagedTeamRow{TeamRow: team}
		if team.Action == "page" {
			pager := cmp.Or(append(slices.Clone(team.PagerDuty), groups[team.EscalateTo].PagerDuty)...)
			c.wantOnCall(pager, func(people []onCallRow) { row.OnCall = people })
		}
		return row
	})
}
