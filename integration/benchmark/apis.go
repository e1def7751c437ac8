package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"github.com/vektah/gqlparser/v2/ast"
	gqlparser "github.com/vektah/gqlparser/v2/parser"
	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/ingest"
)

const (
	apiCount         = 1000
	operationsPerAPI = 20
)

// apiFormat is how a definition is written. Each %[1]d in a part is an operation's number.
type apiFormat struct {
	apiType, extension string
	parts              []string
}

// apiFormats has OpenAPI three times in five, as public catalogs have about that share.
var apiFormats = []apiFormat{openAPIFormat, grpcFormat, openAPIFormat, graphQLFormat, openAPIFormat}

var (
	openAPIFormat = apiFormat{"openapi", ".yaml", []string{
		"openapi: 3.0.3\ninfo: {title: Things, version: '1'}\npaths:\n", `  /things%[1]d/{id}:
    get:
      operationId: getThing%[1]d
      description: Returns one thing, if the caller may see it.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The thing
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Thing%[1]d"}
`, "components:\n  schemas:\n", `    Thing%[1]d:
      type: object
      required: [id]
      properties:
        id: {type: string, example: a-1}
        count: {type: integer, description: How many are in stock}
        state: {type: string, enum: [new, used]}
`}}
	grpcFormat = apiFormat{"grpc", ".proto", []string{
		"syntax = \"proto3\";\nimport \"google/protobuf/empty.proto\";\nservice Things {\n",
		"  // Returns one thing, if the caller may see it.\n" +
			"  rpc Get%[1]d(google.protobuf.Empty) returns (Thing%[1]d);\n", "}\n",
		"message Thing%[1]d {\n  string id = 1;\n  // How many are in stock.\n" +
			"  int32 count = 2;\n  repeated string tags = 3;\n}\n",
	}}
	graphQLFormat = apiFormat{"graphql", ".graphql", []string{
		"type Query {\n",
		"  \"Returns one thing, if the caller may see it.\"\n  thing%[1]d(id: ID!): Thing%[1]d\n", "}\n",
		"type Thing%[1]d {\n  id: ID!\n  \"How many are in stock.\"\n  count: Int\n  tags: [String!]\n}\n",
	}}
)

func (f apiFormat) text() []byte {
	var text []byte
	for _, part := range f.parts {
		if !strings.Contains(part, "%") {
			text = append(text, part...)
			continue
		}
		for number := range operationsPerAPI {
			text = fmt.Appendf(text, part, number)
		}
	}
	return text
}

// readAPIs times the reading of a catalog in which each API has a folder, with its definition beside it.
func (b *bench) readAPIs(ctx context.Context) error {
	dir := filepath.Join(b.dir, "apis")
	var paths []string
	for i := range apiCount {
		format, folder := apiFormats[i%len(apiFormats)], filepath.Join(dir, fmt.Sprint("api", i))
		entity := fmt.Appendf(nil, `apiVersion: backstage.io/v1alpha1
kind: API
metadata: {name: api%d}
spec: {type: %s, lifecycle: production, owner: team, definition: {$text: ./api%s}}
`, i, format.apiType, format.extension)
		catalog, definition := filepath.Join(folder, "catalog-info.yaml"), filepath.Join(folder, "api"+format.extension)
		paths = append(paths, catalog, definition)
		err := errors.Join(os.MkdirAll(folder, 0o755),
			os.WriteFile(catalog, entity, 0o644), os.WriteFile(definition, format.text(), 0o644))
		if err != nil {
			return err
		}
	}
	return comparison{"Reading a catalog of 1,000 APIs with definitions", "their bare parsers", 2}.race(1, 7,
		timing(func() error { return readDefinitions(ctx, dir) }), timing(func() error { return parseAll(paths) }))
}

func readDefinitions(ctx context.Context, dir string) error {
	result, err := ingest.Read(ctx, ingest.Inputs{Catalogs: []string{dir}})
	if err != nil {
		return err
	}
	kept := 0
	for _, definition := range result.Claims.Definitions {
		if definition.API() != nil {
			kept++
		}
	}
	if kept != apiCount {
		return fmt.Errorf("kept %d definitions of %d", kept, apiCount)
	}
	return nil
}

// parseAll parses each file into a syntax tree, on every core, and keeps nothing.
func parseAll(paths []string) error {
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		parsing.Go(func() error {
			if filepath.Ext(path) == openAPIFormat.extension {
				return parse(path, new(atomic.Int64))
			}
			text, err := os.ReadFile(path)
			var fault error
			if filepath.Ext(path) == grpcFormat.extension {
				_, fault = parser.Parse(path, strings.NewReader(string(text)), reporter.NewHandler(nil))
			} else {
				_, fault = gqlparser.ParseSchema(&ast.Source{Input: string(text)})
			}
			return cmp.Or(err, fault)
		})
	}
	return parsing.Wait()
}
