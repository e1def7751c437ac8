package main

import (
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
)

const neo4jCategory = "Neo4j (with NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE from the environment)"

func caFlag() cli.Flag {
	return pathFlag("neo4j-ca", "trust the PEM certificates in `FILE` in place of the system's")
}

func userFlag(aliases ...string) cli.Flag {
	return &cli.StringFlag{
		Name: "neo4j-user", Aliases: aliases, Usage: "sign in as `NAME`", DefaultText: "NEO4J_USERNAME, else neo4j",
	}
}

// inputFlags are those of a command that reads a graph.
func inputFlags() []cli.Flag {
	uri := textFlag("neo4j-uri", "read from the database at `URI` in place of files")
	return slices.Concat(fileFlags(), siteFlags(), inCategory(neo4jCategory, uri, caFlag(), userFlag()))
}

// inputsOf returns the files to read, which are empty when the graph is in Neo4j.
func inputsOf(c *cli.Context) (load.Files, error) {
	files, err := filesOf(c)
	fromNeo4j := c.String("neo4j-uri") != ""
	switch {
	case err != nil:
		return files, err
	case !fromNeo4j && files.Empty():
		return files, errNoInputs
	case fromNeo4j && files.Site.URL != "":
		return files, errSiteAndDatabase
	case fromNeo4j && !files.Empty():
		return files, usagef("give either files or --neo4j-uri; ccg neo4j-push puts files into Neo4j")
	}
	for _, flag := range sets.Without(namesOf(fileFlags()), flagsForWrites(c)) {
		if fromNeo4j && c.IsSet(flag) && flag != "config" {
			return files, usagef("--%s applies to files, and --neo4j-uri reads every source as it was pushed", flag)
		}
	}
	return files, nil
}

// bookmarks are shared by all connections, so that a read after apply sees what that wrote.
var bookmarks = cypher.NewBookmarks()

func connectionOf(c *cli.Context) cypher.Config {
	return cypher.Config{
		URI: c.String("neo4j-uri"), CAFile: c.String("neo4j-ca"), Database: os.Getenv("NEO4J_DATABASE"),
		Username:  cmp.Or(c.String("neo4j-user"), os.Getenv("NEO4J_USERNAME"), "neo4j"),
		Password:  os.Getenv("NEO4J_PASSWORD"),
		Bookmarks: bookmarks,
	}
}

// withDatabase runs work on the database that the flags name. Open says whether it may write.
func withDatabase[DB io.Closer](c *cli.Context, open func(cypher.Config) (DB, error), work func(DB) error) error {
	database, err := open(connectionOf(c))
	if err != nil {
		return usagef("%w", err)
	}
	defer func() { _ = database.Close() }()
	return work(database)
}

// storeOfFiles is a graph with the reading that it came from.
type storeOfFiles struct {
	*memory.Store
	reading *load.Reading
}

// withStore runs work on the graph that the input flags name.
func withStore(c *cli.Context, work func(export.Store) error) error {
	files, err := inputsOf(c)
	if err != nil {
		return err
	}
	if files.Empty() {
		progress.Step("running %s on Neo4j", c.Command.Name)
		return withDatabase(c, neo4j.Open, func(database *neo4j.Store) error { return work(database) })
	}
	paceCollector()
	// A restored source still belongs to its repository.
	files.Identify = c.Command.Name == "export" && !exportsSite(c)
	progress.Step("reading the inputs")
	reading, err := files.Read(c.Context)
	if err != nil {
		// The findings say why.
		warnOfReading(reading)
		return err
	}
	progress.Step("building the graph")
	resolved := memory.New(reading.Inputs...)
	warnOfFindingsIn(c.Context, resolved)
	progress.Step("running %s", c.Command.Name)
	return work(storeOfFiles{resolved, reading})
}
