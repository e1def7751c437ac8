package ingest_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// page returns a resource whose further front matter starts on line 5.
func page(id, version string, more ...string) string {
	return fmt.Sprintf("---\nid: %s\nname: A name\nversion: %s\n%s---\n", id, version, strings.Join(append(more, ""), "\n"))
}

const orderSchema = `{"type": "object", "properties": {"id": {"type": "string"}}}`

// exchanges has a line for each, such as "a receives e declared @1.x [id] on[topic]".
func exchanges(claims graph.Claims) (lines []string) {
	for _, exchange := range claims.Exchanges {
		line := fmt.Sprintf("%s %s %s %s", exchange.Service, exchange.Relation, exchange.Message, strings.Join(exchange.Evidence.Names(), ","))
		if exchange.Use.Version != "" {
			line += " @" + exchange.Use.Version
		}
		if exchange.Use.Fields != nil {
			line += fmt.Sprint(" ", exchange.Use.Fields)
		}
		if exchange.Use.Channels != nil {
			line += fmt.Sprint(" on", exchange.Use.Channels)
		}
		lines = append(lines, line)
	}
	return lines
}

func defined(t *testing.T, claims graph.Claims, ref graph.Ref) graph.Entity {
	t.Helper()
	for _, definition := range claims.Definitions {
		if definition.Entity.Ref == ref {
			return definition.Entity
		}
	}
	t.Fatalf("%s is not among %v", ref, outline(claims))
	return graph.Entity{}
}

func TestEventCatalogFolders(t *testing.T) {
	runCatalogCases(t, []catalogCase{
		{
			name: "the nearest collection gives the kind, and lists come before folders",
			files: tree{
				"domains/D/index.mdx":                                 page("shop", "1", "domains: [{id: sub}]", "services: [{id: far}, {id: absent}]"),
				"domains/D/subdomains/S/index.mdx":                    page("sub", "1"),
				"domains/D/subdomains/S/services/F/index.md":          page("far", "1"),
				"domains/D/systems/Y/index.md":                        page("sys", "1"),
				"domains/D/systems/Y/services/users/index.md":         page("users", "1", "writesTo: [{id: db}]", "readsFrom: [db, other]"),
				"domains/D/systems/Y/services/users/changelog.md":     "---\ncreatedAt: 2026-01-01\n---\n",
				"domains/D/systems/Y/containers/db/index.md":          page("db", "1"),
				"domains/D/systems/Y/events/group/E/index.md":         page("Done", "1"),
				"domains/D/flows/F/index.md":                          page("flow", "1"),
				".eventcatalog-core/src/content/events/Copy/index.md": page("copy", "1"),
			},
			want: list(
				"domain:shop partOf<component:absent", "domain:sub partOf>domain:shop", "component:far partOf>domain:shop",
				"resource:db partOf>system:sys", "event:done partOf>domain:shop", "system:sys partOf>domain:shop",
				"component:users dependsOn>resource:db dependsOn>resource:other partOf>system:sys",
				"flow:flow about>domain:shop",
			),
		},
		{
			name: "teams own before people",
			files: tree{
				"agents/a/index.md": page("a", "1", "owners: [duty, lead, elsewhere, {id: ops}, {id: guest, collection: users}]"),
				"teams/README.md":   "# Teams\n",
				"teams/ops.mdx":     "---\nid: ops\nname: Ops\nmembers: [lead]\n---\n",
				"users/duty.md":     "---\nid: duty\nname: On duty\n---\n",
			},
			want: list(
				"component:a ownedBy>group:ops ownedBy>group:elsewhere ownedBy>user:duty ownedBy>user:lead ownedBy>user:guest",
				"group:ops memberOf<user:lead", "user:duty",
			),
		},
		{
			name: "other sites' pages and attached files are passed over",
			files: tree{
				"c.yaml":                   component("a", ""),
				"site/services/x/index.md": "---\nid: x\ntitle: What we sell\n---\n",
				"site/events/y/index.md":   "---\ntitle: [\n---\n",
				"services/a/index.md":      page("a", "1", "specifications: [{type: asyncapi, path: api.yaml}]"),
				"services/a/api.yaml":      component("attached", ""),
			},
			want: list("component:a", "component:a"),
		},
		{
			name: "a bad page costs only itself",
			files: tree{
				"events/a/index.md": page("a", "1", "summary: [x]", "owner: ops", "schemaPath: ../../../secret.json"),
				"events/b/index.md": page("b", "1", "summary: x: y"),
				"events/c/index.md": "---\nname: C\n---\n",
				"events/d/index.md": "# D\n",
				"events/e/index.md": "---\nid: e\nname: E\n",
				"queries/q/index.md": "---\nid: q\nname: Q\nschemas: [{file: 'https://example.com/q.json', default: true}, {file: b.json}]\n" +
					"consumers: [{version: 1}]\n---\n",
			},
			want: list("event:a", "query:q"),
			findings: list(
				"events/b/index.md:5 lost invalid-document ~ ", "events/c/index.md:2 lost invalid-document ~ no id",
				"events/d/index.md:1 lost invalid-document ~ no front matter", "events/e/index.md:1 lost invalid-document ~ never closed",
				"queries/q/index.md:2 noted missing-field ~ version", "events/a/index.md:5 noted invalid-field ~ summary",
				`events/a/index.md:6 ignored misspelt-field ~ "owners"`, "events/a/index.md:7 lost unread-schema ~ outside",
				"queries/q/index.md:4 noted unread-schema ~ remote", "queries/q/index.md:4 noted other-schemas ~ 2 schemas",
				"queries/q/index.md:5 ignored invalid-field ~ no id",
			),
		},
		{
			name:     "an id that is used twice",
			files:    tree{"events/a/index.md": page("e", "1"), "events/b/index.md": page("E", "1")},
			want:     list("event:e"),
			findings: list("events/b/index.md:2 noted duplicate-entity ~ events/a/index.md"),
		},
		{
			name:  "a collection, or one page, as the path",
			files: tree{"events/a/index.md": page("a", "1"), "commands/b/index.md": page("b", "1")},
			paths: list("events", "commands/b/index.md", "events/a"),
			want:  list("event:a", "command:b"),
		},
	})
}

