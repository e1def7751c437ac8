package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// The bounds of OperationCounts.
const (
	MostOperations     = 100
	mostOperationBytes = 256
)

// OperationCounts splits the requests of a call by operation. It is nil when no request names one.
type OperationCounts struct {
	// Requests is keyed as HTTPOperation and RPCOperation write names.
	Requests map[string]float64 `json:"requests" share:"metadata"`
	// Others counts the requests that name no operation, or one that was too rare to keep.
	Others float64 `json:"others,omitempty"`
}

// BusiestOperations keeps the MostOperations greatest counts, out of a total of requests.
func BusiestOperations(requests map[string]float64, total *float64) *OperationCounts {
	if len(requests) == 0 {
		return nil
	}
	names := slices.SortedFunc(maps.Keys(requests), func(a, b string) int {
		return cmp.Or(cmp.Compare(requests[b], requests[a]), cmp.Compare(a, b))
	})
	counts, rest := &OperationCounts{Requests: map[string]float64{}}, *cmp.Or(total, new(0.0))
	for _, name := range names[:min(len(names), MostOperations)] {
		counts.Requests[name] = requests[name]
		rest -= requests[name]
	}
	// A smaller rest is a rounding error.
	if rest > 1e-3 {
		counts.Others = rest
	}
	return counts
}

// AnyMethod stands for the method of a route that came without one.
const AnyMethod = "*"

// identifier matches a segment that is data: a number, a hash, a UUID, an e-mail address or a long token with digits.
var identifier = lazy.Regexp(`^\d+$|^[^{<:(]*(\d{4}|[[:xdigit:]]{16}|@|%40|(\d[[:alpha:]]+){3})`)

// HTTPOperation returns a name like "GET /orders/:id", or nothing if the route is none. Some
// frameworks report a raw path as the route, so what looks like an identifier becomes "{}".
func HTTPOperation(method, route string) string {
	if at := strings.IndexByte(route, '?'); at >= 0 && strings.Contains(route[at:], "=") {
		route = route[:at]
	}
	// Go's patterns begin with the method.
	if before, after, found := strings.Cut(route, " /"); found && !strings.Contains(before, "/") {
		method, route = cmp.Or(method, before), "/"+after
	}
	if route == "" || strings.Contains(route, "://") || len(method)+len(route) > mostOperationBytes {
		return ""
	}
	segments := strings.Split(strings.TrimPrefix(route, "/"), "/")
	for i, segment := range segments {
		if identifier().MatchString(segment) {
			segments[i] = "{}"
		}
	}
	if method == "" || method == "_OTHER" {
		method = AnyMethod
	}
	return strings.ToUpper(method) + " /" + strings.Join(segments, "/")
}

// RPCOperation returns a name like "shop.Orders/Get", or nothing. The method may hold the service too.
func RPCOperation(service, method string) string {
	if method = strings.TrimPrefix(method, "/"); method == "" || method == "_OTHER" {
		return ""
	}
	if !strings.Contains(method, "/") {
		method = service + "/" + method
	}
	if len(method) > mostOperationBytes {
		return ""
	}
	return method
}
