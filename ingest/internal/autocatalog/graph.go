package autocatalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// This file reads a graph of resources, such as .autocatalog/resources.json.

const graphSpec = "autocatalog/graph-v1"

// resourceGraph is the state of reading one such file.
type resourceGraph struct {
	*catalog
	// bare holds the services of which a scan knows only the name, until a relationship needs their entity.
	bare map[resourceID]form.Field
	// parties holds the services that send or receive, and servers those of each endpoint.
	parties map[resourceID]bool
	servers map[resourceID][]resourceID
}

func resourceIDAt(ref form.Field) resourceID {
	if !ref.IsMapping() {
		return resourceID{}
	}
	return resourceID{strings.ToLower(ref.Get("kind").Term()), ref.Get("namespace").Term(), ref.Get("id").Term()}
}

func (t resourceID) isMessage() bool {
	return slices.Contains(graph.MessageKinds(), t.kind)
}

// domain returns a message's domain. In a company's graph, the namespace has the repository before it.
func (t resourceID) domain() string {
	return cmp.Or(t.namespace[strings.LastIndex(t.namespace, "/")+1:], "default")
}

// evidenceAt reads a provenance. Here, what is observed with a count was seen in spans.
func evidenceAt(item form.Field) graph.Evidence {
	provenance := provenanceIn(item.Aside().Get("provenance"), "", "declared")
	if provenance == "observed" && item.Get("evidence").ScalarAt("count") != "0" && item.Get("evidence").Filled() {
		return graph.Observed
	}
	return evidenceOf[provenance]
}