var orderCatalog = tree{
	"channels/c/index.md": page("bus", "1", "address: orders.{env}", "deliveryGuarantee: at-least-once"),
	"events/E/index.md": page("OrderPlaced", "1.2.0", "summary: Déjà payé", "schemaPath: schema.json", "deprecated: {message: Use another}",
		"consumers: [audit]") + "\n# Text\n\n---\nMore.\n",
	"events/E/schema.json":                     orderSchema,
	"events/E/examples/small.json":             `{"id": "1"}`,
	"events/E/examples/examples.config.yml":    "small.json: {name: Small, summary: One line}\n",
	"events/E/versioned/1.10.0/index.md":       page("OrderPlaced", "1.10.0"),
	"events/E/versioned/1.9.0/index.md":        page("OrderPlaced", "1.9.0"),
	"services/shop/index.md":                   page("Shop", "2", "sends: [{id: OrderPlaced, version: latest, to: [{id: bus, parameters: {env: live}}]}]"),
	"services/shop/versioned/1/index.md":       page("Shop", "1", "sends: [{id: Retired}]"),
	"services/store/versioned/0.9.0/index.md":  page("store", "0.9.0"),
	"services/store/versioned/0.10.0/index.md": page("store", "0.10.0", "receives:", "- id: OrderPlaced", "  version: 1.x", "  fields: [id]", "  from: [{id: queue}]"),
}

