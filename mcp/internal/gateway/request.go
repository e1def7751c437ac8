package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/felixge/httpsnoop"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rs/cors"

	"github.com/catalog-context-graph/ccg/internal/access"
)

// refusal is the answer to a request that reaches no tool.
type refusal struct {
	status int
	// reason is one of a fixed few words, as it labels a metric.
	reason, message string
	// header tells the client what to do about it.
	header http.Header
	// expired says that the token was once good.
	expired bool
}

func refusef(status int, reason, format string, values ...any) *refusal {
	return &refusal{status: status, reason: reason, message: fmt.Sprintf(format, values...), header: http.Header{}}
}

func (r *refusal) with(header, value string) *refusal {
	r.header.Set(header, value)
	return r
}

func (r *refusal) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	http.Error(w, r.message, r.status)
}

// corsHandler allows any origin, so it runs after checkOrigin.
var corsHandler = cors.New(cors.Options{
	AllowOriginFunc: func(string) bool { return true },
	AllowedHeaders:  []string{"*"}, ExposedHeaders: []string{"WWW-Authenticate", "Retry-After"}, MaxAge: 600,
})

// mcpRequest is the state of one request to /mcp.
type mcpRequest struct {
	*gateway
	began  time.Time
	caller access.Caller
	// admitted says that the caller has signed in, or need not.
	admitted bool
	// understood says that the SDK took the request for a message of the protocol.
	understood atomic.Bool
}

type requestKey struct{}

func (g *gateway) serveMCP(w http.ResponseWriter, request *http.Request) {
	r := &mcpRequest{gateway: g, began: time.Now()}
	r.caller = access.Caller{Agent: request.UserAgent(), Address: request.RemoteAddr}
	refused := cmp.Or(g.hosts.checkHost(request), g.hosts.checkOrigin(request))
	if refused == nil {
		corsHandler.ServeHTTP(w, request, func(w http.ResponseWriter, request *http.Request) {
			refused = r.admit(w, request)
		})
	}
	if refused == nil {
		return
	}
	if !r.admitted {
		r.caller.Role = access.NoRole
		refused = g.limitAnonymous(r.caller, refused)
	}
	r.audit(request.Context(), refused)
	refused.write(w)
}

// admit serves the request, unless the caller's token or limits forbid it.
func (r *mcpRequest) admit(w http.ResponseWriter, request *http.Request) *refusal {
	caller, refused := r.identify(request)
	caller.Agent, caller.Address = r.caller.Agent, r.caller.Address
	id := caller.ID()
	caller.Usage = func() access.Usage { return r.limits.usage(id) }
	if r.caller = caller; refused != nil {
		return refused
	}
	r.admitted = true
	if refused := r.limits.begin(id, 1); refused != nil {
		return refused
	}
	defer r.limits.end(id, 1)
	messages, refused := r.readBody(w, request)
	if refused != nil {
		return refused
	}
	if messages > 1 {
		if refused := r.limits.begin(id, messages-1); refused != nil {
			refused.message += "; each message of a batch counts"
			return refused
		}
		defer r.limits.end(id, messages-1)
	}
	ctx := context.WithValue(access.WithCaller(request.Context(), caller), requestKey{}, r)
	status := httpsnoop.CaptureMetrics(r.protocol, w, request.WithContext(ctx)).Code
	// Older clients try a GET as a matter of course, and notifications are accepted before they are read.
	if status != http.StatusAccepted && request.Method == http.MethodPost && !r.understood.Load() {
		r.audit(ctx, refusef(status, "bad_request", "not a valid MCP request, answered with status %d", status))
	}
	return nil
}

// readBody leaves the body to be read again, and counts its messages: older
// versions of the protocol allow a batch.
func (r *mcpRequest) readBody(w http.ResponseWriter, request *http.Request) (int, *refusal) {
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, int64(r.MostBodyBytes)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return 0, refusef(http.StatusRequestEntityTooLarge, "body_limit", "a request has at most %d bytes",
			r.MostBodyBytes)
	}
	var batch []json.RawMessage
	if err != nil || bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.Unmarshal(body, &batch) != nil {
		return 0, refusef(http.StatusBadRequest, "bad_request", "the request's body is cut off, or is not JSON")
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return max(1, len(batch)), nil
}

func (r *mcpRequest) audit(ctx context.Context, refused *refusal) {
	event := access.NewEvent(r.caller, r.began)
	event.Outcome, event.Reason, event.Detail = access.Refused, refused.reason, refused.message
	if r.admitted && refused.status != http.StatusTooManyRequests {
		// The caller's own limits bound these.
		r.service.Audit.Record(ctx, event)
		return
	}
	r.refusals.record(ctx, event, r.admitted)
}

// onMessage marks the request as valid MCP, and takes the caller's Agent from the client's own name.
func onMessage(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		r := ctx.Value(requestKey{}).(*mcpRequest)
		r.understood.Store(true)
		caller := r.caller
		if call, isCall := request.(*sdk.CallToolRequest); isCall {
			if client := call.ClientInfo(); client != nil && client.Name != "" {
				caller.Agent = strings.TrimSpace(client.Name + " " + client.Version)
			}
		}
		return next(access.WithCaller(ctx, caller), method, request)
	}
}
