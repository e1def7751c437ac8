package ingest_test

import (
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

func TestAutocatalogCommandParties(t *testing.T) {
	tree{
		"commands/Lend/autocatalog.json": `{"id": "lend", "domain": "desk", "senders": ["kiosk", "app"], "handler": "loans",
			"outcome": {"type": "event", "event": "desk/lent"}}`,
		"commands/Lend/schema.json":     orderSchema,
		"queries/Find/autocatalog.json": "{\"id\": \"find\",\n\"sender\": [\"kiosk\"], \"handler\": \"index\"}",
		"queries/Find/schema.json":      orderSchema,
	}.enter(t)
	claims := read(t, catalogs("."))
	equal(t, "exchanges", exchanges(claims), list(
		"kiosk sends command:desk/lend declared", "app sends command:desk/lend declared",
		"loans receives command:desk/lend declared", "loans sends event:desk/lent inferred", "index receives query:find declared",
	))
	checkFindings(t, claims.Findings, list(`queries/Find/autocatalog.json:2 ignored misspelt-field ~ "senders"`))
	if doubts := claims.Definitions[1].Doubts(); len(doubts) != 1 || doubts[0].Name != "kiosk" || !doubts[0].Incoming {
		t.Errorf("the misspelt sender gives the doubts %+v", doubts)
	}
}

// graphOf writes resources as "kind namespace id rest", with - for no namespace, and relationships as "resource > type > resource".
func graphOf(resources []string, relationships ...string) string {
	ref := func(text string) (ref, rest string) {
		parts := append(strings.SplitN(text, " ", 4), "")
		return `{"kind": "` + parts[0] + `", "namespace": "` + strings.TrimPrefix(parts[1], "-") + `", "id": "` + parts[2] + `"}`, parts[3]
	}
	var items, edges []string
	for _, text := range resources {
		named, rest := ref(text)
		items = append(items, `{"ref": `+named+rest+`}`)
	}
	for _, text := range relationships {
		parts := strings.Split(text, " > ")
		from, _ := ref(parts[0])
		to, rest := ref(parts[2])
		edges = append(edges, `{"type": "`+parts[1]+`", "from": `+from+`, "to": `+to+rest+`}`)
	}
	return `{"spec": "autocatalog/graph-v1", "resources": [` + strings.Join(items, ",") +
		"],\n\"relationships\": [" + strings.Join(edges, ",\n") + `]}`
}

func TestAutocatalogResources(t *testing.T) {
	const guessed = `, "provenance": {"default": "inferred"}`
	tree{
		"commands/Lend/autocatalog.json": `{"id": "lend"}`, "commands/Lend/schema.json": orderSchema,
		".autocatalog/resources.json": graphOf(
			list(
				`service - Loans , "owner": {"team": "Desk"}, "attributes": {"system": {"id": "library"}}`,
				"service - kiosk "+guessed, "service - fines "+guessed, "table main/lib books", "collection default/default notes",
				"queue kafka due", "command default lend", "gateway - edge",
				`event lib/desk lent , "attributes": {"payloadSchema": {"properties": {"isbn": {"$ref": "#/$defs/a"}}, "$defs": {"a": {"type": "string"}}}}`,
			),
			"service - Loans > reads > table main/lib books", "service - Loans > writes > table main/lib books",
			`queue kafka due > consumes > service - fines , "provenance": "observed", "evidence": {"count": 3}`,
			"service - kiosk > sends > command default lend", "service - Loans > handles > command default lend",
			`event lib/desk lent > consumes > service - fines , "attributes": {"fields": ["isbn"]}`,
			"service - fines > calls > endpoint lib GET", "endpoint lib GET > exposedBy > service - Loans",
			"service - fines > haunts > service - Loans", "service - fines > calls > gateway - edge",
		),
	}.enter(t)
	claims := read(t, catalogs("."))
	equal(t, "definitions", outline(claims), list(
		"command:lend", "component:loans ownedBy>group:desk partOf>system:library dependsOn>resource:main.lib/books", "system:library",
		"resource:main.lib/books", "resource:notes", "resource:kafka/due", "event:desk/lent",
		"component:fines dependsOn>resource:kafka/due dependsOn>component:loans",
	))
	equal(t, "exchanges", exchanges(claims), list(
		"kiosk sends command:lend declared", "Loans receives command:lend declared", "fines receives event:desk/lent declared [isbn]",
	))
	equal(t, "evidence", claims.Definitions[7].References[0].Evidence, graph.Observed)
	equal(t, "fields", defined(t, claims, "event:desk/lent").Message.Fields, []graph.Field{{Path: "isbn", Types: list("string")}})
	checkFindings(t, claims.Findings, list(
		`.autocatalog/resources.json:1 noted invalid-field ~ "gateway" make no entities`,
		`.autocatalog/resources.json:10 ignored invalid-field ~ "haunts"`, `.autocatalog/resources.json:11 ignored invalid-field ~ "gateway"`,
	))
}

func TestAutocatalogAgents(t *testing.T) {
	tree{
		"agents/clerk/autocatalog.json": `{"name": "Clerk", "owner": "desk", "model": "small", "tools": ["clerk"], "policies": ["polite"],
			"consumes": [{"event": "desk/lent", "fields": ["isbn"]}]}`,
		"agents/clerk/index.mdx":             fronted("id: clerk", "name: Clerk") + "Answers readers.\n",
		"models/small.yaml":                  "id: small\nname: Small\nowner: desk\nmodel_id: s-1\n",
		"models/sales.yaml":                  "version: 2\nowner: finance\n",
		"tools/clerk/index.mdx":              fronted("name: Renew", "owner: desk", "server: shelf", "produces: [desk/renewed]"),
		"events/tools/Lost/autocatalog.json": `{"id": "lost"}`, "events/tools/Lost/schema.json": orderSchema,
		"workflows/night/autocatalog.json": `{"name": "Night", "agents": ["clerk"]}`,
	}.enter(t)
	claims := read(t, catalogs("."))
	checkFindings(t, claims.Findings, nil)
	equal(t, "definitions", outline(claims), list(
		"component:clerk ownedBy>group:desk dependsOn>resource:model/small dependsOn>component:tool/clerk about<airesource:policy/polite",
		"resource:model/small ownedBy>group:desk", "component:tool/clerk ownedBy>group:desk dependsOn>component:mcp-server/shelf",
		"component:workflow/night dependsOn>component:clerk", "event:tools/lost",
	))
	equal(t, "exchanges", exchanges(claims), list(
		"component:clerk receives event:desk/lent declared [isbn]", "component:tool/clerk sends event:desk/renewed declared",
	))
	equal(t, "page", defined(t, claims, "component:clerk").Document, "Answers readers.")
}

func TestAutocatalogLayout(t *testing.T) {
	owned := func(team string) string {
		return marked(`"id": "` + team[len(team)-1:] + `", "owner": {"team": "` + team + `"}`)
	}
	runCatalogCases(t, []catalogCase{
		{
			name: "owners by a team's name, and as in CODEOWNERS",
			files: tree{
				"teams/desk.md": fronted("name: Front of house", "members: [night-shift]"), "users/night-shift.md": fronted("name: Night shift"),
				"a.json": owned("Front of house"), "b.json": owned("@library/desk"), "c.json": owned("@library/vans"),
				"site/teams/chess.md": fronted("name: Chess", "layout: club"),
			},
			want: list(
				"event:e ownedBy>group:desk", "event:k ownedBy>group:desk", "event:s ownedBy>group:%40library%2fvans",
				"group:desk memberOf<user:night-shift", "user:night-shift",
			),
		},
		{
			name: "specifications and calls",
			files: tree{
				"autocatalog.consumes.json":        `{"calls": [{"service": "kiosk", "target": "loans", "operation": "GET /books"}]}`,
				"contracts/openapi.yaml":           "openapi: 3.1.0\nx-autocatalog:\n  service: loans\n",
				"contracts/stock.wsdl":             "<definitions/>",
				"contracts/stock.autocatalog.json": `{"specification": {"name": "Stock"}}`,
				"contracts/gone.autocatalog.json":  `{"specification": {"name": "Gone"}}`,
				".autotel/snapshot.json":           `{}`,
			},
			want: list("component:kiosk dependsOn>component:loans", "api:loans/openapi providesApi<component:loans", "api:stock"),
			findings: list(
				"contracts/gone.autocatalog.json:1 lost invalid-document ~ no specification", ".autotel/snapshot.json noted invalid-document ~ --snapshot",
			),
		},
		{
			name:     "a saved graph that does not parse is lost",
			files:    tree{"c.yaml": component("a", ""), ".autocatalog/resources.json": `{"resources": [`},
			want:     list("component:a"),
			findings: list(".autocatalog/resources.json:1 lost invalid-document"),
		},
	})
}

func TestAutocatalogKnowledge(t *testing.T) {
	tree{
		"docs/shelving.md":        fronted("about: [table/main/lib/books, agent/clerk]"),
		"docs/ops/jam.md":         fronted("about: service/kiosk", "tags: [runbook]"),
		"docs/why.md":             fronted("about: service/kiosk", "kind: adr"),
		"docs/incidents/flood.md": fronted("about: service/kiosk", "rootCause: A pipe burst."),
		"docs/findings/stuck.md":  fronted("nature: defect", "flow: lending"),
		"docs/pay.md":             fronted("about: service/kiosk", "audience: [managers]"),
		"docs/welcome.md":         fronted("id: welcome", "name: Welcome", "owner: desk"),
		"glossary/desk.md":        fronted("dictionary: [{id: loan, name: Loan}]"),
		"entities/old/book.md":    fronted("schema: contracts/book.json", "services: [loans]", "properties: [{name: isbn, type: code}]"),
		"entities/card.md":        fronted("schema: contracts/card.json"),
		"contracts/book.json": `{"required": ["state"], "properties": {"isbn": {"type": "string"},
			"state": {"type": "string", "enum": ["in", "out"], "description": "Where it is."}}}`,
		"designs/drop.md": fronted("resources: [service/kiosk]", "hotspots: [{title: Rain, severity: warning}]",
			"notes:", "- { text: Indoors? Or out?, resource: kiosk }"),
	}.enter(t)
	claims := read(t, catalogs("."))
	equal(t, "knowledge", subjects(claims), list(
		"design:drop about>component:kiosk?", "document:stuck about>flow:lending", "document:flood about>component:kiosk",
		"runbook:jam about>component:kiosk", "document:shelving about>resource:main.lib/books about>component:clerk",
		"decision:why about>component:kiosk", "entity:card", "entity:book about>component:loans", "term:desk/loan",
	))
	checkFindings(t, claims.Findings, list(
		"docs/pay.md:3 noted invalid-document ~ audience", "entities/card.md:2 lost unread-schema ~ no such file",
	))
	equal(t, "properties", defined(t, claims, "entity:book").Knowledge.Properties, []graph.Property{
		{Name: "isbn", Type: "code"}, {Name: "state", Type: "string", Required: true, Enum: list("in", "out"), Description: "Where it is."},
	})
	design := defined(t, claims, "design:drop").Knowledge.Diagram
	equal(t, "notes", append(design.Notes, design.Boxes[0].Note), []graph.Text{"warning: Rain", "Indoors? Or out?"})
	equal(t, "type", defined(t, claims, "document:flood").Type, "incident")
}
