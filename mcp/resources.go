package mcp

import (
	"context"
	"embed"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

//go:embed apply
var applyFiles embed.FS

// addApplyResources offers the schemas and examples of what the apply tool takes.
func addApplyResources(server *sdk.Server) {
	add := func(name, mimeType, description string) {
		resource := &sdk.Resource{URI: "ccg://apply/" + name, Name: name, MIMEType: mimeType, Description: description}
		addResource(server, resource, func() string {
			text, _ := applyFiles.ReadFile("apply/" + name) // It is embedded.
			return string(text)
		})
	}
	const schema = "application/schema+json"
	add("catalog.schema.json", schema, "The schema of each YAML document in apply's catalog argument")
	add("catalog.example.yaml", "application/yaml", "An example of apply's catalog argument")
	add("incident.schema.json", schema, "The schema of apply's incident argument")
	add("incident.example.json", "application/json", "An example of apply's incident argument")
}

func addResource(server *sdk.Server, resource *sdk.Resource, text func() string) {
	server.AddResource(resource, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		contents := &sdk.ResourceContents{
			URI: resource.URI, MIMEType: resource.MIMEType, Meta: resource.Meta, Text: text(),
		}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{contents}}, nil
	})
}

const (
	appsExtension = "io.modelcontextprotocol/ui"
	appURI        = "ui://ccg/map.html"
	appMIMEType   = "text/html;profile=mcp-app"
)

// addApp offers the page to every client, as a stateless server cannot remember which
// have apps. It holds nothing of the catalog, and asks for no network or permission.
func addApp(server *sdk.Server) {
	addResource(server, &sdk.Resource{
		URI: appURI, Name: "map", Description: "The page that draws the answers of show_map.", MIMEType: appMIMEType,
		Meta: sdk.Meta{"ui": map[string]any{"prefersBorder": true}},
	}, diagram.App)
}

func metaOfTool(tool tools.Tool) sdk.Meta {
	if !tool.Draws {
		return nil
	}
	// Older hosts read only the flat key.
	return sdk.Meta{"ui": map[string]any{"resourceUri": appURI}, "ui/resourceUri": appURI}
}

func metaOfResult(extras *diagram.Extras) sdk.Meta {
	if extras == nil {
		return nil
	}
	return sdk.Meta{diagram.ExtrasKey: extras}
}
