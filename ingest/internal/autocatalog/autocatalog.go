// Package autocatalog reads Autocatalog's manifests, its blocks in and beside schemas, its
// graphs of resources, its agents, and the files in which consumers say what they read.
package autocatalog

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	manifestName  = "autocatalog.json"
	consumersName = "autocatalog.consumes.json"
	sidecarEnding = ".autocatalog.json"
	blockKey      = "x-autocatalog"
)

// catalog is the state of one Read.
type catalog struct {
	*form.Reader
	// described holds the identities of the schemas that a manifest or a sidecar describes.
	described map[string]bool
	// teams and messages hold those that are defined.
	teams, messages map[graph.Ref]bool
	resources       map[graph.Ref]*graph.Definition
}

// document is a parsed file.
type document struct {
	file files.File
	root form.Field
}

// Read takes the files of Autocatalog from a listing.
func Read(ctx context.Context, listing *files.Listing) graph.Claims {
	c := &catalog{
		Reader: form.NewReader(ctx, listing), described: map[string]bool{},
		teams: map[graph.Ref]bool{}, messages: map[graph.Ref]bool{}, resources: map[graph.Ref]*graph.Definition{},
	}
	var manifests, sidecars, schemas, graphs []document
	for file := range c.Files {
		if ctx.Err() != nil {
			break
		}
		name := strings.ToLower(filepath.Base(file.Path))
		d := c.open(file, name)
		agent, root := agentPlace(file.Path)
		if agent.kind != "" && name != manifestName {
			d = c.openAgentFile(file, agent, root)
		}
		switch {
		case !d.root.IsMapping():
		case agent.kind != "" && !slices.Contains(graph.MessageKinds(), d.root.ScalarAt("kind")):
			c.readAgent(d, agent)
		case d.root.ScalarAt("spec") == graphSpec || isSavedGraph(file.Path):
			graphs = append(graphs, d)
		case name == consumersName || listsConsumers(d.root):
			c.readConsumers(d)
		case isSpecification(d.root):
			isSidecar := d.root.Get("specification").Filled() && strings.HasSuffix(name, sidecarEnding)
			if isSidecar || d.root.Get(blockKey).Filled() {
				c.readSpecification(d)
			}
		case strings.HasSuffix(name, sidecarEnding):
			sidecars = append(sidecars, d)
		case name == manifestName || isManifest(d.root):
			manifests = append(manifests, d)
		case d.root.Get(blockKey).Filled():
			schemas = append(schemas, d)
		}
	}
	c.define(ctx, c.entries(manifests, sidecars, schemas))
	for _, d := range graphs {
		c.readGraph(d)
	}
	for _, definition := range c.resources {
		definition.References = distinct(definition.References)
	}
	return c.Claims
}

var contentMark = lazy.Regexp(`"x-autocatalog"\s*:|"spec"\s*:\s*"autocatalog/|"consumes"\s*:\s*\[\s*\{`)

// open parses a file if its name or its text suggests Autocatalog.
func (c *catalog) open(file files.File, name string) document {
	if filepath.Ext(name) != ".json" {
		return c.openSpecification(file, name)
	}
	called := name == manifestName || name == consumersName || strings.HasSuffix(name, sidecarEnding) ||
		isSavedGraph(file.Path)
	text, encoding, err := c.Text(file.Path, contracts.MaxSize)
	if err != nil && called {
		c.Lose(file, files.Unreadable(c.Name(file.Path), err))
	}
	// Most JSON is other tools', and a plain search is far quicker than the pattern.
	ours := called || bytes.Contains(text, []byte("autocatalog"))
	marked := (ours || bytes.Contains(text, []byte(`"consumes"`))) && contentMark().Match(text)
	if err != nil || !called && !marked {
		return document{}
	}
	opened := c.File(file.Path)
	root, fault := yamljson.Parse(text, 1)
	switch {
	case fault != nil && ours:
		// Parse takes what does not open as JSON for YAML, and would blame that.
		if _, asJSON := yamljson.ReadJSON("", text); len(asJSON) > 0 {
			fault = &yamljson.Fault{Line: asJSON[0].Line, Message: asJSON[0].Message}
		}
		c.Lose(file, opened.Lost(fault.Line, "%s", fault.Quoting()))
	case called && !yamljson.Of(root).IsMapping():
		c.Lose(file, opened.Lost(1, "this file must hold one JSON object"))
	case ours:
		c.AddFindings(encoding...)
	}
	return document{file, opened.Root(root)}
}

func isManifest(root form.Field) bool {
	return strings.HasPrefix(root.ScalarAt("spec"), "autocatalog/") && root.Get("id").Filled()
}

func isSavedGraph(path string) bool {
	return filepath.Base(path) == "resources.json" && filepath.Base(filepath.Dir(path)) == ".autocatalog"
}

func listsConsumers(root form.Field) bool {
	items := root.Get("consumes").Items()
	return len(items) > 0 && items[0].Get("service").Filled() && items[0].Get("event").Filled()
}

// readConsumers reads what services say of other teams' messages.
func (c *catalog) readConsumers(d document) {
	c.Take(d.file.Path)
	for _, item := range d.root.Relation("calls").Items() {
		if !item.IsMapping() {
			item.LeaveOut(`write it as {"service": "name", "target": "name"}`)
		} else if caller := c.definition(item, service(item.ID("service")), graph.Declared); caller != nil {
			how := graph.Reference{Relation: graph.DependsOn, Evidence: graph.Declared}
			relate(caller, item, how, service(item.ID("target")))
		}
	}
	claimUses(d.root.Relation("consumes"), graph.Receives)
	claimUses(d.root.Relation("receives"), graph.Receives)
	claimUses(d.root.Relation("sends"), graph.Sends)
}

func claimUses(list form.Field, relation graph.Relation) {
	for _, item := range list.Items() {
		if !item.IsMapping() {
			item.LeaveOut(`write it as {"service": "name", "event": "domain/id"}`)
			continue
		}
		kind, key := graph.KindEvent, "event"
		if item.Get("id").Filled() {
			kind, key = "", "id"
		}
		domain, id := splitID(item.ID(key))
		item.Exchange(graph.Exchange{
			Service: item.ID("service"), Relation: relation, Evidence: graph.Declared,
			Use: graph.Use{Version: item.Aside().Get("version").Pin(), Fields: item.Aside().Get("fields").Terms()},
		}, kind, domain, id)
	}
}

func splitID(text string) (domain, id string) {
	if domain, id, _ = strings.Cut(text, "/"); domain == "" || id == "" {
		return "", text
	}
	return domain, id
}
