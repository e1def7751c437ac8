// Package mcp serves ccg's tools over the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

// ServeStdio serves one client until its input ends or the context is done.
func ServeStdio(ctx context.Context, service *tools.Service, version string, in io.ReadCloser, out io.WriteCloser) error {
	err := newServer(service, version).Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
	if errors.Is(err, ctx.Err()) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func newServer(service *tools.Service, version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "ccg", Title: "Catalog context graph", Version: version}, &sdk.ServerOptions{
		Instructions: tools.Instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, tool := range tools.All() {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema(),
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
		}, handlerOf(service, tool.Name))
	}
	return server
}

// handlerOf reports failures as results, which the model sees and can act on.
func handlerOf(service *tools.Service, name string) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var arguments map[string]any
		if given := request.Params.Arguments; len(given) > 0 && json.Unmarshal(given, &arguments) != nil {
			return failure("the arguments must be a JSON object"), nil //nolint:nilerr // The result carries the failure.
		}
		answer, err := service.Call(ctx, name, arguments)
		if err != nil {
			return failure(err.Error()), nil
		}
		// Some clients show the model only the text, and some only the structure.
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(answer)}}, StructuredContent: answer}, nil
	}
}

func failure(message string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: message}}}
}
