package main

import (
	"context"
	"os/user"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/tools"
	"github.com/catalog-context-graph/ccg/internal/writer"
)

var errWritesToFiles = usagef("--allow-writes needs --neo4j-uri: ccg never changes your files, " +
	"so with them a write would last only until the next reload")

// flagsForWrites names the flags for files that also say how to read what writers apply.
func flagsForWrites(c *cli.Context) []string {
	if !c.Bool("allow-writes") {
		return nil
	}
	return append(namesOf(annotationKeyFlags()), "tier-name")
}

// withWriter runs serve. Only with --allow-writes does the service have a
// Writer meanwhile, and the process a connection that can write.
func withWriter(c *cli.Context, service *tools.Service, serve func() error) error {
	if !c.Bool("allow-writes") {
		return serve()
	}
	return withDatabase(c, push.Open, func(database *push.Database) error {
		service.Writer = writer.Writer{Store: database, Keys: keysOf(c)}
		return serve()
	})
}

// asLocalWriter makes the user who started a server that can write its caller.
func asLocalWriter(ctx context.Context, service *tools.Service) (context.Context, error) {
	if service.Writer == nil {
		return ctx, nil
	}
	local, err := user.Current()
	if err != nil {
		return nil, usagef("--allow-writes names your sources after your user, which is unknown: %v", err)
	}
	caller := access.Caller{SignIn: "none", Subject: "user/" + local.Username, Role: access.WriterRole}
	return access.WithCaller(ctx, caller), nil
}
