package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/alerts"
	"github.com/catalog-context-graph/ccg/internal/pagerduty"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// outsideFlags name the servers that tools ask. Unlike inputs, they add nothing to the graph.
func outsideFlags() []cli.Flag {
	return inCategory("Alerts and who is on call (read at the time of a call)",
		textFlag("alertmanager",
			"have triage without arguments use what fires in the Alertmanager at `URL`, with any ALERTMANAGER_TOKEN"),
		listFlag("alertmanager-header", "send Alertmanager a further `HEADER`, as in 'X-Scope-OrgID: shop'"),
		listFlag("alert-label",
			"a `LABEL` that names an alert's service, to try before the usual ones; -LABEL drops one of those"),
		textFlag("pagerduty",
			"read who is on call from the API at `URL`, such as https://api.pagerduty.com, with PAGERDUTY_TOKEN"),
		durationFlag("outside-timeout", "the `DURATION` that a call waits for Alertmanager, and for PagerDuty",
			tools.DefaultOutsideTimeout),
	)
}

func connectOutside(c *cli.Context, service *tools.Service) (err error) {
	service.OutsideTimeout = durationOf(c, "outside-timeout")
	service.AlertLabels = alerts.LabelsWith(splitAtCommas(c.StringSlice("alert-label")...))
	if address := c.String("alertmanager"); address != "" {
		token, headers := os.Getenv("ALERTMANAGER_TOKEN"), c.StringSlice("alertmanager-header")
		if service.Alertmanager, err = alerts.NewAlertmanager(address, token, headers); err != nil {
			return usagef("--alertmanager: %w", err)
		}
	}
	if address := c.String("pagerduty"); address != "" {
		if service.PagerDuty, err = pagerduty.New(address, os.Getenv("PAGERDUTY_TOKEN")); err != nil {
			return usagef("--pagerduty: %w", err)
		}
	}
	return nil
}
