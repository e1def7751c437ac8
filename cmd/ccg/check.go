package main

import (
	"flag"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/check"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
)

func checkCommand() *cli.Command {
	// typed holds the flags of the command line, before the settings file adds its own.
	var typed []string
	return &cli.Command{
		Name:  "check",
		Usage: "say what a change of the catalog breaks and who should review it, as a pull request's gate",
		UsageText: "ccg check --base OLD --catalog NEW [--format markdown]\n" +
			"ccg check --neo4j-uri URI --catalog NEW [--source NAME]\nccg check --site URL --catalog NEW [--base OLD]",
		Description: "It compares the contracts of messages and APIs, and finds removed entities that others need, " +
			"and new cycles.\n" +
			"It fails on any change to a contract that it cannot show to be safe, known consumer or not.",
		Flags: slices.Concat(fileFlags(), siteFlags(), outputFlags(), []cli.Flag{
			pathsFlag("base", "the old catalog: a git revision, else a `PATH`"),
			reportFormatFlag("text, json, markdown or sarif"),
			switchFlag("strict",
				"count as breaking what is incompatible but often tolerated, such as a new enum value"),
			textFlagOr("fail-on", "exit with 1 at this `LEVEL`: unsafe (any contract change not shown to be safe), "+
				"breaking, suspicious or never", check.Levels()[0]),
			pathFlag("accept", "pass the changes whose fingerprints `FILE` lists"),
		}, inCategory(neo4jCategory,
			textFlag("neo4j-uri", "take the old catalog from the database at `URI`"), caFlag(),
		)),
		Before: func(c *cli.Context) error {
			typed = sets.Filter(namesOf(fileFlags()), c.IsSet)
			return refuseExtraArguments(c, 0)
		},
		Action: func(c *cli.Context) error { return runCheck(c, typed) },
	}
}

func runCheck(c *cli.Context, typed []string) error {
	format, err := formatOf(c, "markdown", "sarif")
	if err != nil {
		return err
	}
	failOn := c.String("fail-on")
	if !slices.Contains(check.Levels(), failOn) {
		return usagef("--fail-on takes unsafe, breaking, suspicious or never, not %.60q", failOn)
	}
	acceptances, err := check.ReadAcceptances(c.String("accept"))
	if err != nil {
		return usagef("%w", err)
	}
	request, err := checkRequestOf(c, typed)
	if err != nil {
		return err
	}
	request.Acceptances = acceptances
	progress.Step("comparing the two catalogs")
	report, err := check.Run(c.Context, request)
	if err != nil {
		return err
	}
	if format == "markdown" {
		_, err = stdout.Write(report.Markdown())
	} else {
		err = printReport(c, format, report)
	}
	if err != nil {
		return err
	}
	if report.Failures(failOn) > 0 {
		explainAccepting(report.Unaccepted())
	}
	return report.Err(failOn)
}

func checkRequestOf(c *cli.Context, typed []string) (request check.Request, err error) {
	files, err := filesOf(c)
	bases, fromDatabase := c.StringSlice("base"), c.String("neo4j-uri") != ""
	switch {
	case err != nil:
		return request, err
	case len(files.Catalogs) == 0:
		return request, usagef("give the new catalog with --catalog PATH")
	case files.Site.URL != "" && fromDatabase:
		return request, errSiteAndDatabase
	case len(files.Exports) > 0 && fromDatabase:
		return request, usagef("give either --graph or --neo4j-uri")
	case len(bases) > 0 && fromDatabase, slices.Contains(bases, ""),
		len(bases)+len(files.Exports) == 0 && !fromDatabase && files.Site.URL == "":
		return request, usagef("give the old catalog with either --base, as a path or a git revision, " +
			"or --neo4j-uri, --site or --graph")
	}
	request = check.Request{
		Files: files, Bases: bases, Strict: c.Bool("strict"), AcceptFile: c.String("accept"), OnRead: warnOfReading,
		FilesWith: func(settings config.File) (load.Files, error) { return filesUnder(c, typed, settings) },
	}
	request.Typed.Source, request.Typed.Catalog = slices.Contains(typed, "source"), slices.Contains(typed, "catalog")
	request.Typed.AnyInput = len(sets.Without(inputNames, typed)) < len(inputNames)
	if fromDatabase {
		request.Database = func() (inputs []resolve.Input, err error) {
			err = withDatabase(c, neo4j.Open, func(database *neo4j.Store) (err error) {
				inputs, err = check.InputsOf(c.Context, database)
				return err
			})
			return inputs, err
		}
	}
	request.Settings, err = configOf(c)
	return request, err
}

// filesUnder returns the inputs that the command line gives with another settings file.
func filesUnder(c *cli.Context, typed []string, settings config.File) (load.Files, error) {
	flags, values := fileFlags(), flag.NewFlagSet("", flag.ContinueOnError)
	other := cli.NewContext(c.App, values, nil)
	other.Command = &cli.Command{Name: c.Command.Name, Flags: flags}
	for _, each := range flags {
		if err := each.Apply(values); err != nil {
			return load.Files{}, err
		}
		name := each.Names()[0]
		if !slices.Contains(typed, name) {
			continue
		}
		for _, value := range givenValues(c, name) {
			if err := other.Set(name, value); err != nil {
				return load.Files{}, err
			}
		}
	}
	if err := applyFile(other, settings); err != nil {
		return load.Files{}, err
	}
	return filesOf(other)
}

func explainAccepting(lines []string) {
	if len(lines) > 0 {
		warnf("if a change is intended, put its line and a reason into the file that --accept names:")
	}
	for _, line := range lines {
		_, _ = fmt.Fprintln(stderr, render.Printable(line))
	}
}
