package ingest

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/autocatalog"
	"github.com/catalog-context-graph/ccg/ingest/internal/backstage"
	"github.com/catalog-context-graph/ccg/ingest/internal/eventcatalog"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/knowledge"
)

// readCatalogs walks the paths once for every format of catalog. Backstage's
// reader comes last, as it explains whatever no other has taken.
func readCatalogs(ctx context.Context, r request) (backstage.Claims, error) {
	listing := files.List(ctx, r.set, r.given, func(path string) bool {
		return backstage.Wants(path) || eventcatalog.Wants(path) || knowledge.Wants(path) || autocatalog.Wants(path)
	})
	// An Autocatalog folder may hold a page that stands where EventCatalog's would.
	manifests := autocatalog.Read(ctx, listing)
	resources, index := eventcatalog.Read(ctx, listing)
	pages := knowledge.Read(ctx, listing, index)
	index.PlaceOwners(slices.Concat(manifests.Definitions, pages.Definitions))
	if len(r.Snapshots) == 0 {
		manifests.Findings = append(manifests.Findings, unreadSnapshots(listing)...)
	}
	others := []graph.Claims{manifests, resources, pages}
	claims, err := backstage.Read(ctx, listing, r.Keys.forCatalogs(), r.Memo.ofCatalogs())
	for _, other := range others {
		claims.Definitions = append(claims.Definitions, other.Definitions...)
		claims.Exchanges = append(claims.Exchanges, other.Exchanges...)
		claims.Findings = append(claims.Findings, withoutRepeats(other.Findings)...)
	}
	return claims, err
}

// unreadSnapshots names those that Autocatalog would read by itself.
func unreadSnapshots(listing *files.Listing) (findings []graph.Finding) {
	for file := range listing.Files {
		if filepath.Base(file.Path) == "snapshot.json" && filepath.Base(filepath.Dir(file.Path)) == ".autotel" {
			findings = append(findings, graph.Finding{
				Rule: "invalid-document", Effect: graph.Noted, Origin: graph.Origin{File: listing.Name(file.Path)},
				Message: "this runtime snapshot is not read: give it to --snapshot",
			})
		}
	}
	return findings
}

// withoutRepeats lets a reader look at one faulty value more than once.
func withoutRepeats(findings []graph.Finding) []graph.Finding {
	met := map[graph.Finding]bool{}
	return slices.DeleteFunc(findings, func(finding graph.Finding) bool {
		repeat := met[finding]
		met[finding] = true
		return repeat
	})
}
