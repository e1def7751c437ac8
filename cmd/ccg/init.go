package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/setup"
	"github.com/catalog-context-graph/ccg/internal/terminal"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "find a folder's inputs, write its " + config.DefaultName + ", and say what it can answer",
		UsageText: "ccg init [FOLDER] [--dry-run]",
		Description: "It overwrites no file and asks no server.\n" +
			"The exit status is 1 if the file exists, or the folder has no input.",
		Flags: []cli.Flag{
			switchFlag("dry-run", "print the settings, and write nothing"),
		},
		Before: atMostArguments(1),
		Action: runInit,
	}
}

func runInit(c *cli.Context) error {
	program, err := os.Executable()
	if err := cmp.Or(err, os.Chdir(cmp.Or(c.Args().First(), "."))); err != nil {
		return err
	}
	dryRun := c.Bool("dry-run")
	if err := setup.CheckAbsent(config.DefaultName); err != nil && !dryRun {
		return err
	}
	paceCollector()
	plan, err := setup.Look(c.Context, progress.Step)
	if err != nil {
		return err
	}
	files, err := plan.Files()
	if err != nil {
		return err
	}
	// In a dry run the settings are the result, so that they can be redirected.
	out, screen, done := stdout, terminal.ScreenOf(os.Stdout), "Wrote"
	if dryRun {
		out, screen, done = stderr, terminal.ScreenOf(os.Stderr), "Would write"
		_, err = stdout.Write(files[0].Text)
	} else {
		err = plan.Write()
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		fmt.Fprintf(out, "%s %s.\n", done, file.Name)
	}
	report, err := plan.Report(c.Context, program)
	progress.Stop()
	_, printErr := fmt.Fprint(out, terminal.Sections(screen, report...))
	return cmp.Or(err, printErr)
}
