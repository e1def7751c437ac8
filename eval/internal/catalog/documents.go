package catalog

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Documents is the text that the baselines read: one document for each entity.
type Documents struct {
	// Texts is in the order of the entities.
	Texts []string
	// Own counts the documents taken from files. The rest are rebuilt.
	Own int

	catalog *Catalog
	at      map[graph.Ref]int
}

// Documents gives each entity its YAML, followed by the service graph's rows in
// which it is the client or the server. With fromFiles, the YAML is read from
// where the entity was defined; otherwise no file is opened.
func (c *Catalog) Documents(fromFiles bool) (*Documents, error) {
	documents, sources := &Documents{catalog: c, at: map[graph.Ref]int{}}, files{}
	for _, ref := range c.Refs {
		entity, calls := c.Entities[ref], c.callsOf(ref)
		// An incident answers no question, and would only take a place in the top k.
		if ref.Is(graph.KindIncident) || !entity.Defined && calls == "" {
			continue
		}
		var text string
		if fromFiles && entity.Defined {
			text = sources.documentOf(entity)
		}
		if text != "" {
			documents.Own++
		} else {
			var err error
			if text, err = c.rebuild(entity); err != nil {
				return nil, fmt.Errorf("writing %s as YAML: %w", ref, err)
			}
		}
		documents.at[ref] = len(documents.Texts)
		documents.Texts = append(documents.Texts, "---\n"+text+calls)
	}
	return documents, nil
}

// callsOf uses the catalog's names, so that no baseline has to match an alias.
func (c *Catalog) callsOf(ref graph.Ref) string {
	var rows strings.Builder
	for _, edge := range c.edgesAt[ref] {
		if edge.Relation != graph.Calls {
			continue
		}
		if rows.Len() == 0 {
			rows.WriteString("observedCalls:\n")
		}
		fmt.Fprintf(&rows, "  - {client: %s, server: %s", edge.From.Name(), edge.To.Name())
		if edge.Requests != nil {
			rows.WriteString(", requests: " + strconv.FormatFloat(*edge.Requests, 'f', -1, 64))
		}
		rows.WriteString("}\n")
	}
	return rows.String()
}

// rebuild writes what the graph keeps of an entity, in about Backstage's shape.
func (c *Catalog) rebuild(entity graph.Entity) (string, error) {
	var document struct {
		Kind     string
		Metadata struct {
			Name               string
			Namespace          string                `yaml:",omitempty"`
			Title, Description graph.Text            `yaml:",omitempty"`
			Tags               []string              `yaml:",omitempty,flow"`
			Labels             map[string]string     `yaml:",omitempty"`
			Annotations        map[string]graph.Text `yaml:",omitempty"`
		}
		Spec struct {
			Type, Lifecycle string                         `yaml:",omitempty"`
			Relations       map[graph.Relation][]graph.Ref `yaml:",omitempty"`
		} `yaml:",omitempty"`
	}
	metadata, spec := &document.Metadata, &document.Spec
	document.Kind, metadata.Name = entity.Ref.Kind(), entity.Name
	metadata.Title, metadata.Description = entity.Title, entity.Description
	metadata.Tags, metadata.Labels, metadata.Annotations = entity.Tags, entity.Labels, entity.Annotations
	if namespace := entity.Ref.Namespace(); namespace != "default" {
		metadata.Namespace = namespace
	}
	spec.Type, spec.Lifecycle, spec.Relations = entity.Type, entity.Lifecycle, map[graph.Relation][]graph.Ref{}
	for _, edge := range c.edgesAt[entity.Ref] {
		if edge.From == entity.Ref && edge.Relation != graph.Calls {
			spec.Relations[edge.Relation] = append(spec.Relations[edge.Relation], edge.To)
		}
	}
	return textfile.YAML(document)
}

// Fetch returns what a catalog API gives for an entity: its document, and the
// relations that lead to it, which Backstage adds too.
func (d *Documents) Fetch(ref graph.Ref) string {
	var text strings.Builder
	if at, exists := d.at[ref]; exists {
		text.WriteString(d.Texts[at])
	} else {
		fmt.Fprintf(&text, "---\nnotDefined: %s\n", ref)
	}
	heading := "relations:\n"
	for _, edge := range d.catalog.edgesAt[ref] {
		inNoCatalog := edge.Relation == graph.Calls || edge.Relation == graph.Affects || edge.Relation == graph.RunsOn
		if inNoCatalog || edge.From == ref && d.states(ref, edge) {
			continue
		}
		if edge.From == ref {
			fmt.Fprintf(&text, "%s  - {%s: %s}\n", heading, edge.Relation, edge.To)
		} else {
			fmt.Fprintf(&text, "%s  - {%s: this, from: %s}\n", heading, edge.Relation, edge.From)
		}
		heading = ""
	}
	return text.String()
}

// states reports whether an entity's document names the target of its edge. It
// does not when the target states the edge, as with dependencyOf.
func (d *Documents) states(ref graph.Ref, edge graph.Edge) bool {
	at, exists := d.at[ref]
	return exists && d.catalog.NamesIn(d.Texts[at])[edge.To.Name()]
}
