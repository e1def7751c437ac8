package tools

import (
	"errors"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/alerts"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const (
	// mostSignals bounds the entities of alerts, of refs and of healthy, as each costs a walk.
	mostSignals = 50
	// Unless the limit is above briefRows, the lists end where the answer would pass briefBytes.
	briefRows, briefBytes = 10, 3_000
)

var triage = Tool{
	Name: "triage",
	Description: "From alerts to the likely cause, its deploy, whom to page and the runbook. " +
		"No arguments: what fires now.",
	Toolset: impactToolset,
	Params: []Param{
		{Name: "refs", Type: Array, Max: mostSignals, Help: "Or names of what is alerting"},
		{Name: "alerts", Type: Object, Help: "Raw Alertmanager, Grafana, Prometheus or PagerDuty JSON", unlogged: true},
		{Name: "healthy", Type: Array, Max: mostSignals, Help: "Known to work; only breaks ties"},
		environmentParam,
		{Name: "limit", Type: Integer, Help: limitParam.Help, Default: briefRows, Min: 1, Max: maxRows},
		offsetParam,
	},
	asksPagerDuty: true, asksAlertmanager: true,
	prepare: readAlerts,
	run:     runTriage,
}

func runTriage(c *call) error {
	if c.page().Limit <= briefRows {
		// Whoever names a few entities expects to see each ranked.
		c.Aim, c.LeastRows = briefBytes, min(len(c.list("refs")), words.InSentence)
	}
	raw, healthy, err := c.alertingAndHealthy()
	if err != nil {
		return err
	}
	var found analysis.Ranking
	if len(raw.alerts) == 0 {
		c.Gapf("Nothing is firing; refs takes what you know to be failing.")
	} else {
		found = c.RankSuspects(raw.alerts, healthy)
		c.Gapf("A heuristic, not a diagnosis: it sees no metrics.")
	}
	c.Set("alerts_total", len(found.Alerts))
	c.Set("groups_total", len(found.Groups))
	if len(found.Groups) > 1 {
		c.Gapf("The alerts form %d groups with no likely cause in common: separate faults, false alarms, "+
			"or a dependency that the graph lacks. Their first suspects are %s.",
			len(found.Groups), words.Some(firstOfGroups(found)))
	}
	c.addSuspects(found, raw)
	for _, alert := range raw.alerts {
		c.NoteIfUndefined(alert.Entity)
	}
	c.NoteUnseenEdges()
	return nil
}

func firstOfGroups(found analysis.Ranking) []graph.Ref {
	first := make([]graph.Ref, len(found.Groups))
	for _, s := range slices.Backward(found.Suspects) {
		first[s.Group-1] = s.Ref
	}
	return first
}

// alertingAndHealthy reads the arguments alerts, refs and healthy.
func (c *call) alertingAndHealthy() (raw firing, healthy []analysis.Scope, err error) {
	if batch, isGiven := c.arguments["alerts"].(alerts.Batch); isGiven {
		raw = c.placeAlerts(batch)
	}
	named, faults := c.AlertingScopes(c.list("refs"))
	for _, scope := range named {
		raw.alerts = append(raw.alerts, analysis.Alert{Scope: scope})
	}
	unknown := strings.TrimSpace(strings.Join(append(faults, raw.unplaced), "\n"))
	if len(raw.alerts) == 0 && unknown != "" {
		return raw, nil, c.WithStateOfInputs(errors.New(unknown))
	}
	given, moreFaults := c.AlertingScopes(c.list("healthy"))
	for _, fault := range faults {
		c.Gapf("Left out of refs: %s", fault)
	}
	for _, fault := range moreFaults {
		c.Gapf("Left out of healthy: %s", fault)
	}
	var both []graph.Ref
	for _, scope := range given {
		if slices.ContainsFunc(raw.alerts, func(alert analysis.Alert) bool { return alert.Ref == scope.Ref }) {
			both = append(both, scope.Ref)
		} else {
			healthy = append(healthy, scope)
		}
	}
	c.GapIfAny("Given as both alerting and healthy, and taken as alerting: %s.", words.Some(both))
	return raw, healthy, nil
}
