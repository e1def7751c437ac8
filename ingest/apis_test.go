package ingest_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
)

// apiIn reads an API whose definition is the file main, among others.
func apiIn(t *testing.T, apiType string, texts map[string]string) *graph.Definition {
	t.Helper()
	folder := t.TempDir()
	texts["catalog-info.yaml"] = "apiVersion: backstage.io/v1alpha1\nkind: API\nmetadata: {name: a}\n" +
		"spec: {type: " + apiType + ", lifecycle: production, owner: crew, definition: {$text: main}}\n"
	for name, text := range texts {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return read(t, catalogs(folder)).Definitions[0]
}

func TestADefinitionLosesItsCredentialsAndKeepsItsLines(t *testing.T) {
	for apiType, text := range map[string]string{
		"openapi": "\n\nopenapi: 3.0.3\ninfo:\n  description: |\n    -----BEGIN PRIVATE KEY-----\n    hidden\n    -----END PRIVATE KEY-----\n" +
			"servers: [{url: 'https://u:hidden@example.com'}]\npaths:\n  /a:\n\n    get:\n" +
			"      parameters: [{name: token, in: query, required: true, schema: {type: string, example: hidden}}]\n      responses: {200: {description: b}}\n",
		"grpc": "syntax = \"proto2\";\n/*\n-----BEGIN PRIVATE KEY-----\nhidden\n-----END PRIVATE KEY-----\n*/\n" +
			"message M {\n  required string token = 1 [default = \"hidden\"];\n}\n\n\nservice S {\n  rpc A(M) returns (M); // https://u:hidden@example.com\n}\n",
		"graphql": "\"\"\"\n-----BEGIN PRIVATE KEY-----\nhidden\n-----END PRIVATE KEY-----\n\"\"\"\ntype Query {\n\n\n\n\n\n" +
			"  # password=hidden1\n  a(token: String!, xpassword: [String] = [\"hidden\"]): Int\n}\n",
	} {
		api := apiIn(t, apiType, map[string]string{"main": text}).API()
		if kept := string(api.Files["main"]); strings.Contains(kept, "hidden") {
			t.Errorf("%s keeps a credential:\n%s", apiType, kept)
		}
		operations, _, err := contract.Operations(t.Context(), api)
		must(t, err)
		equal(t, apiType+": the operation's line", operations[0].Line, 13)
		if field := operations[0].Request[0]; !strings.HasSuffix(field.Path, "token") || !strings.EqualFold(field.Types[0], "string") {
			t.Errorf("%s has the field %v", apiType, field)
		}
	}
}

func TestADefinitionWithoutCredentialsIsKeptAsWritten(t *testing.T) {
	for apiType, text := range map[string]string{
		"openapi": `{"openapi":"3.0.3","servers":[{"url":"https://{host}:{port}"}],"info":{"contact":{"email":"a@example.com"}},` +
			`"components":{"schemas":{"password":{"type":"string","enum":["bearer"]}}}}`,
		"graphql": "type Query { token(password: String! = null, secret: Base64!): AccessToken2! }",
		"grpc":    "message M { string password = 1; string token=2 [json_name = \"token\"]; }",
	} {
		equal(t, apiType, string(apiIn(t, apiType, map[string]string{"main": text}).API().Files["main"]), text)
	}
}

func TestFilesThatReferToEachOtherAreKeptOnce(t *testing.T) {
	api := apiIn(t, "openapi", map[string]string{
		"main": "openapi: 3.0.3\npaths: {/a: {$ref: a.yaml}}", "a.yaml": "$ref: b.yaml", "b.yaml": "$ref: ./a.yaml", "unused.yaml": "a: b",
	}).API()
	equal(t, "files", slices.Sorted(maps.Keys(api.Files)), []string{"a.yaml", "b.yaml", "main"})
}

func TestADefinitionPastALimitIsNotKept(t *testing.T) {
	chain := map[string]string{"main": `import "0.proto";`}
	for i := range definition.MaxFiles {
		chain[fmt.Sprint(i, ".proto")] = fmt.Sprintf(`import "%d.proto";`, i+1)
	}
	for name, texts := range map[string]map[string]string{"files": chain, "bytes": {"main": strings.Repeat(" ", definition.MaxBytes) + "{}"}} {
		read := apiIn(t, "grpc", texts)
		if specification := read.Entity.Specification; read.API() != nil || !strings.Contains(specification.NotKept, "limit") || specification.Digest == "" {
			t.Errorf("%s: got %+v", name, specification)
		}
	}
}

func TestBackstageIsAskedForTheDefinitionsThatAreRead(t *testing.T) {
	var filters []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		query := request.URL.Query()
		var items []string
		for _, apiType := range []string{"GraphQL", "trpc"} {
			spec := fmt.Sprintf(`"type": %q`, apiType)
			if strings.Contains(query.Get("fields"), "spec.definition") {
				spec += `, "definition": "type Query { bikes: Int }"`
			}
			if filter := query.Get("filter"); filter == "" || strings.EqualFold(filter, "kind=api,spec.type="+apiType) {
				items = append(items, fmt.Sprintf(`{"kind": "API", "metadata": {"name": %q}, "spec": {%s}}`, apiType, spec))
			}
		}
		filters = append(filters, query.Get("filter"))
		_, _ = fmt.Fprintf(w, `{"items": [%s], "totalItems": %d, "pageInfo": {}}`, strings.Join(items, ","), len(items))
	}))
	defer server.Close()
	served := read(t, ingest.Inputs{Backstage: ingest.Backstage{URL: server.URL}}).Definitions
	equal(t, "filters", filters, []string{"", "kind=api,spec.type=graphql"})
	operations, _, err := contract.Operations(t.Context(), served[0].API())
	must(t, err)
	equal(t, "the operation", operations[0].Name, "Query.bikes")
}
