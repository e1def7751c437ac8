// Ccg answers questions about a company's software catalog, on the command line
// and over MCP, and keeps the catalog's graph in Neo4j.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	_ "time/tzdata" // Incidents name their time zone, and Windows has no database of them.

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// The exit statuses.
const (
	succeeded  = 0
	failed     = 1
	wrongUsage = 2
)

func main() {
	os.Exit(run(os.Args))
}

func run(arguments []string) int {
	log.SetOutput(stderr)
	log.SetFlags(0)
	log.SetPrefix("ccg: ")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	app := newApp()
	if last := len(arguments) - 1; last > 0 && arguments[last] == completionFlag {
		fmt.Println(strings.Join(completions(app, arguments[1:last]), "\n"))
		return succeeded
	}
	arguments, err := flagsFirst(app, arguments)
	if err == nil {
		err = app.RunContext(ctx, arguments)
	}
	progress.Stop()
	if err == nil {
		return succeeded
	}
	for line := range strings.Lines(err.Error()) {
		warnf("%s", strings.TrimSuffix(line, "\n"))
	}
	_, isUsage := errors.AsType[words.UsageError](err)
	_, isUnknownHelpTopic := errors.AsType[cli.ExitCoder](err)
	if isUsage || isUnknownHelpTopic {
		return wrongUsage
	}
	return failed
}

func newApp() *cli.App {
	app := &cli.App{
		Name:    "ccg",
		Usage:   "ask a software catalog what breaks and whom to page",
		Version: version(),
		UsageText: "ccg init\nccg query --catalog examples/acme blast_radius orders-db\n" +
			"ccg COMMAND --help",
		Description: "Inputs are files (--catalog, --service-graph, --incidents, --kubernetes, --terraform, " +
			"--deploys,\n--snapshot, --graph) and servers (--backstage, --prometheus), or a database (--neo4j-uri).\n" +
			"ccg.yaml can hold them.\nResults are JSON when piped, and laid out for reading on a terminal.\n" +
			"Exit status: 0 success, 1 the work failed or a check found something, 2 wrong usage.",
		Commands: []*cli.Command{
			initCommand(), queryCommand(), serveCommand(), tokenCommand(), statsCommand(), mapCommand(), lintCommand(),
			checkCommand(), exportCommand(), pushCommand(), evalCommand(), completionCommand(),
		},
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return usagef("name a command: init, query, serve, token, stats, map, lint, check, export, " +
					"neo4j-push or eval; see ccg --help")
			}
			return usagef("there is no command %.60q; see ccg --help", c.Args().First())
		},
		DisableSliceFlagSeparator: true,
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, command := range allCommands(app.Commands) {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		withConfig(command)
	}
	return app
}

func allCommands(commands []*cli.Command) (all []*cli.Command) {
	for _, command := range commands {
		all = append(append(all, command), allCommands(command.Subcommands)...)
	}
	return all
}

// release is set by the linker, in scripts/package.sh.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, known := debug.ReadBuildInfo(); known && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// usagef returns an error that ends with the status wrongUsage.
var usagef = words.Usagef
