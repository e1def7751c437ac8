package openapi_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/openapi"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

var shop = definition.Source{Main: "shop/api.yaml", Files: map[string]string{
	"shop/api.yaml": `openapi: 3.0.3
servers: [{url: "https://shop.example/v1"}]
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      summary: One order
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
  /orders:
    post:
      parameters:
        - {name: dry, in: query, schema: {type: boolean}}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
components:
  schemas:
    Unused: {$ref: "https://shop.example/other.json"}
    Order:
      required: [id]
      properties:
        id: {type: string, readOnly: true}
        parent: {$ref: "#/components/schemas/Order"}
        lines: {type: array, items: {$ref: "../common/line.json#/Line"}}
`,
	"common/line.json": `{"Line": {"required": ["sku"], "properties": {
  "count": {"type": "integer"},
  "sku": {"$ref": "#/Sku"}}},
 "Sku": {"type": "string"}}`,
}}

func edited(source definition.Source, file string, oldNew ...string) definition.Source {
	source.Files = maps.Clone(source.Files)
	source.Files[file] = strings.NewReplacer(oldNew...).Replace(source.Files[file])
	return source
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFindingsSayWhere(t *testing.T) {
	after := edited(shop, "common/line.json", `"count": {"type": "integer"},`, "", `"string"`, `["string", "null"]`)
	after = edited(after, shop.Main, "in: query", "in: query, required: true")
	var got []string
	for _, f := range compare(t, shop, after).Findings {
		got = append(got, fmt.Sprintf("%s %s %v %s %s:%d %v: %s", f.Class, f.Rule, f.Operations, f.Path, f.File, f.Line, f.Old, f.Message))
	}
	expect(t, got, []string{
		`breaking request-parameter-became-required [POST /orders] dry shop/api.yaml:13 false: the "query" request parameter "dry" became required`,
		"breaking type-widened [GET /orders/{id}] lines[].sku common/line.json:4 false: in the response 200, the type changed from string to null or string",
		"suspicious field-removed [GET /orders/{id}] lines[].count common/line.json:2 true: in the response 200, the optional field was removed",
		"suspicious field-removed [POST /orders] lines[].count common/line.json:2 true: in the request body, the optional field was removed",
		"additive type-widened [POST /orders] lines[].sku common/line.json:4 false: in the request body, the type changed from string to null or string",
	})
	delete(after.Files, "common/line.json")
	if result := compare(t, shop, edited(after, shop.Main, ", required: true", "")); result.Compatible == schema.Yes {
		t.Errorf("a lost file passes: %+v", result)
	}
}

func TestReferences(t *testing.T) {
	expect(t, openapi.Format{}.References(shop.Main, shop.Files[shop.Main]), []definition.Reference{
		{Name: "https://shop.example/other.json"}, {Name: "../common/line.json", Paths: []string{"common/line.json"}},
	})
	expect(t, len(openapi.Format{}.References("line.json", shop.Files["common/line.json"])), 0)
}

func TestOperationsAndExcerpts(t *testing.T) {
	field := func(path, kind string, required bool) schema.Field {
		return schema.Field{Path: path, Types: []string{kind}, Required: required}
	}
	order := []schema.Field{
		field("id", "string", true), field("lines", "array", false), field("lines[].count", "integer", false),
		field("lines[].sku", "string", true), field("parent", "object", false),
	}
	want := []definition.Operation{{
		Name: "GET /orders/{id}", Aliases: []string{"getOrder", "GET /v1/orders/{id}"}, Summary: "One order", File: shop.Main, Line: 5,
		Request: order[:1], Response: order,
	}, {
		Name: "POST /orders", Aliases: []string{"POST /v1/orders"}, File: shop.Main, Line: 11,
		Request: append([]schema.Field{field("dry", "boolean", false)}, order[1:]...),
	}}
	got, gaps, err := openapi.Format{}.Operations(t.Context(), shop)
	expect(t, []any{got, len(gaps), err}, []any{want, 0, nil})

	text, err := openapi.Format{}.Excerpt(t.Context(), shop, "GET /orders/{id}")
	if err != nil || strings.Contains(text, "Unused") || strings.Contains(text, "dry") {
		t.Fatal(text, err)
	}
	findings := compare(t, shop, single(text)).Findings
	if len(findings) != 1 || findings[0].Rule != "operation-removed" || findings[0].Operations[0] != "POST /orders" {
		t.Errorf("the excerpt is not that one operation, whole: %+v\n%s", findings, text)
	}
}

func TestBadDefinitionsAreRefusedQuickly(t *testing.T) {
	const start = "openapi: 3.0.0\npaths: {/a: {get: {responses: {200: {content: {a/b: {schema: {$ref: '#/x-0'}}}}}}}}\n"
	bomb, exploding := "x-0: &a0 [a, a]\n", ""
	for i := range 40 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		exploding += fmt.Sprintf("x-%d: {type: [object, string], properties: {a: {$ref: '#/x-%d'}, b: {$ref: '#/x-%[2]d'}}}\n", i, i+1)
	}
	for text, want := range map[string]string{
		"":                            "api.yaml:1: it must hold one document, and has 0",
		"a: b":                        "api.yaml:1: it has neither",
		"openapi: 4.0.0":              `OpenAPI "4.0.0" cannot be read`,
		"openapi: 3.0.0\npaths: [a]":  "api.yaml:2: expected an object",
		"openapi: 3.0.0\na: b\n c: d": "api.yaml:3: not valid YAML",
		"{\"a\": 1,\n\"a\": 2}":       `api.yaml:2: the key "a" is repeated`,
		start + "---\na: b":           "it must hold one document, and has 2",
		start + bomb:                  "the aliases in this document expand to more than the limit of 4 MiB",
		start + "x-0: &a [*a]":        "nested more than 256 levels deep",
		start + exploding:             "the $refs of one schema expand",
		start + "x-0: {$ref: '#/x-1'}\nx-1: {$ref: '#/x-0'}": "a $ref leads back to itself",
		start + strings.Repeat("#", definition.MaxBytes):     "larger than 8 MiB",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		_, err := openapi.Format{}.Compare(ctx, single(text), single(text), definition.Options{})
		if cancel(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (openapi.Format{}).Compare(ctx, shop, shop, definition.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}

func TestDefinitionsMayPassTheLimitsOfACatalog(t *testing.T) {
	const start = "openapi: 3.0.0\npaths: {/a: {get: {}}}\n"
	for name, text := range map[string]string{
		"deep":           start + "x-a: " + strings.Repeat("[", 256) + strings.Repeat("]", 256),
		"many aliases":   start + "x-a: &a {k: " + strings.Repeat("v", 1000) + "}\nx-b: [" + strings.Repeat("*a,", 4000) + "]",
		"empty merge":    start + "x-a: {<<: null}",
		"trailing comma": `{"openapi": "3.0.0", "paths": {"/a": {"get": {}}},}`,
	} {
		if operations, _, err := (openapi.Format{}).Operations(t.Context(), single(text)); len(operations) != 1 || err != nil {
			t.Errorf("%s: got %v, %v", name, operations, err)
		}
	}
}

// tangled has two operations for each schema, and every schema reaches all others. Each takes about 1 kB.
func tangled(count int) string {
	var paths, schemas strings.Builder
	for i := range count {
		fmt.Fprintf(&paths, `  /things%d/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses:
        200: {description: The thing, content: {application/json: {schema: {$ref: "#/components/schemas/T%[1]d"}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/T%[1]d"}}}}
      responses: {204: {description: Saved}}
`, i)
		fmt.Fprintf(&schemas, "    T%d:\n      type: object\n      required: [f0]\n      properties:\n", i)
		for f := range 6 {
			fmt.Fprintf(&schemas, "        f%d: {type: string, maxLength: %d, description: A field of the thing}\n", f, 10*i+f)
		}
		for f, to := range []int{i + 1, 2 * i, 7 * i} {
			fmt.Fprintf(&schemas, "        r%d: {$ref: \"#/components/schemas/T%d\"}\n", f, to%count)
		}
	}
	return "openapi: 3.0.3\npaths:\n" + paths.String() + "components:\n  schemas:\n" + schemas.String()
}

func TestLargeDefinition(t *testing.T) {
	count := 4800
	if testing.Short() {
		count = 100
	}
	broken, err := breakOneSchema(t.Context(), tangled(count))
	expect(t, []any{broken, err}, []any{count, nil})
}

// BenchmarkLargeDefinition compares 5 MB, which must fit a call's deadline.
func BenchmarkLargeDefinition(b *testing.B) {
	before := tangled(4800)
	for b.Loop() {
		if broken, err := breakOneSchema(b.Context(), before); broken != 4800 || err != nil {
			b.Fatal(broken, err)
		}
	}
}

// breakOneSchema returns how many operations the change breaks.
func breakOneSchema(ctx context.Context, before string) (broken int, err error) {
	after := strings.Replace(before, "maxLength: 505,", "maxLength: 5,", 1)
	result, err := openapi.Format{}.Compare(ctx, single(before), single(after), definition.Options{})
	for _, finding := range result.Findings {
		if finding.Class == schema.Breaking {
			broken += len(finding.Operations)
		}
	}
	return broken, err
}

func TestTooManyChangesAreNoPass(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	before := tangled(1100)
	result := compare(t, single(before), single(strings.ReplaceAll(before, "        f1:", "        added: {}\n        f1:")))
	expect(t, result.Reasons, []string{"too many schemas changed to compare them all"})
	expect(t, result.Compatible, schema.Unknown)
}

func BenchmarkReading(b *testing.B) {
	source := single(tangled(20))
	text := source.Files[source.Main]
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			var tree any
			if err := yaml.Unmarshal([]byte(text), &tree); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("operations", func(b *testing.B) {
		for b.Loop() {
			openapi.Format{}.References(source.Main, text)
			if _, _, err := (openapi.Format{}).Operations(b.Context(), source); err != nil {
				b.Fatal(err)
			}
		}
	})
}
