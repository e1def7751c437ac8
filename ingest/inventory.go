package ingest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// Inventory is all that a walk of the working folder meets. Names are sorted, and written as in an Origin.
type Inventory struct {
	Files []string
	// Foreign holds the folders of other people's code, which no walk enters.
	Foreign []string
}

// TakeInventory lists the working folder by the rules of every reader's walk.
func TakeInventory(ctx context.Context) (inventory Inventory) {
	listing := files.List(ctx, files.NewSet(), []string{"."}, func(string) bool { return true })
	folders := map[string]bool{".": true}
	for file := range listing.Files {
		name := listing.Name(file.Path)
		inventory.Files = append(inventory.Files, name)
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for folder := range folders {
		// A folder that holds nothing but a foreign one has no listed file.
		entries, _ := os.ReadDir(folder) // The readers report what cannot be listed.
		for _, entry := range entries {
			below := path.Join(folder, entry.Name())
			switch {
			case slices.Contains(files.ForeignFolders, entry.Name()):
				inventory.Foreign = append(inventory.Foreign, below)
			case entry.IsDir() && !folders[below]:
				inventory.Foreign = append(inventory.Foreign, foreignIn(below)...)
			}
		}
	}
	slices.Sort(inventory.Files)
	slices.Sort(inventory.Foreign)
	return inventory
}

func foreignIn(folder string) (found []string) {
	for _, name := range files.ForeignFolders {
		if _, err := os.Stat(path.Join(folder, name)); err == nil {
			found = append(found, path.Join(folder, name))
		}
	}
	return found
}

var (
	openAPILine   = lazy.Regexp(`(?m)^["']?(openapi|swagger)["']?:\s*["']?[23]\.`)
	grpcService   = lazy.Regexp(`(?m)^\s*service\s+\w+\s*\{`)
	graphQLSchema = lazy.Regexp(`(?m)^\s*(type\s+(Query|Mutation|Subscription)\b|schema\s*[{@])`)
)

// APITypeOf returns openapi, grpc or graphql if a file is the definition of such an API, and else "".
// A file of shared types defines no API.
func APITypeOf(file string) string {
	var apiType string
	var defines func([]byte) bool
	switch strings.ToLower(path.Ext(file)) {
	case ".yaml", ".yml":
		apiType = "openapi"
		defines = func(text []byte) bool { return mentionsOpenAPI(text) && openAPILine().Match(text) }
	case ".json":
		apiType, defines = "openapi", isOpenAPIJSON
	case ".proto":
		apiType, defines = "grpc", grpcService().Match
	case ".graphql", ".graphqls", ".gql":
		apiType, defines = "graphql", graphQLSchema().Match
	default:
		return ""
	}
	opened, err := files.NewSet().Open(file, definition.MaxBytes)
	if err != nil {
		return "" // No API could keep it either.
	}
	defer opened.Close()
	if text, err := io.ReadAll(opened); err != nil || !defines(text) {
		return ""
	}
	return apiType
}

// SyntaxFault returns why a contract's file is neither YAML nor JSON, or nil.
func SyntaxFault(file string) *graph.Finding {
	text, err := files.NewSet().ReadAll(file, definition.MaxBytes)
	if err != nil {
		unreadable := files.Unreadable(file, err)
		return &unreadable
	}
	if _, fault := yamljson.Parse(text, 1); fault != nil {
		return &graph.Finding{Origin: graph.Origin{File: file, Line: fault.Line}, Message: fault.Message}
	}
	return nil
}

func mentionsOpenAPI(text []byte) bool {
	return bytes.Contains(text, []byte("openapi")) || bytes.Contains(text, []byte("swagger"))
}

func isOpenAPIJSON(text []byte) bool {
	var top struct {
		OpenAPI, Swagger string
		Info             json.RawMessage
	}
	return mentionsOpenAPI(text) && json.Unmarshal(text, &top) == nil && top.OpenAPI+top.Swagger != "" &&
		top.Info != nil
}
