package lint

import (
	"cmp"
	"context"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

const invalidDefinition = "invalid-definition"

// invalidDefinitions parses each OpenAPI, Protobuf and GraphQL definition, which loading does not.
func invalidDefinitions(ctx context.Context, store export.Store) (findings []Finding, err error) {
	var adding sync.Mutex
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	err = store.EachRecord(ctx, func(record *resolve.Record) error {
		definition := record.Definition
		// A site may withhold the text.
		if definition == nil || definition.API() == nil || len(definition.API().Files) == 0 {
			return nil
		}
		parsing.Go(func() error {
			if _, _, err := contract.Operations(ctx, definition.API()); err != nil {
				origin, cause := locate(err, definition.API())
				origin.Source = record.Source
				finding := newFinding(invalidDefinition, origin,
					"the definition of %s cannot be read, so its operations are unknown: %s",
					definition.Entity.Ref, cause)
				adding.Lock()
				defer adding.Unlock()
				findings = append(findings, finding.about(definition.Entity.Ref, "", ""))
			}
			return ctx.Err()
		})
		return nil
	})
	return findings, cmp.Or(parsing.Wait(), err)
}

// locate splits a parser's error, which reads "file:line: cause" if it has a place.
func locate(err error, api *graph.APISource) (origin graph.Origin, cause string) {
	for file := range api.Files {
		rest, inFile := strings.CutPrefix(err.Error(), file+":")
		number, cause, _ := strings.Cut(rest, ": ")
		if line, notNumber := strconv.Atoi(number); inFile && notNumber == nil {
			return api.Origin(file, line), cause
		}
	}
	return api.Origin(api.Main, 0), strings.TrimPrefix(err.Error(), api.Main+": ")
}
