package main

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

func pushCommand() *cli.Command {
	uri := &cli.StringFlag{
		Name: "uri", Aliases: []string{"neo4j-uri"},
		Usage: "the database's `URI`, such as neo4j+s://host or bolt://localhost:7687",
	}
	connection := inCategory(neo4jCategory, uri, caFlag(), userFlag("user"))
	return &cli.Command{
		Name:  "neo4j-push",
		Usage: "make the inputs the whole of one source in Neo4j",
		UsageText: "ccg neo4j-push INPUTS --uri URI [--source NAME] [--dry-run]\n" +
			"ccg neo4j-push --uri URI --source NAME --remove\nccg neo4j-push --uri URI --migrate\n" +
			"ccg neo4j-push --uri URI --repair [--dry-run]",
		Description: "Writes only the difference, and removes what the source no longer has. " +
			"Other sources' facts stay as they are.",
		Flags: slices.Concat(fileFlags(), outputFlags(), connection, []cli.Flag{
			waitFlag(),
			switchFlag("dry-run", "print what would change, and write nothing"),
			switchFlag("remove", "remove the source and all of its facts"),
			switchFlag("skip-invalid",
				"if a file or document cannot be read, add and update the rest and remove nothing"),
			switchFlag("allow-mass-delete",
				"push even if that removes much of the source, or all of one kind of input"),
			switchFlag("take-over",
				"make this checkout the source's, and the source the holder of every entity that it defines"),
			switchFlag("migrate",
				"bring a database that an earlier release wrote to the current format, and push nothing"),
			switchFlag("repair",
				"rebuild from the stored claims whatever was changed or deleted by hand, and push nothing"),
		}),
		Before: checkPushFlags,
		Action: runPush,
	}
}

// checkPushFlags runs before ccg.yaml is read, whose inputs are no fault beside --migrate or --repair.
func checkPushFlags(c *cli.Context) error {
	changesASource := slices.ContainsFunc(inputNames, c.IsSet) || c.IsSet("remove") || c.IsSet("take-over")
	if c.Bool("migrate") && (changesASource || c.IsSet("dry-run")) {
		return usagef("--migrate only migrates, and takes no inputs, --remove, --dry-run or --take-over; " +
			"a push migrates by itself")
	}
	if c.Bool("repair") && (changesASource || c.IsSet("migrate")) {
		return usagef("--repair mends all sources from what is stored, and takes no inputs, --remove, " +
			"--migrate or --take-over")
	}
	return refuseExtraArguments(c, 0)
}

func runPush(c *cli.Context) error {
	if c.String("uri") == "" {
		return usagef("give the database with --uri, such as bolt://localhost:7687")
	}
	return withDatabase(c, push.Open, func(database *push.Database) error {
		if c.Bool("migrate") {
			return migrate(c, database)
		}
		if c.Bool("repair") {
			return repair(c, database)
		}
		return pushInputs(c, database)
	})
}

func pushInputs(c *cli.Context, database *push.Database) error {
	inputs, files, err := inputsToPush(c)
	if err != nil {
		return err
	}
	options := push.Options{
		Remove: c.Bool("remove"), DryRun: c.Bool("dry-run"), SkipInvalid: c.Bool("skip-invalid"),
		AllowMassDelete: c.Bool("allow-mass-delete"), TakeOver: c.Bool("take-over"), Files: files, Turn: turnOf(c),
	}
	options.Progress = func(done, total int) {
		progress.Step("written %d of %d claims, %d%%", done, total, 100*done/max(total, 1))
	}
	progress.Step("comparing the inputs with the database")
	result, err := database.Push(c.Context, inputs, options)
	if result == nil {
		return err
	}
	warnOfFindings(result.Findings)
	for _, warning := range result.Warnings {
		warnf("%s", warning)
	}
	// The push is done, so a failure to look for damage is no failure of it.
	if status, _ := database.Status(c.Context); status.Damage != "" {
		warnf("%s", status.Damage)
	}
	return cmp.Or(err, printResult(c, result), result.Rivalry)
}

func migrate(c *cli.Context, database *push.Database) error {
	progress.Step("migrating")
	migrated, err := database.Migrate(c.Context, turnOf(c))
	if err != nil {
		return err
	}
	return printResult(c, map[string]bool{"migrated": migrated})
}

func repair(c *cli.Context, database *push.Database) error {
	progress.Step("looking for damage")
	report, err := database.Repair(c.Context, turnOf(c), c.Bool("dry-run"))
	if err != nil {
		return err
	}
	for _, source := range report.PushAgain {
		warnf("the stored claims of source %s are not whole; push it again", source)
	}
	return printResult(c, report)
}

func inputsToPush(c *cli.Context) ([]resolve.Input, push.Files, error) {
	files, err := filesOf(c)
	switch {
	case err != nil:
		return nil, nil, err
	case c.Bool("remove") && (files.Source == "" || !files.Empty()):
		return nil, nil, usagef("--remove takes --source NAME and no inputs")
	case c.Bool("remove"):
		return []resolve.Input{{Source: graph.Source{Name: files.Source}}}, nil, nil
	case files.Empty():
		return nil, nil, errNoInputs
	}
	paceCollector()
	files.Identify = true
	progress.Step("reading the inputs")
	reading, err := files.Read(c.Context)
	warnOfReading(reading)
	if reading.Vacant() != nil {
		// The guards decide, as a repository may have retired its last entity.
		err = nil
	}
	return reading.Inputs, reading, err
}

func waitFlag() cli.Flag {
	return durationFlag("wait", "the longest `DURATION` to wait for other pushes", 30*time.Minute)
}

// turnOf says how long to wait for other pushes. It tells the user once a wait has taken two seconds.
func turnOf(c *cli.Context) push.Turn {
	began := sync.OnceValue(time.Now)
	var once sync.Once
	return push.Turn{Patience: durationOf(c, "wait"), Waiting: func(source string) {
		if time.Since(began()) > 2*time.Second {
			once.Do(func() { warnf("waiting for other pushes; source %s is being pushed now", source) })
		}
	}}
}
