package autocatalog

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file makes APIs of the specifications that name a service, in a block or in a sidecar.

// isSpecification is true of documents whose block names a service, and no message.
func isSpecification(root form.Field) bool {
	return root.First("openapi", "asyncapi", "specification").Filled()
}

var blockLine = lazy.Regexp(`(?m)^["']?` + blockKey + `["']?:`)

// openSpecification parses an API's YAML that has a block, in the folder where Autocatalog looks for it.
func (c *catalog) openSpecification(file files.File, name string) document {
	if extension := filepath.Ext(name); extension != ".yaml" && extension != ".yml" ||
		!slices.Contains(strings.Split(filepath.ToSlash(file.Path), "/"), "contracts") {
		return document{}
	}
	text, _, err := c.Text(file.Path, contracts.MaxSize)
	if err != nil || !bytes.Contains(text, []byte(blockKey)) || !blockLine().Match(text) {
		return document{}
	}
	opened := c.File(file.Path)
	root, fault := yamljson.Parse(text, 1)
	if fault != nil {
		c.Lose(file, opened.Lost(fault.Line, "%s", fault.Message))
	}
	if !isSpecification(opened.Root(root)) {
		return document{}
	}
	return document{file, opened.Root(root)}
}

var specificationEndings = strings.Fields(".yaml .yml .json .wsdl .xsd .xml .graphql .gql .raml .proto")

func (c *catalog) readSpecification(d document) {
	block, name := d.root.Get(blockKey), filepath.Base(d.file.Path)
	stem, relation := strings.TrimSuffix(name, filepath.Ext(name)), graph.ProvidesAPI
	if d.root.Get("specification").Filled() {
		// A sidecar's service may as well be one that calls the API.
		block, stem, relation = d.root.Get("specification"), strings.TrimSuffix(name, sidecarEnding), graph.About
		if name = c.FirstBeside(d.root.File, stem, specificationEndings...); name == "" {
			cause := d.root.Lost(d.root.Line(), "no specification named %s is beside this file", redact.Quote(stem))
			c.Lose(d.file, cause)
			return
		}
	}
	written := block.Mapping().Relation("service")
	// Many services call their file openapi.yaml.
	id := form.NameFromPath(stem)
	ref, err := refs.New(graph.KindAPI, written.Term(), id)
	if err != nil {
		block.LeaveOut("%v", err)
		return
	}
	c.Take(d.file.Path)
	definition := &graph.Definition{Evidence: graph.Declared, Joins: graph.JoinsAsPage, Entity: graph.Entity{
		Ref: ref, Name: id, Defined: true, Origin: d.root.Origin(),
	}}
	c.attachSpecification(definition, d.root, name)
	fillCommon(&definition.Entity, block, "name", "summary")
	fillCommon(&definition.Entity, d.root.Get("info"), "title", "description")
	if provider := service(written.Term()); relation == graph.ProvidesAPI {
		relate(definition, written, graph.Reference{Relation: relation, Inverse: true}, provider)
	} else {
		relateByName(definition, written, relation, graph.KindComponent, provider.id, 0)
	}
	c.Define(definition)
}

var formatKey = lazy.Regexp(`\b(openapi|asyncapi)["']?\s*:`)

var typeOfEnding = map[string]string{"proto": contract.GRPC, "gql": contract.GraphQL}

// attachSpecification gives an API the file of that name beside the value. The API's type is the format that the file
// declares, else its extension.
func (c *catalog) attachSpecification(definition *graph.Definition, at form.Field, name string) {
	entity, path, digest := &definition.Entity, filepath.Join(filepath.Dir(at.Path), name), c.Digest(at.File, name)
	text, _, err := c.Text(path, contracts.MaxSize)
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
	entity.Type, entity.Specification = cmp.Or(typeOfEnding[ending], ending), digest.Specification()
	if found := formatKey().FindSubmatch(text); found != nil && contract.FormatOf(entity.Type) == nil {
		entity.Type = string(found[1])
	}
	if contract.FormatOf(entity.Type) == nil {
		return
	}
	api := &graph.APISource{Format: entity.Type}
	if err == nil {
		err = digest.Keep(entity.Specification, api, string(text), path)
	}
	if err != nil {
		entity.Specification.NotKept = err.Error()
		at.Note("unread-definition", "the definition is not kept, so no change to it can be compared: %v", err)
		return
	}
	definition.Amend().API = api
}
