package autocatalog

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/frontmatter"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file reads a catalog of agents: <folder>/<id>/autocatalog.json, a page in its place, or models/<id>.yaml.

// agentPlace returns the resource that a path suggests, and the folder of its catalog.
func agentPlace(path string) (found resourceID, root string) {
	name := filepath.Base(path)
	if name != manifestName && name != pageNames[0] && filepath.Ext(name) != ".yaml" {
		return resourceID{}, ""
	}
	path, _ = filepath.Abs(path)
	home := filepath.Dir(path)
	if stem, isYAML := strings.CutSuffix(path, ".yaml"); isYAML {
		home = stem
	}
	folder := filepath.Dir(home)
	// In events/tools/Lent, the second folder is a domain.
	if root = filepath.Dir(folder); kindOfFolder[filepath.Base(root)] != "" && name == manifestName {
		return resourceID{}, ""
	}
	for word, kind := range kinds {
		if kind.folder == filepath.Base(folder) && (word == "model" || filepath.Ext(name) != ".yaml") {
			return resourceID{kind: word, id: form.NameFromPath(filepath.Base(home))}, root
		}
	}
	return resourceID{}, ""
}

// Wants reports whether a file that is neither JSON nor YAML may be Autocatalog's.
func Wants(path string) bool {
	found, _ := agentPlace(path)
	return found.kind != ""
}

var (
	ownerLine = lazy.Regexp(`(?m)^owner: *\S`)
	modelLine = lazy.Regexp(`(?m)^model(_id)?: *\S`)
	idLine    = lazy.Regexp(`(?m)^id:`)
)

// openAgentFile parses a page that has no manifest beside it, or a model's YAML. Other tools have such files too,
// so it must have an owner, and name a model or lie beside the agents.
func (c *catalog) openAgentFile(file files.File, at resourceID, root string) document {
	opened, isPage := c.File(file.Path), filepath.Base(file.Path) == pageNames[0]
	if isPage && c.FirstBeside(opened, "", manifestName) != "" {
		return document{}
	}
	text, encoding, err := c.Text(file.Path, frontmatter.MaxSize)
	marked := modelLine().Match(text)
	if at.kind != "agent" && at.kind != "model" {
		_, _, missing := c.Find(filepath.Join(root, kinds["agent"].folder))
		// A domain with an id is EventCatalog's.
		marked = missing == nil && (at.kind != "domain" || !idLine().Match(text))
	}
	if err != nil || !marked || !ownerLine().Match(text) {
		return document{}
	}
	var page frontmatter.Page
	var fault *yamljson.Fault
	if isPage {
		page, fault = frontmatter.Parse(text)
	} else if page.Matter, fault = yamljson.Parse(text, 1); fault == nil && !yamljson.Of(page.Matter).IsMapping() {
		const message = `this file must be one mapping of "key: value", with a plain space after each colon`
		fault = &yamljson.Fault{Line: 1, Message: message}
	}
	if fault != nil {
		c.Lose(file, opened.Lost(fault.Line, "%s", fault.Message))
	}
	c.AddFindings(encoding...)
	return document{file, opened.Root(page.Matter)}
}

// agentRelations has the keys by which each kind names others.
var agentRelations = map[string][]struct {
	key, kind string
	how       graph.Reference
}{
	"agent": {
		{"model", "model", needs}, {"tools", "tool", needs}, {"servers", "mcp-server", needs},
		{"policies", "policy", graph.Reference{Relation: graph.About, Inverse: true}},
	},
	"tool":     {{"server", "mcp-server", needs}},
	"workflow": {{"agents", "agent", needs}},
	"skill":    {{"plugin", "agent-plugin", graph.Reference{Relation: graph.PartOf}}},
	"agent-plugin": {
		{"skills", "skill", graph.Reference{Relation: graph.PartOf, Inverse: true}}, {"servers", "mcp-server", needs},
	},
}

var needs = graph.Reference{Relation: graph.DependsOn}

func (c *catalog) readAgent(d document, t resourceID) {
	c.Take(d.file.Path)
	t.id = cmp.Or(d.root.Get("id").Term(), t.id)
	evidence := graph.Declared
	if discovery := d.root.Get("discovery"); discovery.Filled() && discovery.ScalarAt("confidence") != "reviewed" {
		evidence = graph.Inferred
	}
	definition := c.definition(d.root, t, evidence)
	if definition == nil {
		return
	}
	entity := &definition.Entity
	fillCommon(entity, d.root, "name", "description")
	entity.Version, entity.Lifecycle = d.root.Get("version").Term(), strings.ToLower(d.root.Get("status").Term())
	if filepath.Ext(d.file.Path) != ".yaml" {
		entity.Document = c.page(d.root)
	}
	linkRepository(entity, d.root.Get("repository").Get("url"))
	for _, key := range strings.Fields("risk side_effects protocol provider model_id origin transport scope") {
		form.Annotate(entity, "autocatalog/"+key, d.root.Get(key).Prose())
	}
	for _, owner := range append(d.root.Get("owner").Items(), d.root.Get("owners").Items()...) {
		definition.References = append(definition.References, c.owner(owner, evidence)...)
	}
	domain, target := d.root.Get("domain"), d.root.Get("target")
	relateByName(definition, domain, graph.PartOf, graph.KindDomain, domain.Term(), graph.MatchOptional)
	relateByName(definition, target, graph.About, "", target.Term(), 0)
	for _, relation := range agentRelations[t.kind] {
		for _, item := range d.root.Relation(relation.key).Items() {
			relate(definition, item, relation.how, resourceID{kind: relation.kind, id: item.Term()})
		}
	}
	claim := func(key string, relation graph.Relation) {
		for _, item := range d.root.Relation(key).Items() {
			domain, id := splitID(item.ID("event"))
			item.Exchange(graph.Exchange{
				Service: string(entity.Ref), ServiceMatch: graph.MatchRef, Relation: relation, Evidence: evidence,
				Use: graph.Use{Fields: item.Aside().Get("fields").Terms()},
			}, graph.KindEvent, domain, id)
		}
	}
	claim("produces", graph.Sends)
	claim("consumes", graph.Receives)
	definition.AddDoubts(d.root.TakeDoubts(func(string) bool { return false })...)
}
