package autocatalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

// This file defines resources: all that is no message. Several files may describe one, and so may other catalogs.

// mapping is what one of Autocatalog's kinds becomes. The entity's type is that kind's name.
type mapping struct {
	entityKind string
	// scoped gives the entity its type as a namespace, so that a tool and an agent may share an id.
	scoped bool
	// folder is where a catalog of agents keeps them.
	folder string
}

var kinds = map[string]mapping{
	"service":      {entityKind: graph.KindComponent},
	"system":       {entityKind: graph.KindSystem},
	"table":        {entityKind: graph.KindResource},
	"collection":   {entityKind: graph.KindResource},
	"queue":        {entityKind: graph.KindResource},
	"domain":       {graph.KindDomain, false, "domains"},
	"agent":        {graph.KindComponent, false, "agents"},
	"tool":         {graph.KindComponent, true, "tools"},
	"workflow":     {graph.KindComponent, true, "workflows"},
	"mcp-server":   {graph.KindComponent, true, "mcp-servers"},
	"model":        {graph.KindResource, true, "models"},
	"policy":       {graph.KindAIResource, true, "policies"},
	"eval":         {graph.KindAIResource, true, "evals"},
	"skill":        {graph.KindAIResource, true, "agent-skills"},
	"agent-plugin": {graph.KindAIResource, true, "agent-plugins"},
}

// resourceID names a resource or a message. Its kind is Autocatalog's.
type resourceID struct {
	kind, namespace, id string
}

func service(id string) resourceID { return resourceID{kind: "service", id: id} }

// isResource reports whether the kind is one that makes entities, and is no message's.
func (t resourceID) isResource() bool { return kinds[t.kind].entityKind != "" }

func (t resourceID) reference() (graph.Reference, error) {
	// A data store's namespace is its server and its database, and a reference has one slash.
	namespace := strings.ReplaceAll(strings.TrimSuffix(t.namespace, "default/default"), "/", ".")
	if kinds[t.kind].scoped {
		namespace = t.kind
	}
	return refs.To(kinds[t.kind].entityKind, namespace, t.id)
}

// definition returns a resource's definition, and starts one at the value if there is none. It is nil after a finding.
func (c *catalog) definition(at form.Field, t resourceID, evidence graph.Evidence) *graph.Definition {
	named, err := t.reference()
	if err != nil {
		at.LeaveOut("%v", err)
	}
	if err != nil || t.id == "" {
		return nil
	}
	if c.resources[named.Target] == nil {
		entity := graph.Entity{Ref: named.Target, Name: t.id, Defined: true, Origin: at.Origin()}
		if t.kind != named.Target.Kind() {
			entity.Type = t.kind
		}
		c.resources[named.Target] = &graph.Definition{Entity: entity, Evidence: evidence, Joins: graph.JoinsAsPage}
		c.Define(c.resources[named.Target])
	}
	return c.resources[named.Target]
}

// relate gives a definition the relation how, written at the value, to a resource.
func relate(from *graph.Definition, at form.Field, how graph.Reference, to resourceID) {
	named, err := to.reference()
	if err != nil {
		at.LeaveOut("%v", err)
	}
	if err == nil && to.id != "" && named.Target != from.Entity.Ref {
		how.Target, how.Name, how.File, how.Line = named.Target, named.Name, new(at.Name), int32(at.Line())
		from.References = append(from.References, how)
	}
}

// relateByName is relate for a target that need not be in the graph. Its kind may be empty.
func relateByName(from *graph.Definition, at form.Field, relation graph.Relation, kind, id string, match graph.Match) {
	if name, err := refs.Message(kind, "", id); err == nil {
		from.References = append(from.References, graph.Reference{
			Relation: relation, Name: name, Match: graph.MatchSubject | match,
			File: new(at.Name), Line: int32(at.Line()),
		})
	}
}

// distinct keeps a relation once for each way in which it is known, as a service both reads and writes a table.
func distinct(references []graph.Reference) []graph.Reference {
	met := map[graph.Reference]bool{}
	return slices.DeleteFunc(references, func(reference graph.Reference) bool {
		reference.File, reference.Line = nil, 0
		repeat := met[reference]
		met[reference] = true
		return repeat
	})
}

// fillCommon gives an entity what it lacks of the keys that all of Autocatalog's resources have.
func fillCommon(entity *graph.Entity, from form.Field, titleKey, descriptionKey string) {
	if title := from.Get(titleKey).Prose(); string(title) != entity.Name {
		entity.Title = cmp.Or(entity.Title, title)
	}
	entity.Description = cmp.Or(entity.Description, from.Get(descriptionKey).Prose())
	if entity.Tags == nil {
		entity.Tags = from.Get("tags").Terms()
	}
}

func linkRepository(entity *graph.Entity, url form.Field) {
	if links := url.Links("Repository"); len(entity.Links) == 0 {
		entity.Links = links
	}
}
