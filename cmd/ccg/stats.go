package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/export"
)

func statsCommand() *cli.Command {
	return &cli.Command{
		Name:      "stats",
		Usage:     "count the entities and relations",
		UsageText: "ccg stats INPUTS",
		Flags:     slices.Concat(inputFlags(), outputFlags()),
		Before:    atMostArguments(0),
		Action: func(c *cli.Context) error {
			return withStore(c, func(opened export.Store) error {
				status, err := opened.Status(c.Context)
				if err != nil {
					return err
				}
				result := struct {
					graph.Counts
					Complete *bool `json:"complete,omitempty"`
				}{Counts: status.Counts}
				result.Fleet = graph.FleetCounts{}
				if slices.ContainsFunc(status.Sources, graph.Source.Incomplete) {
					result.Complete = new(false)
					warnf("the counts are incomplete: a file or document was lost, or a push is unfinished")
				}
				return printResult(c, result)
			})
		},
	}
}
