package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
	"github.com/catalog-context-graph/ccg/internal/tools"
	"github.com/catalog-context-graph/ccg/mcp"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:      "serve",
		Usage:     "serve the tools to an agent, over MCP on standard input and output or over HTTP",
		UsageText: "ccg serve INPUTS [--http ADDRESS]",
		Description: "Files are read again when they change, and servers on an interval; if that fails, " +
			"the last good graph stays. Neo4j may come and go, and is only read unless you give --allow-writes.",
		Flags: slices.Concat(inputFlags(), serviceFlags(), serverFlags(), inCategory(neo4jCategory,
			switchFlag("allow-writes", "give writers the tools apply and delete_source; needs --neo4j-uri"),
		)),
		Before: atMostArguments(0),
		Action: serve,
	}
}

func serverFlags() []cli.Flag {
	return append([]cli.Flag{
		durationFlag("refresh", "the `DURATION` between two reads of Backstage, Prometheus and a site", 5*time.Minute),
		listFlag("toolsets", "offer only these toolsets and tools, as `NAMES` between commas"),
	}, httpFlags()...)
}

func serve(c *cli.Context) (err error) {
	service, err := serviceOf(c)
	if err != nil {
		return err
	}
	if c.IsSet("toolsets") {
		service.Toolsets = splitAtCommas(c.StringSlice("toolsets")...)
	}
	overHTTP, httpErr := httpOptionsOf(c)
	files, err := inputsOf(c)
	if err := cmp.Or(tools.CheckToolsets(service.Toolsets), httpErr, err); err != nil {
		return err
	}
	if overHTTP.Address != "" {
		queue := logAsJSON()
		overHTTP.LogLosses = queue.Losses
		defer func() { err = cmp.Or(err, flushAuditLog(queue)) }()
		// All that is logged after this returns is why the server failed.
		defer slog.SetLogLoggerLevel(slog.LevelError)
	} else {
		defer logAsText().Flush(time.Second)
	}
	if files.Empty() {
		return withWriter(c, service, func() error { return serveNeo4j(c, service, overHTTP) })
	}
	if c.Bool("allow-writes") {
		return errWritesToFiles
	}
	stopPacing := paceCollector()
	progress.Step("reading the inputs")
	reading, err := files.ReadFirst(c.Context)
	if err != nil {
		warnOfReading(reading)
		return err
	}
	watcher := load.NewWatcher(files, reading)
	stopPacing()
	progress.Stop()
	service.Reader = func() graph.Reader { return watcher.Store() }
	service.WorkingTree = watcher.WorkingTree
	warnOfFindingsIn(c.Context, watcher.Store())
	return serveWithBackground(c.Context, service, overHTTP, func(ctx context.Context) {
		watcher.Run(ctx, durationOf(c, "refresh"), func(err error) {
			if err != nil {
				warnf("keeping the last good graph: %v", err)
				return
			}
			warnf("reloaded the inputs")
			warnOfFindingsIn(ctx, watcher.Store())
		})
	})
}

func serveNeo4j(c *cli.Context, service *tools.Service, overHTTP mcp.HTTPOptions) error {
	return withDatabase(c, neo4j.Open, func(database *neo4j.Store) error {
		service.Reader = func() graph.Reader { return database }
		return serveWithBackground(c.Context, service, overHTTP, func(ctx context.Context) { warm(ctx, database) })
	})
}

// warm tries once: a server that keeps trying a wrong password gets its user locked out.
func warm(ctx context.Context, database *neo4j.Store) {
	bounded, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := database.Warm(bounded); err != nil && ctx.Err() == nil {
		warnf("%v; serving anyway, and each call will try again", err)
	}
}

// serveWithBackground serves while background runs, and ends both together.
func serveWithBackground(
	ctx context.Context, service *tools.Service, overHTTP mcp.HTTPOptions, background func(context.Context),
) error {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { background(ctx) })
	if overHTTP.Address != "" {
		return mcp.ServeHTTP(ctx, service, version(), overHTTP, slog.Default())
	}
	if isTerminal(os.Stdin) {
		warnf("waiting for an MCP client on standard input; to ask a question yourself, use ccg query")
	}
	local, err := asLocalWriter(ctx, service)
	if err != nil {
		return err
	}
	return mcp.ServeStdio(local, service, version(), os.Stdin, os.Stdout)
}
