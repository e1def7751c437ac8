package eventcatalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

func (c *catalog) readDomain(r *resource) {
	c.readParts(r, "domains", "systems", "services", "agents")
	c.readExchanges(r, graph.Sends, "to")
	c.readExchanges(r, graph.Receives, "from")
}

func (c *catalog) readSystem(r *resource) {
	c.readParts(r, "services", "agents", "containers")
}

func (c *catalog) readService(r *resource) {
	if r.matter.Get("externalSystem").Flag() {
		r.Entity.Type = "external"
	}
	r.refer("writesTo", graph.DependsOn, graph.KindResource, false)
	r.refer("readsFrom", graph.DependsOn, graph.KindResource, false)
	c.readExchanges(r, graph.Sends, "to")
	c.readExchanges(r, graph.Receives, "from")
}

func (*catalog) readDataStore(r *resource) {
	r.Entity.Type = r.matter.Get("container_type").Term()
	for _, key := range []string{"technology", "classification", "residency", "retention"} {
		r.annotate(key, r.matter.Get(key).Prose())
	}
}

// partKinds maps each list in a domain or system to the kind of its items.
var partKinds = map[string]string{
	"domains": graph.KindDomain, "systems": graph.KindSystem, "containers": graph.KindResource,
	"services": graph.KindComponent, "agents": graph.KindComponent,
}

// readParts states each relation at the part where it can, since an entity's
// system comes from its own references.
func (c *catalog) readParts(whole *resource, keys ...string) {
	for _, key := range keys {
		for _, item := range whole.matter.Relation(key).Items() {
			id := item.ID("id")
			if part := c.find(partKinds[key], id); part != nil {
				part.References = append(part.References, graph.Reference{
					Relation: graph.PartOf, Target: whole.Entity.Ref, File: new(item.Name), Line: int32(item.Line()),
				})
			} else if reference, valid := item.Refer(graph.PartOf, partKinds[key], id); valid {
				reference.Inverse = true
				whole.References = append(whole.References, reference)
			}
		}
	}
}

// placeByFolder makes a resource that no system or domain lists a part of the one whose
// folder it is in. Only domains hold messages, systems and domains.
func (c *catalog) placeByFolder(r *resource) {
	namesWhole := func(each graph.Reference) bool { return each.Relation == graph.PartOf && !each.Inverse }
	if r.isFlat || slices.ContainsFunc(r.References, namesWhole) {
		return
	}
	fitsSystem := r.kind == graph.KindComponent || r.kind == graph.KindResource
	for folder := range files.UpFrom(filepath.Dir(r.folder)) {
		if whole := c.byFolder[folder]; whole != nil && whole.Entity.Ref != r.Entity.Ref &&
			(whole.kind == graph.KindDomain || whole.kind == graph.KindSystem && fitsSystem) {
			r.References = append(r.References, graph.Reference{Relation: graph.PartOf, Target: whole.Entity.Ref})
			return
		}
	}
}

// readExchanges reads sends or receives, whose items list their channels under channelsKey.
func (c *catalog) readExchanges(r *resource, relation graph.Relation, channelsKey string) {
	for _, item := range r.matter.Relation(string(relation)).Items() {
		kind, id := c.splitID(item.ID("id"))
		details := item.Aside()
		channels := c.channels(details.Get(channelsKey))
		if relation == graph.Sends {
			c.sentTo[strings.ToLower(id)] = append(c.sentTo[strings.ToLower(id)], channels...)
		}
		use := graph.Use{
			Version: details.Get("version").Pin(), Fields: details.Get("fields").Terms(), Channels: addresses(channels),
		}
		item.Exchange(graph.Exchange{
			Service: string(r.Entity.Ref), ServiceMatch: graph.MatchRef, Relation: relation,
			Evidence: graph.Declared, Use: use,
		}, kind, "", id)
	}
}
