package main

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/lint"
)

func lintCommand() *cli.Command {
	return &cli.Command{
		Name:      "lint",
		Usage:     "check the inputs for faults, as a pull request's gate",
		UsageText: "ccg lint INPUTS [--format sarif] [--baseline FILE] [--fix]",
		Description: "By default, invalid documents, dangling references and misspelt or ignored relation " +
			"fields fail.\nDuplicates, owners, cycles, tiers and drift give warnings and notes.",
		Flags: slices.Concat(inputFlags(), outputFlags(), []cli.Flag{
			softFlag(),
			reportFormatFlag("text, json or sarif"),
			textFlagOr("fail-on", "exit with 1 at this `SEVERITY` or a worse one: error, warning, note or never",
				"error"),
			listFlag("rule", "set `RULE=SEVERITY`: error, warning, note or off"),
			pathFlag("baseline", "accept the findings that `FILE` holds, so that only new ones fail"),
			pathFlag("write-baseline", "accept all findings, and write them to `FILE`"),
			switchFlag("fix", "first add each undeclared call to the caller's document under --catalog"),
		}),
		Before: atMostArguments(0),
		Action: runLint,
	}
}

func runLint(c *cli.Context) error {
	format, err := formatOf(c, "sarif")
	if err != nil {
		return err
	}
	failOn, known := lint.ParseSeverity(c.String("fail-on"))
	if !known && c.String("fail-on") != "never" {
		return usagef("--fail-on takes error, warning, note or never, not %.60q", c.String("fail-on"))
	}
	report, err := lintAgainstBaseline(c)
	if err != nil {
		return err
	}
	return cmp.Or(printReport(c, format, report), lint.GateError(failOn.String(), report.Failures(failOn)))
}

func lintAgainstBaseline(c *cli.Context) (*lint.Report, error) {
	read, write := c.String("baseline"), c.String("write-baseline")
	switch {
	case c.IsSet("baseline") && c.IsSet("write-baseline"):
		return nil, usagef("give either --baseline or --write-baseline")
	case (c.IsSet("baseline") || c.IsSet("write-baseline")) && read+write == "":
		return nil, usagef("the baseline's path is empty")
	}
	if write != "" {
		if err := lint.CheckBaselinePath(write); err != nil {
			return nil, usagef("--write-baseline leaves %s as it is: %w; name another file, or remove it first",
				write, err)
		}
	}
	if c.Bool("fix") {
		if err := fixCalls(c); err != nil {
			return nil, err
		}
	}
	report, err := lintInputs(c)
	if err != nil || read+write == "" {
		return report, err
	}
	if write != "" {
		return report, report.WriteBaseline(write)
	}
	return report, report.AcceptBaseline(read)
}

func lintInputs(c *cli.Context) (report *lint.Report, err error) {
	severities, err := lint.ParseSeverities(c.StringSlice("rule"))
	if err != nil {
		return nil, usagef("%w", err)
	}
	files, err := inputsOf(c)
	if err != nil {
		return nil, err
	}
	soft, err := softOf(c)
	if err != nil {
		return nil, err
	}
	options := lint.Options{Severities: severities, Soft: soft}
	if files.Empty() {
		err = withStore(c, func(database export.Store) (err error) {
			report, err = lint.Check(c.Context, database, options)
			return err
		})
		return report, err
	}
	paceCollector()
	progress.Step("reading and checking the inputs")
	return lint.CheckFiles(c.Context, files, options)
}

// fixCalls declares the undeclared calls in the catalog's files, and says what it did and did not.
func fixCalls(c *cli.Context) error {
	if len(c.StringSlice("catalog")) == 0 {
		return usagef("--fix edits the files under --catalog, so it needs that flag")
	}
	report, err := lintInputs(c)
	if err == nil {
		report.Fix(c.Context, ingest.Inputs{
			Catalogs: c.StringSlice("catalog"), SkipFolders: c.StringSlice("skip-folder"),
			SkipFiles: c.StringSlice("skip-file"),
		}, warnf)
	}
	return err
}
