package eventcatalog

import (
	"path/filepath"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

// Index tells the reader of flows, decisions and the like about the resources around them.
type Index struct {
	catalog *catalog
}

// Holders returns the resources in whose folders a file is, nearest first.
func (i Index) Holders(path string) (holders []graph.Ref) {
	path, _ = filepath.Abs(path)
	for folder := range files.UpFrom(filepath.Dir(path)) {
		if holder := i.catalog.byFolder[folder]; holder != nil {
			holders = append(holders, holder.Entity.Ref)
		}
	}
	return holders
}

// IsChannel reports whether an id names a channel, which is no entity.
func (i Index) IsChannel(id string) bool {
	return i.catalog.find(channelKind, id) != nil
}

// IsUser reports whether an owner's id is a person's.
func (i Index) IsUser(id string) bool {
	return i.catalog.find(graph.KindGroup, id) == nil && i.catalog.isUser(id)
}

func (c *catalog) isUser(id string) bool {
	return c.find(graph.KindUser, id) != nil || c.members[strings.ToLower(id)]
}

// readKnowledge ties a resource to the entities, flows and data products that it lists.
func (r *resource) readKnowledge() {
	tie := func(key, kind string, relation graph.Relation) {
		for _, item := range r.matter.Get(key).Items() {
			if name, err := refs.Message(kind, "", item.ID("id")); err == nil {
				r.References = append(r.References, graph.Reference{
					Relation: relation, Inverse: true, Name: name, Line: int32(item.Line()),
					Match: graph.MatchSubject | graph.MatchOptional,
				})
			}
		}
	}
	tie("entities", graph.KindDomainEntity, graph.About)
	tie("flows", graph.KindFlow, graph.About)
	tie("data-products", graph.KindDataProduct, graph.PartOf)
}
