package backstage

import (
	"cmp"
	"context"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/asyncapi"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const asyncAPI = "asyncapi"

// Claims is what a catalog says.
type Claims struct {
	graph.Claims
	// specified holds what the definition of each API adds. It waits here, as the API may lose to a duplicate.
	specified map[*graph.Definition]*graph.Claims
}

func (c *Claims) add(result *outcome) {
	c.Findings = append(c.Findings, result.findings...)
	if result.definition != nil {
		c.Definitions = append(c.Definitions, result.definition)
	}
	if result.specified != nil {
		if c.specified == nil {
			c.specified = map[*graph.Definition]*graph.Claims{}
		}
		c.specified[result.definition] = result.specified
	}
}

// AddMessages adds to kept the messages and exchanges of those APIs that are among its definitions.
func (c Claims) AddMessages(kept *graph.Claims) {
	if len(c.specified) == 0 {
		return
	}
	catalogued := asyncapi.NewCatalogued(kept.Definitions)
	for _, definition := range kept.Definitions {
		if specified := c.specified[definition]; specified != nil {
			catalogued.Align(specified)
			kept.Definitions = append(kept.Definitions, specified.Definitions...)
			kept.Exchanges = append(kept.Exchanges, specified.Exchanges...)
		}
	}
}

// readDefinition reads spec.definition, once the entity's relations are known.
func (d *document) readDefinition(ctx context.Context, root, spec yamljson.Value) {
	// The definition is in place, with lines of the entity's file, unless a placeholder brought the spec in.
	written, inPlace := spec.Get("definition"), spec == root.Get("spec")
	if d.definition.Entity.Ref.Is(graph.KindAPI) {
		d.digestDefinition(written, inPlace)
	}
	// Supplied text gives no messages, and its $refs must lead to no file.
	if !d.definition.Entity.IsAsyncAPI() || d.file.supplied {
		d.checkPlaceholder(written)
		return
	}
	if written.IsEmpty() {
		d.ignore(cmp.Or(written.Line(), spec.Line()), asyncapi.InvalidDefinition,
			"spec.definition is absent, so this API gives no messages")
		return
	}
	if definition := d.openDefinition(written, inPlace); definition != nil {
		claims := asyncapi.Read(ctx, d.definition, definition, d.roots)
		d.findings, d.specified = append(d.findings, claims.Findings...), &claims
		asyncapi.DigestRest(d.definition.Entity.Specification, definition, claims, d.roots)
	}
}

// digestDefinition sets the Specification, by which check tells whether a definition in any language has changed.
func (d *document) digestDefinition(written yamljson.Value, inPlace bool) {
	entity := &d.definition.Entity
	if written.IsEmpty() {
		entity.Specification = &graph.Specification{}
		return
	}
	from := ""
	if d.served == nil && !d.file.supplied {
		from = d.file.path
	}
	digest := contracts.NewDigest(d.roots)
	switch p, isPlaceholder := d.asPlaceholder(written); {
	case isPlaceholder:
		digest.AddDefinitionFile(p.target, from)
	case written.IsScalar():
		digest.AddText([]byte(written.Written()), from)
	default:
		digest.AddNode(written.Node, from)
	}
	entity.Specification = digest.Specification()
	if contract.FormatOf(entity.Type) != nil {
		d.keepDefinition(digest, written, from, inPlace)
	}
}

// openDefinition returns nil, with a finding, when there is nothing to read.
func (d *document) openDefinition(written yamljson.Value, inPlace bool) *yamljson.Source {
	definition := &yamljson.Source{Root: written.Node, Origin: graph.Origin{File: d.file.name}}
	if d.served == nil {
		definition.Path = d.file.path
	}
	firstLine := 1
	if p, ok := d.asPlaceholder(written); ok {
		text, file, err := d.includeText(p)
		if err != nil {
			d.reportPlaceholder(p, graph.Ignored, err)
			return nil
		}
		written = yamljson.Of(&yaml.Node{Kind: yaml.ScalarNode, Value: string(text)})
		definition.Path, definition.Origin.File, d.definitionFile = file.Path, d.roots.Name(file.Path), file.Identity
	} else if inPlace && written.Node.Style&yaml.LiteralStyle != 0 {
		firstLine = written.Line() + 1
	} else if written.IsScalar() {
		definition.Origin = d.origin(written.Line())
	}
	if written.IsScalar() {
		var fault *yamljson.Fault
		if definition.Root, fault = yamljson.Parse([]byte(written.Written()), firstLine); fault != nil {
			d.reportDefinition(definition.Origin, fault)
			return nil
		}
	}
	if d.file.remote {
		setLine(definition.Root, 0)
	}
	return definition
}

func (d *document) reportDefinition(origin graph.Origin, fault *yamljson.Fault) {
	lead := "the definition gives no messages"
	if origin.Line == 0 && !d.file.remote {
		origin.Line = fault.Line
	} else {
		lead += fmt.Sprintf(": on its line %d", fault.Line)
	}
	d.findings = append(d.findings, graph.Finding{
		Rule: asyncapi.InvalidDefinition, Effect: graph.Ignored, Origin: origin, Message: lead + ": " + fault.Quoting(),
	})
}

// readLoneAsyncAPI returns the outcome of an AsyncAPI document met as a file. It counts unless an API names the file.
func (d *document) readLoneAsyncAPI(line int) outcome {
	finding := files.Noted("unused-definition", d.origin(line), "this AsyncAPI document gives no messages, "+
		`as no API names it: add an API entity with "type: asyncapi" and "definition: {$text: PATH}"`)
	return outcome{isAsyncAPI: true, findings: []graph.Finding{finding}}
}

func (c *catalog) markDefinitions() {
	for _, source := range c.sources {
		for outcome := range source.outcomes {
			if file := c.sources[outcome.definitionFile]; file != nil {
				file.isDefinition = true
			}
		}
	}
}
