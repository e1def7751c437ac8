package ingest

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/backstage"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/incidents"
)

// ReadText reads catalog YAML and incidents in ccg's own JSON, either of which may
// be empty, for a caller who is not trusted with files: placeholders and Locations
// are lost, APIs give no messages, and nothing is opened.
// Origins name the files "catalog" and "incident".
func ReadText(ctx context.Context, catalog, incident string, keys Keys) graph.Claims {
	entities := backstage.ReadText(ctx, files.Supplied("catalog", catalog), keys.forCatalogs())
	var outages graph.Claims
	if incident != "" {
		outages = incidents.ReadText(files.Supplied("incident", incident))
	}
	definitions, duplicates, dropped := dropDuplicates(slices.Concat(entities.Definitions, outages.Definitions))
	dropped.noteOnWinners(definitions)
	matchOwnersByEmail(definitions)
	findings := slices.Concat(entities.Findings, outages.Findings, duplicates)
	return graph.Claims{Definitions: definitions, Findings: findings}
}
