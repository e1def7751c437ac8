package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

// Recover answers a panic with an error. The SDK runs each handler in a goroutine
// of its own, which nothing else guards. Only the log gets the cause, as it may hold any data.
func Recover(service *tools.Service, log *slog.Logger) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
			began := time.Now()
			defer func() {
				cause := recover()
				if cause == nil {
					return
				}
				log.Error("panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
				result, err = nil, &jsonrpc.Error{
					Code: jsonrpc.CodeInternalError, Message: "a fault in ccg, which the server's log describes",
				}
				var tool string
				if call, isCall := request.(*sdk.CallToolRequest); isCall && call.Params != nil {
					tool = call.Params.Name
				}
				service.Audit.RecordFailure(ctx, tool, began, err.Error())
			}()
			return next(ctx, method, request)
		}
	}
}
