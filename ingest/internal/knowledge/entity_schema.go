package knowledge

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// readSchemaProperties adds those of the schema that the page names, unless the page lists them itself.
func (p *page) readSchemaProperties() {
	at := p.matter.Get("schema")
	written := at.Term()
	if !strings.Contains(written, ".") {
		return // Other sites name a type of schema.org here.
	}
	// The path starts at the repository, which holds the folder of entities. One from the page works too.
	if p.reader.FirstBeside(at.File, written, "") == "" && !strings.Contains(written, "://") {
		written = strings.Repeat("../", p.depth+1) + written
	}
	var read graph.Message
	p.reader.Schema(&read, "", at, written, "")
	tree, _ := yamljson.Parse([]byte(read.Schema.Text), 1) // A schema that does not parse has no fields.
	// What is odd in the schema is not the page's fault.
	root := (&form.File{Claims: &graph.Claims{}}).Root(tree)
	listed := p.knowledge.Properties
	for _, field := range read.Fields {
		if slices.ContainsFunc(listed, func(property graph.Property) bool { return property.Name == field.Path }) {
			continue
		}
		details := detailsAt(root, field.Path)
		p.knowledge.Properties = append(p.knowledge.Properties, graph.Property{
			Name: field.Path, Type: strings.Join(field.Types, " or "), Required: field.Required,
			Enum: details.Get("enum").Terms(), Description: details.Get("description").Prose(),
		})
	}
}

// detailsAt returns the schema of a path such as items[].sku, if it is written out in place.
func detailsAt(schema form.Field, path string) form.Field {
	for part := range strings.SplitSeq(path, ".") {
		schema = schema.Get("properties").Get(strings.TrimRight(part, "[]"))
		for range strings.Count(part, "[]") {
			schema = schema.Get("items")
		}
	}
	return schema
}