func TestEventCatalogMessage(t *testing.T) {
	orderCatalog.enter(t)
	claims := read(t, catalogs("."))
	checkFindings(t, claims.Findings, nil)
	equal(t, "exchanges", exchanges(claims), list(
		"component:shop sends OrderPlaced declared on[orders.live]",
		"component:store receives OrderPlaced declared @1.x [id] on[queue]",
		"audit receives event:OrderPlaced declared",
	))
	equal(t, "event", defined(t, claims, "event:orderplaced"), graph.Entity{
		Ref: "event:orderplaced", Name: "OrderPlaced", Defined: true, Lifecycle: "deprecated", Version: "1.2.0",
		Title: "A name", Description: "Déjà payé", Document: "# Text\n\n---\nMore.", Origin: graph.Origin{File: "events/E/index.md", Line: 2},
		Annotations: map[string]graph.Text{"eventcatalog.dev/deprecated": "Use another"},
		Message: &graph.Message{
			Versions: list("1.2.0", "1.9.0", "1.10.0"), Channels: list("orders.live"), Delivery: map[string]string{"guarantee": "at-least-once"},
			Schema: &graph.Schema{
				Format: "json-schema", Text: graph.Text(strings.ReplaceAll(orderSchema, " ", "")), Origin: graph.Origin{File: "events/E/schema.json", Line: 1},
			},
			Fields:   []graph.Field{{Path: "id", Types: list("string")}},
			Examples: []graph.Example{{Name: "small", Summary: "Small: One line", Payload: `{"id": "1"}`}},
		},
	})
}

func TestFoldersAsPeopleSaveThem(t *testing.T) {
	clean := maps.Clone(orderCatalog)
	maps.Copy(clean, paymentCatalog)
	clean.enter(t)
	want := read(t, catalogs("."))
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16":       func(text string) string { return utf16(t, unicode.LittleEndian, text) },
	} {
		saved := tree{}
		for path, text := range clean {
			saved[path] = save(text)
		}
		saved.enter(t)
		equal(t, name, read(t, catalogs(".")), want)
	}
}

func TestFolderOfBadPagesIsAnError(t *testing.T) {
	tree{"events/a/index.md": page("a", "1", "summary: x: y")}.enter(t)
	if _, err := ingest.Read(t.Context(), catalogs(".")); err == nil || !strings.Contains(err.Error(), "events/a/index.md:5") {
		t.Errorf("the error is %v", err)
	}
}

func TestChangesInFoldersAreNoticed(t *testing.T) {
	for _, path := range list("events/E/index.md", "events/E/schema.json", "events/E/examples/new.xml", "events/F/index.md") {
		orderCatalog.enterFresh(t)
		result, err := ingest.Read(t.Context(), catalogs("."))
		must(t, err)
		equal(t, "changed before "+path, result.Changed(), false)
		tree{path: "other"}.write(t)
		equal(t, "changed after "+path, result.Changed(), true)
	}
}

func TestAcmeEventsHaveASecondHop(t *testing.T) {
	inputs := catalogs("../examples/acme", "../examples/acme-events")
	inputs.Snapshots = list("../examples/acme-events/snapshot.json")
	claims := read(t, inputs)
	checkFindings(t, claims.Findings, nil)
	for _, ref := range []graph.Ref{"event:payment.completed", "event:shipment.booked"} {
		carried := slices.ContainsFunc(defined(t, claims, ref).Message.Fields, func(field graph.Field) bool { return field.Path == "customerId" })
		equal(t, string(ref)+" carries customerId", carried, true)
	}
	for _, hop := range list(
		"component:shipping-service receives payment.completed declared @^1.0.0 [orderId customerId]",
		"shipping-service receives payment.completed reported",
		"component:shipping-service sends shipment.booked declared on[acme.shipments]",
		"component:mobile-gateway receives shipment.booked declared [orderId customerId trackingUrl]",
	) {
		equal(t, hop, slices.Contains(exchanges(claims), hop), true)
	}
}
