package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

func fronted(lines ...string) string {
	return "---\n" + strings.Join(lines, "\n") + "\n---\n"
}

// subjects has a line for each piece of knowledge, such as "term:a about>b", with "?" after an optional name.
func subjects(claims graph.Claims) (lines []string) {
	for _, definition := range claims.Definitions {
		line := string(definition.Entity.Ref)
		for _, reference := range definition.References {
			if line += " " + string(reference.Relation) + ">" + string(reference.Target); reference.Target == "" {
				line += reference.Name
			}
			if reference.Match&graph.MatchOptional != 0 {
				line += "?"
			}
		}
		if definition.Entity.Ref.IsKnowledge() {
			lines = append(lines, line)
		}
	}
	return lines
}

var knowledgeCases = []catalogCase{
	{
		name: "every spelling of a subject",
		files: tree{
			"a/b/decisions/deep/one.md": fronted("about:", "- component:a", "- b", "- service/PaymentService", "- event/pay/paid", "- {type: container, id: db}", "- team: x", "- Big Thing", "- channel/bus"),
			"runbooks/two.md":           fronted("about: a, resource:eu/db", "owners: [user:u, team/t]"),
		},
		want: list(
			"decision:one about>component:a about>b about>component:PaymentService about>event:pay/paid about>resource:db about>group:x about>Big%20Thing",
			"runbook:two ownedBy>group:t ownedBy>user:u about>a about>resource:eu/db",
		),
	},
	{
		name: "an ordinary repository is silent",
		files: tree{
			"c.yaml": component("a", ""), "decisions/0001.md": "# Use Go\n", "runbooks/README.md": fronted("title: Runbooks", "summary: All"),
			"glossary/a.md": fronted("title: A", "aliases: [/old/a]", "weight: 1"), "flows/a.md": fronted("title: [broken"), "designs/rule.md": "---\n\nText under a rule\n",
			"decisions/template.md": fronted("status: '{proposed | accepted}'"), "docs/a.md": fronted("about: How we work"), "designs/b.md": fronted("resources: [{src: a.png}]"),
		},
	},
	{
		name: "glossaries",
		files: tree{
			"domains/Shop/index.md": fronted("id: Shop", "version: 1"), "domains/Shop/ubiquitous-language.mdx": fronted("dictionary: [{id: Sales Tax, name: Sales tax}]"),
			"glossary/many.md": fronted("about: domain/pay", "terms: [{term: Refund}, {id: fee, domain: bank}, {summary: none}]"),
			"glossary/map.md":  fronted("terms: {SKU: A product's number}"),
		},
		want:     list("term:shop/sales%20tax about>domain:shop", "term:pay/refund about>domain:pay", "term:bank/fee about>domain:pay about>domain:bank?", "term:sku"),
		findings: list(`glossary/many.md:3 lost invalid-document ~ has no name`),
	},
	{
		name:  "files that only share a name are both kept",
		files: tree{"cart/docs/runbooks/restart.md": fronted("about: cart"), "pay/docs/runbooks/restart.md": fronted("about: pay")},
		want:  list("runbook:cart/restart about>cart", "runbook:pay/restart about>pay"),
	},
	{
		name: "EventCatalog's pages",
		files: tree{
			"channels/bus/index.md":         fronted("id: bus", "version: 1"),
			"adrs/a/index.md":               fronted("id: a", "appliesTo: [{type: flow, id: Buy}, {type: channel, id: bus}]", "supersedes: [{id: a, version: 1}]"),
			"adrs/a/versioned/1/index.md":   fronted("id: a", "status: superseded"),
			"flows/Buy/index.mdx":           fronted("id: BuyFlow", "steps: [{id: 1, message: {id: Paid}}]"),
			"flows/Buy/changelog.mdx":       fronted("createdAt: 2025-01-01"),
			"data-products/Sales/index.mdx": fronted("id: sales", "inputs: [{id: Paid}, {id: bus}]", "outputs: [{id: db}]"),
			"docs/runbooks/a-b-runbook.mdx": fronted("title: A", "summary: B"),
			"docs/sketch.ecstudio":          `{"id": "s", "nodes": [{"id": "1", "type": "service", "data": {"service": {"id": "new"}}}, {"id": "2", "type": "note"}], "edges": [{"source": "1", "target": "2"}]}`,
		},
		want: list(
			"decision:a about>flow:BuyFlow", "data-product:sales dependsOn>Paid about>db", "runbook:a-b-runbook about>component:a-b? about>component:ab?",
			"design:s about>component:new?", "flow:buyflow about>Paid",
		),
	},
	{
		name: "faults",
		files: tree{
			"c.yaml": component("a", ""), "decisions/a.md": fronted("about: a", "date: 01/02/2025"), "decisions/b.md": fronted("title: B", "about: [a"),
			"decisions/c.md": "---\nabout: a\n", "decisions/d.md": fronted("About: a"), "decisions/e.md": fronted("about: 'component:'"),
			"designs/f.md": fronted("relations: [{from: a}]", "notes:", "  -\u00a0Why"), "flows/g.md": fronted("steps:", "- {id: a, next: b}"), "h.ecstudio": "{}",
		},
		want: list("decision:a about>a", "decision:d", "decision:e", "design:f", "flow:g"),
		findings: list(
			"decisions/b.md:3 lost invalid-document", "decisions/c.md:1 lost invalid-document ~ never closed", "h.ecstudio:1 lost invalid-document ~ not read",
			"decisions/a.md:3 noted invalid-field ~ day-first", "decisions/d.md:2 ignored misspelt-field", "decisions/e.md:2 ignored invalid-field ~ empty part",
			`designs/f.md:2 noted invalid-field ~ "to"`, "designs/f.md:4 noted invalid-field ~ no-break", `flows/g.md:3 noted invalid-field ~ no step has the id "b"`,
		),
	},
}

