package eventcatalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// collection is a folder whose resources are of one kind.
type collection struct {
	// kind is that of the references, and entityType the entities' type.
	kind, entityType string
	// isFlat is true of the collections that have a file for each resource, and no versions.
	isFlat bool
	// read adds what is particular to the collection, once every resource is
	// known. Without it, the resources are only looked up, and are no entities.
	read func(*catalog, *resource)
}

const channelKind = "channel"

// collections has an entry for each folder that EventCatalog knows. Those with
// no kind are not read here, but what is nested in them is.
var collections = map[string]collection{
	"domains":    {kind: graph.KindDomain, read: (*catalog).readDomain},
	"subdomains": {kind: graph.KindDomain, read: (*catalog).readDomain},
	"systems":    {kind: graph.KindSystem, read: (*catalog).readSystem},
	"services":   {kind: graph.KindComponent, entityType: "service", read: (*catalog).readService},
	"agents":     {kind: graph.KindComponent, entityType: "agent", read: (*catalog).readService},
	"containers": {kind: graph.KindResource, read: (*catalog).readDataStore},
	"events":     {kind: graph.KindEvent, read: (*catalog).readMessage},
	"commands":   {kind: graph.KindCommand, read: (*catalog).readMessage},
	"queries":    {kind: graph.KindQuery, read: (*catalog).readMessage},
	"channels":   {kind: channelKind},
	"teams":      {kind: graph.KindGroup, entityType: "team", isFlat: true, read: (*catalog).readTeam},
	"users":      {kind: graph.KindUser, isFlat: true, read: (*catalog).readContact},

	"flows": {}, "entities": {}, "adrs": {}, "data-products": {}, "diagrams": {}, "docs": {},
}

// place is what its path says of a page.
type place struct {
	collection
	// folder is the resource's own, above any "versioned". In a flat collection it is the page's path.
	collectionFolder, folder string
	isArchived               bool
}

// Wants reports whether a file stands where a resource's page would.
func Wants(path string) bool {
	return placeOf(path).kind != ""
}

func placeOf(path string) place {
	extension := filepath.Ext(path)
	if !strings.EqualFold(extension, ".md") && !strings.EqualFold(extension, ".mdx") {
		return place{}
	}
	// The collection may be above the folder that was given.
	path, _ = filepath.Abs(path)
	folder, name := filepath.Dir(path), strings.ToLower(strings.TrimSuffix(filepath.Base(path), extension))
	// That folder holds the site generator's copy of the catalog.
	if slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), ".eventcatalog-core") {
		return place{}
	}
	if name != "index" {
		if found := collections[filepath.Base(folder)]; found.isFlat && name != "readme" {
			return place{collection: found, collectionFolder: folder, folder: path}
		}
		return place{}
	}
	isArchived := filepath.Base(filepath.Dir(folder)) == "versioned"
	if isArchived {
		folder = filepath.Dir(filepath.Dir(folder))
	}
	// The resource's own folder may have a collection's name, as in services/users.
	for collectionFolder := range files.UpFrom(filepath.Dir(folder)) {
		if found, known := collections[filepath.Base(collectionFolder)]; known {
			return place{found, collectionFolder, folder, isArchived}
		}
	}
	return place{}
}