func (c *catalog) readGraph(d document) {
	c.Take(d.file.Path)
	g := resourceGraph{c, map[resourceID]form.Field{}, map[resourceID]bool{}, map[resourceID][]resourceID{}}
	resources, relationships := d.root.Relation("resources").Items(), d.root.Relation("relationships").Items()
	// A registry's subject is listed once for each version, and the newest counts.
	slices.SortStableFunc(resources, func(a, b form.Field) int {
		return form.CompareVersions(b.Get("ref").ScalarAt("version"), a.Get("ref").ScalarAt("version"))
	})
	unread := map[string]form.Field{}
	for _, item := range resources {
		switch t := resourceIDAt(item.Get("ref")); {
		case t.kind == "" || t.id == "":
			item.LeaveOut(`it needs a "ref" with a "kind" and an "id"`)
		case t.isMessage():
			g.readMessage(item, t)
		case t.kind == "service" && isBare(item):
			g.bare[t] = item
		case t.isResource():
			g.readResource(item, t)
		case !unread[t.kind].Exists():
			unread[t.kind] = item
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(unread)) {
		unread[kind].Note("invalid-field", "resources of the kind %s make no entities", redact.Quote(kind))
	}
	for _, item := range relationships {
		if from := resourceIDAt(item.Get("from")); item.ScalarAt("type") == "exposedBy" {
			g.servers[from] = append(g.servers[from], resourceIDAt(item.Get("to")))
		}
	}
	for _, item := range relationships {
		g.readRelationship(item)
	}
	// A party needs no entity of its own, which would keep its name from matching another catalog's alias.
	for _, item := range resources {
		if t := resourceIDAt(item.Get("ref")); g.bare[t].Exists() && !g.parties[t] {
			g.definition(item, t, evidenceAt(item))
		}
	}
}

func isBare(service form.Field) bool {
	attributes := service.Get("attributes")
	said := []form.Field{
		service.Get("owner"), service.Get("summary"), service.Get("tags"),
		attributes.Get("domains"), attributes.Get("system"), attributes.Get("repository"),
	}
	return evidenceAt(service) == graph.Inferred && !slices.ContainsFunc(said, form.Field.Filled)
}

func (g resourceGraph) readResource(item form.Field, t resourceID) {
	definition := g.definition(item, t, evidenceAt(item))
	if definition == nil {
		return
	}
	fillCommon(&definition.Entity, item, "title", "summary")
	definition.References = append(definition.References, g.ownerOf(item)...)
	attributes := item.Aside().Get("attributes").Mapping()
	linkRepository(&definition.Entity, attributes.Get("repository"))
	for _, domain := range attributes.Get("domains").Items() {
		relateByName(definition, domain, graph.PartOf, graph.KindDomain, domain.Term(), graph.MatchOptional)
	}
	// A data store's system is its engine, such as postgresql.
	system := attributes.Get("system")
	if t.kind != "service" {
		form.Annotate(&definition.Entity, "autocatalog/system", system.Prose())
		return
	}
	whole := resourceID{kind: "system", id: system.ID("id")}
	if g.definition(system, whole, definition.Evidence) != nil {
		relate(definition, system, graph.Reference{Relation: graph.PartOf}, whole)
	}
}

func (g resourceGraph) ownerOf(item form.Field) []graph.Reference {
	owner := item.Relation("owner")
	return g.owner(owner, evidenceOf[provenanceIn(item.Aside().Get("provenance"), "owner", "declared")])
}

// readMessage defines what a registry or another repository gave. A manifest counts before a scan's copy of it.
func (g resourceGraph) readMessage(item form.Field, t resourceID) {
	ref, err := refs.New(t.kind, t.domain(), t.id)
	if err != nil {
		item.LeaveOut("%v", err)
	}
	if err != nil || g.messages[ref] {
		return
	}
	g.messages[ref], item = true, item.Aside()
	attributes := item.Get("attributes").Mapping()
	message := &graph.Message{
		Provenance: provenanceIn(item.Get("provenance"), "schema", "declared"),
		Confidence: confidence(item.Get("confidence")), NeedsReview: item.Get("needsReview").Flag(),
		Channels: channelsIn(attributes.Get("transport")),
	}
	for _, key := range []string{"payloadSchema", "schema"} {
		if schema := attributes.Get(key); schema.IsMapping() && message.Schema == nil {
			g.InlineSchema(message, schema)
		}
	}
	entity := graph.Entity{
		Ref: ref, Name: t.id, Defined: true, Version: item.Get("ref").Get("version").Term(), Message: message,
		Lifecycle: strings.ToLower(attributes.Get("status").Term()), Origin: item.Origin(),
	}
	fillCommon(&entity, item, "title", "summary")
	g.Define(&graph.Definition{
		Entity: entity, Evidence: evidenceAt(item), References: g.ownerOf(item), Joins: graph.JoinsAsPage,
	})
}

// relationships says what each type means between two resources.
var relationships = map[string]graph.Relation{
	"reads": graph.DependsOn, "writes": graph.DependsOn, "calls": graph.DependsOn,
	"usesModel": graph.DependsOn, "usesTool": graph.DependsOn, "orchestrates": graph.DependsOn,
	"sends": graph.DependsOn, "produces": graph.DependsOn, "consumes": graph.DependsOn, "handles": graph.DependsOn,
	"belongsTo": graph.PartOf, "governedBy": graph.About, "evaluates": graph.About,
	"references": graph.About, "describes": graph.About, "relatesTo": graph.About,
	// These tell where a resource is written down or replies, and nothing of what needs it.
	"defines": "", "publishes": "", "repliesTo": "", "exposedBy": "",
}

// exchanges says what a type means between a resource and a message.
var exchanges = map[string]graph.Relation{
	"sends": graph.Sends, "produces": graph.Sends, "consumes": graph.Receives, "handles": graph.Receives,
}

func (g resourceGraph) readRelationship(item form.Field) {
	word, from, to := item.Get("type").Term(), resourceIDAt(item.Get("from")), resourceIDAt(item.Get("to"))
	relation, known := relationships[word]
	// Autocatalog draws "consumes" from what is consumed.
	if word == "governedBy" || word == "consumes" && (from.isMessage() || from.kind == "queue") {
		from, to = to, from
	}
	targets := []resourceID{to}
	if to.kind == "endpoint" && len(g.servers[to]) > 0 {
		targets = g.servers[to]
	}
	switch {
	case word == "" || from.id == "" || to.id == "":
		item.LeaveOut(`it needs a "type", and a "from" and a "to" that each have a "kind" and an "id"`)
	case !known:
		item.LeaveOut("ccg does not know the type %s", redact.Quote(word))
	case to.isMessage() && exchanges[word] != "" && from.isResource():
		g.exchange(item, from, exchanges[word], to)
	case from.isResource() && targets[0].isResource() && relation != "":
		start := item
		if g.bare[from].Exists() {
			start = g.bare[from]
		}
		if definition := g.definition(start, from, evidenceAt(start)); definition != nil {
			for _, target := range targets {
				relate(definition, item, graph.Reference{Relation: relation, Evidence: evidenceAt(item)}, target)
				if listed := g.bare[target]; listed.Exists() {
					g.definition(listed, target, evidenceAt(listed))
				}
			}
		}
	case relation == graph.DependsOn:
		item.LeaveOut("no dependency is known to run from the kind %s to this %s", redact.Quote(from.kind),
			redact.Quote(to.kind))
	}
}

func (g resourceGraph) exchange(item form.Field, party resourceID, relation graph.Relation, message resourceID) {
	exchange := graph.Exchange{
		Service: party.id, Relation: relation, Evidence: evidenceAt(item),
		Use: graph.Use{Fields: item.Aside().Get("attributes").Get("fields").Terms()},
	}
	if named, err := party.reference(); err == nil && party.kind != "service" {
		exchange.Service, exchange.ServiceMatch = string(named.Target), graph.MatchRef
	}
	g.parties[party] = true
	item.Exchange(exchange, message.kind, message.domain(), message.id)
}
