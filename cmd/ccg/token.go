package main

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/mcp"
)

func tokenCommand() *cli.Command {
	return &cli.Command{
		Name:      "token",
		Usage:     "make a static token for ccg serve --http",
		UsageText: "ccg token NAME --tokens FILE [--role ROLE] [--expires DURATION]",
		Description: "The token is printed once, and the file gets only its hash. To revoke it, delete its line; " +
			"a running server notices.",
		Flags: []cli.Flag{
			pathFlag("tokens", "add the token's hash to `FILE`"),
			textFlagOr("role", "the bearer's `ROLE`: reader, writer or admin", "reader"),
			withDefaultText("never", durationFlag("expires", "end the token after `DURATION`, such as 90d", 0)),
		},
		Before: atMostArguments(1),
		Action: runToken,
	}
}

func runToken(c *cli.Context) error {
	if c.NArg() == 0 || c.String("tokens") == "" {
		return usagef("name the bearer and the file, as in ccg token deploy-pipeline --tokens tokens.txt")
	}
	var expires time.Time
	if c.IsSet("expires") {
		expires = time.Now().Add(durationOf(c, "expires"))
	}
	token, err := mcp.AddToken(c.String("tokens"), c.Args().First(), c.String("role"), expires)
	if err != nil {
		return err
	}
	_, err = fmt.Println(token)
	return err
}
