// Package mcp serves ccg's tools over the Model Context Protocol.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catalog-context-graph/ccg"
	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/tools"
	"github.com/catalog-context-graph/ccg/mcp/internal/gateway"
)

// ServeStdio serves one client until its input ends or the context is done.
func ServeStdio(ctx context.Context, service ccg.Service, version string, in io.ReadCloser, out io.WriteCloser) error {
	served, err := toolsOf(service)
	if err != nil {
		return err
	}
	server := newServer(served, version)
	server.AddReceivingMiddleware(gateway.Recover(served, slog.Default()))
	err = server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
	if errors.Is(err, ctx.Err()) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func toolsOf(service ccg.Service) (*tools.Service, error) {
	if own, isOwn := service.(*tools.Service); isOwn {
		return own, nil
	}
	return nil, errors.New("only a service from ccg.NewService can be served")
}

func newServer(service *tools.Service, version string) *sdk.Server {
	identity := &sdk.Implementation{Name: "ccg", Title: "Catalog context graph", Version: version}
	server := sdk.NewServer(identity, &sdk.ServerOptions{
		Instructions: tools.Instructions,
		Capabilities: &sdk.ServerCapabilities{
			Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{},
			Resources: &sdk.ResourceCapabilities{}, Extensions: map[string]any{appsExtension: struct{}{}},
		},
		// What is listed depends on the caller.
		SetCacheable: func(_ context.Context, _ sdk.Request, cache *sdk.Cacheable) { cache.CacheScope = "private" },
	})
	server.AddReceivingMiddleware(filterByCaller(service))
	addApp(server)
	for _, tool := range tools.Declared() {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema(), Meta: metaOfTool(tool),
			Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: !tool.Writes, IdempotentHint: true, DestructiveHint: new(tool.Destructive),
				OpenWorldHint: new(service.ReachesOutside(tool)),
			},
		}, handlerOf(service, tool.Name))
	}
	addPrompts(server, service)
	if service.Writer != nil {
		addApplyResources(server)
	}
	return server
}

// handlerOf reports failures as results, which the model sees and can act on.
func handlerOf(service *tools.Service, name string) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var arguments map[string]any
		decoder := json.NewDecoder(bytes.NewReader(request.Params.Arguments))
		// A proposed schema's bounds may have more digits than a float64.
		decoder.UseNumber()
		if len(request.Params.Arguments) > 0 && decoder.Decode(&arguments) != nil {
			const notAnObject = "the arguments must be a JSON object"
			service.Audit.RecordFailure(ctx, name, time.Now(), notAnObject)
			return failure(notAnObject), nil //nolint:nilerr // The result carries the failure.
		}
		answer, extras, err := service.CallWithExtras(ctx, name, arguments)
		if _, refused := errors.AsType[tools.RefusalError](err); refused {
			// A tool that is not listed is a fault of the request, and not of a tool.
			return nil, invalidParams("%v", err)
		}
		if err != nil {
			return failure(err.Error()), nil
		}
		// Some clients show the model only the text, and some only the structure.
		return &sdk.CallToolResult{
			Content: []sdk.Content{&sdk.TextContent{Text: string(answer)}}, StructuredContent: answer,
			Meta: metaOfResult(extras),
		}, nil
	}
}

func failure(message string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: message}}}
}

// filterByCaller removes from each list the tools and prompts that the caller cannot use.
// It also passes a call of an unknown tool to the service, which refuses and audits it.
func filterByCaller(service *tools.Service) sdk.Middleware {
	declared := tools.Declared()
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if call, isCall := request.(*sdk.CallToolRequest); isCall && !hasTool(declared, call.Params.Name) {
				return handlerOf(service, call.Params.Name)(ctx, call)
			}
			result, err := next(ctx, method, request)
			if err != nil {
				return result, err
			}
			switch list := result.(type) {
			case *sdk.ListToolsResult:
				offered := offeredTools(ctx, service)
				list.Tools = sets.Filter(list.Tools, func(tool *sdk.Tool) bool { return hasTool(offered, tool.Name) })
			case *sdk.ListPromptsResult:
				offered := offeredTools(ctx, service)
				list.Prompts = sets.Filter(list.Prompts, func(listed *sdk.Prompt) bool {
					isUsable := func(p prompt) bool { return p.Name == listed.Name && p.worksWith(offered) }
					return slices.ContainsFunc(prompts, isUsable)
				})
			}
			return result, nil
		}
	}
}

func offeredTools(ctx context.Context, service *tools.Service) []tools.Tool {
	return service.Tools(ctx, access.CallerOf(ctx).Role)
}

func hasTool(list []tools.Tool, name string) bool {
	return slices.ContainsFunc(list, func(tool tools.Tool) bool { return tool.Name == name })
}
