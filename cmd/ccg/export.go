package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/push"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write the whole graph as JSON, which --graph reads back, or as a site for agents",
		UsageText: "ccg export INPUTS > graph.json\nccg export INPUTS --format site --out DIR [--data-sharing full]",
		Description: "An export is one revision. If a push overlaps it, " +
			"it starts again and holds further pushes back until it is done.",
		Flags: slices.Concat(inputFlags(), []cli.Flag{
			textFlagOr("format",
				"write in `FORMAT`: json, or site for llms.txt, a page for each entity and catalog.json", "json"),
			pathFlag("out", "write the site into the folder `DIR`"),
			withDefaultText("metadata",
				textFlag("data-sharing", "the site's `LEVEL`: metadata, or full with free text and contact details")),
			waitFlag(), &cli.BoolFlag{Name: "json", Hidden: true},
		}),
		Before: checkExportFlags,
		Action: func(c *cli.Context) error {
			if exportsSite(c) {
				return exportSite(c)
			}
			return withStore(c, func(opened export.Store) error {
				if !isTerminal(os.Stdout) {
					return writeExport(c, stdout, opened)
				}
				var whole bytes.Buffer
				if err := writeExport(c, &whole, opened); err != nil {
					return err
				}
				return printJSON(whole.Bytes())
			})
		},
	}
}

// checkExportFlags runs before ccg.yaml is read, whose data-sharing is no fault in a plain export.
func checkExportFlags(c *cli.Context) error {
	switch format := c.String("format"); {
	case format != "json" && format != "site":
		return usagef("--format takes json or site, not %.60q", format)
	case format == "json" && (c.IsSet("out") || c.IsSet("data-sharing")):
		return usagef("--out and --data-sharing need --format site; a plain export is whole, " +
			"and goes to standard output")
	}
	return refuseExtraArguments(c, 0)
}

func writeExport(c *cli.Context, to io.Writer, opened export.Store) error {
	if c.String("neo4j-uri") == "" {
		return export.Write(c.Context, to, opened)
	}
	return export.Spool(c.Context, opened, withoutPushes(c), func(whole io.Reader) error {
		_, err := io.Copy(to, whole)
		return err
	})
}

func withoutPushes(c *cli.Context) export.Lock {
	return func(work func(context.Context) error) error {
		return withDatabase(c, push.Open, func(database *push.Database) error {
			return database.WithoutPushes(c.Context, turnOf(c), work)
		})
	}
}
