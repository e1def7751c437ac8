package analysis_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

var orderOperations = map[string][]string{
	"GET /orders/{id}": {"getOrder"}, "DELETE /orders/{id}": nil, "GET /orders/new": nil, "GET /orders": nil,
	"GET /users/{u}/orders": nil, "GET /": {"GET /shop"}, "GET /stock": {"GET /api/v1/stock"}, "POST /jobs/{id}:stop": nil,
	"GET /2024-01/tax": nil, "shop.Orders/Get": nil,
}

// trafficOf has each client make 10 requests, of which 4 or, if it is sure, all are for its operation.
func trafficOf(t *testing.T, seen map[string]string, consumers ...graph.Ref) analysis.APITraffic {
	t.Helper()
	claims := graph.Claims{Definitions: []*graph.Definition{{Entity: graph.Entity{Ref: "component:orders"}}}}
	for client, operation := range seen {
		call := graph.Call{Client: client, Server: "orders", Traffic: graph.Traffic{Requests: new(10.0), WindowSeconds: 60}}
		call.Operations = graph.BusiestOperations(map[string]float64{operation: 10}, call.Requests)
		if client == "vague" {
			call.Operations = graph.BusiestOperations(map[string]float64{operation: 4}, call.Requests)
		}
		claims.Calls = append(claims.Calls, call)
		claims.Definitions = append(claims.Definitions, &graph.Definition{Entity: graph.Entity{Ref: graph.Ref("component:" + client)}})
	}
	q := analysis.New(t.Context(), memory.New(resolve.NewInput(graph.Source{Name: "default"}, claims)), graph.Status{})
	traffic := q.APITraffic([]graph.Ref{"component:orders"}, consumers, orderOperations)
	if err := q.Err(); err != nil {
		t.Fatal(err)
	}
	return traffic
}

func TestRoutesMeetOperations(t *testing.T) {
	for want, routes := range map[string][]string{
		"GET /orders/{id}": {
			"GET /orders/:id", "GET /orders/{orderId}", "GET /orders/<int:id>/", "GET /Orders/{id:int}", "GET /api/v2/orders/:id",
			"GET /orders/{id:[0-9]{3}}", `GET /^orders/(?P<pk>[^/.]+)/$`, "GET /orders/:id(.:format)", "GET /orders/[id]",
			"GET /orders/{}", "GET /orders/*", `GET /orders/:id(\d+)`, "GET /api/v{version:apiVersion}/orders/{id}",
		},
		"GET /orders/new":       {"GET /orders/new"},
		"GET /orders":           {"GET /v1/orders/", "* /orders"},
		"GET /users/{u}/orders": {"GET /v1/users/:id/orders"},
		"GET /":                 {"GET /", "GET /shop/"},
		"GET /stock":            {"GET /stock", "GET /v1/stock", "GET /api/v1/stock"},
		"POST /jobs/{id}:stop":  {"POST /jobs/{job}:stop"},
		"GET /2024-01/tax":      {graph.HTTPOperation("GET", "/2024-01/tax")},
		"shop.Orders/Get":       {"shop.Orders/Get", "Orders/Get", "/Get", "POST /shop.Orders/Get"},
		"":                      {"GET /health", "PUT /orders/:id", "GET /api/v2/stock", "GET /shops/:id/orders", "shop.Carts/Get", "POST /jobs/{id}:go"},
	} {
		for _, route := range routes {
			traffic := trafficOf(t, map[string]string{"web": route})
			for name := range orderOperations {
				if isSeen := len(traffic.Of(name).Seen) > 0; isSeen != (name == want) {
					t.Errorf("%s is seen as %s: %v", route, name, isSeen)
				}
			}
		}
	}
}

func TestWhoUsesAnOperation(t *testing.T) {
	traffic := trafficOf(t, map[string]string{
		"web": "GET /orders/:id", "stranger": "GET /orders/{n}", "lister": "GET /orders", "vague": "GET /orders",
		"methodless": "* /orders/:id", "prober": "GET /health",
	}, "component:web", "component:lister", "component:vague", "component:idle")
	want := analysis.OperationUse{
		Seen: []analysis.OperationCaller{
			{Ref: "component:stranger", Requests: 10, WindowSeconds: 60, Undeclared: true},
			{Ref: "component:web", Requests: 10, WindowSeconds: 60},
		},
		Unsure:       []graph.Ref{"component:methodless", "component:vague"},
		OnlyDeclared: []graph.Ref{"component:idle", "component:lister"},
	}
	if diff := cmp.Diff(want, traffic.Of("GET /orders/{id}")); diff != "" {
		t.Error(diff)
	}
}