func TestKnowledge(t *testing.T) {
	for _, test := range knowledgeCases {
		t.Run(test.name, func(t *testing.T) {
			test.files.enter(t)
			claims := read(t, catalogs("."))
			equal(t, "knowledge", subjects(claims), test.want)
			checkFindings(t, claims.Findings, test.findings)
		})
	}
}

func TestKnowledgeKeepsItsStructure(t *testing.T) {
	tree{
		"decisions/new.md": fronted("supersedes: old.md", "status: Accepted", "date: 3 March 2025") + "\n# The new way\n", "decisions/old.md": fronted("status: accepted"),
		"designs/d.md": fronted("resources: [service/Web, {ref: 'event:paid', label: Paid, group: G, note: N}]",
			"relations: [{from: web, relation: sends, to: event/paid}, {from: service/Web, to: db, label: L}]", "notes: [Why]"),
		"entities/e.md": fronted("identifier: id", "properties: {id: string, lines: {type: array, items: {properties: [{name: sku, references: Product}]}}}"),
		"flows/f.md":    fronted("groups: [{name: Front, steps: [a]}]", "steps: [{id: a, actor: Buyer}, {service: web, lane: Back}, Wait a day]"),
		"glossary/t.md": fronted("synonyms: x, y z") + "# T\nThe meaning.\n\nMore.\n",
	}.enter(t)
	got := map[graph.Ref]graph.Knowledge{}
	var texts []string
	for _, definition := range read(t, catalogs(".")).Definitions {
		entity := definition.Entity
		if got[entity.Ref] = *entity.Knowledge; entity.Title != "" {
			texts = append(texts, fmt.Sprintf("%s|%s|%s|%s", entity.Title, entity.Description, entity.Lifecycle, entity.Date().Format("2006-01-02")))
		}
	}
	equal(t, "texts", texts, list("The new way||accepted|2025-03-03", "T|The meaning.||0001-01-01"))
	equal(t, "structure", got, map[graph.Ref]graph.Knowledge{
		"decision:new": {Supersedes: []graph.Ref{"decision:old"}}, "decision:old": {SupersededBy: []graph.Ref{"decision:new"}}, "term:t": {Synonyms: list("x", "y z")},
		"entity:e": {Identifier: "id", Properties: []graph.Property{{Name: "id", Type: "string"}, {Name: "lines", Type: "array"}, {Name: "lines[].sku", References: "entity:product"}}},
		"design:d": {Diagram: &graph.Diagram{
			Boxes:  []graph.Box{{ID: "1", Names: "component:Web"}, {ID: "2", Names: "event:paid", Label: "Paid", Group: "G", Note: "N"}, {ID: "3", Names: "db"}},
			Arrows: []graph.Arrow{{From: "1", To: "2", Relation: graph.Sends}, {From: "1", To: "3", Label: "L"}}, Notes: []graph.Text{"Why"},
		}},
		"flow:f": {Diagram: &graph.Diagram{
			Boxes:  []graph.Box{{ID: "1", Kind: "actor", Label: "Buyer", Group: "Front"}, {ID: "2", Names: "component:web", Group: "Back"}, {ID: "3", Kind: "step", Label: "Wait a day"}},
			Arrows: []graph.Arrow{{From: "1", To: "2"}, {From: "2", To: "3"}},
		}},
	})
}

func TestKnowledgeOfTheEventCatalogSample(t *testing.T) {
	counts := map[string]int{}
	for _, line := range subjects(read(t, catalogs(filepath.Join(samples(t), "eventcatalog")))) {
		counts[graph.Ref(line).Kind()]++
	}
	equal(t, "counts", counts, map[string]int{"term": 27, "entity": 22, "decision": 21, "runbook": 3, "flow": 8, "data-product": 4})
}

func FuzzKnowledge(f *testing.F) {
	examples, err := filepath.Glob("../examples/acme-knowledge/*/*.md")
	must(f, err)
	for _, path := range examples {
		text, err := os.ReadFile(path)
		must(f, err)
		f.Add(string(text))
	}
	f.Add(knowledgeCases[4].files["docs/sketch.ecstudio"])
	names := list("glossary/a.md", "entities/a.md", "decisions/a.md", "runbooks/a.md", "flows/a.md", "designs/a.md", "data-products/a.md", "b.ecstudio")
	fuzzFolder(f, names, func(folder string) ingest.Inputs { return catalogs(folder) })
}
