package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/site"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// siteFlags are not among the fileFlags, as a push must never write a site's copies of other sources.
func siteFlags() []cli.Flag {
	return inCategory(filesCategory,
		textFlag("site", "also the catalog.json at `URL`, from ccg export --format site; local definitions win"),
		textFlag("site-token-env", "the `NAME` of the environment variable that holds the site's bearer token"),
	)
}

var errSiteAndDatabase = usagef("give either --site or --neo4j-uri")

var variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)

func siteOf(c *cli.Context) (load.Site, error) {
	address, variable := c.String("site"), c.String("site-token-env")
	switch {
	case c.IsSet("site") && address == "":
		return load.Site{}, usagef("the site's URL is empty")
	case !c.IsSet("site-token-env"):
		return load.Site{URL: address}, nil
	case address == "":
		return load.Site{}, usagef("--site-token-env needs --site URL")
	case !variableName().MatchString(variable):
		return load.Site{},
			usagef("--site-token-env takes the name of an environment variable, such as SITE_TOKEN, and not the token")
	case strings.TrimSpace(os.Getenv(variable)) == "":
		return load.Site{}, usagef("the environment variable %s, which --site-token-env names, is not set or is empty",
			redact.Quote(variable))
	}
	return load.Site{URL: address, Token: os.Getenv(variable)}, nil
}

func exportsSite(c *cli.Context) bool {
	return c.Command.Name == "export" && c.String("format") == "site"
}

func exportSite(c *cli.Context) error {
	out := c.String("out")
	if out == "" {
		return usagef("give the site's folder with --out DIR")
	}
	sharing, err := sharingOf(c)
	if err != nil {
		return err
	}
	return withStore(c, func(opened export.Store) error {
		whole, err := inMemory(c, opened)
		if err != nil {
			return err
		}
		result, err := site.Write(c.Context, out, whole, sharing)
		if err != nil {
			return fmt.Errorf("the site cannot be written to %s: %w", out, err)
		}
		return printResult(c, result)
	})
}

func inMemory(c *cli.Context, opened export.Store) (*memory.Store, error) {
	if files, fromFiles := opened.(storeOfFiles); fromFiles {
		return files.Store, nil
	}
	return site.Snapshot(c.Context, opened, withoutPushes(c))
}
