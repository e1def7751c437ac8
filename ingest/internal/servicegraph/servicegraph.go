// Package servicegraph reads observed calls between services.
package servicegraph

import (
	"context"
	"fmt"
	"strconv"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/jsonrows"
	"github.com/catalog-context-graph/ccg/ingest/internal/redact"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

// maxRequests keeps every sum finite.
const maxRequests = 1e18

type edge struct {
	Client, Server, Requests any
}

// Read returns one call for each pair of names in the files, in the order of
// first mention and with the requests summed.
func Read(ctx context.Context, set *files.Set, paths []string) (graph.Claims, error) {
	seen := traffic{index: map[[2]string]int{}}
	findings, err := jsonrows.Format[edge]{
		Expected: `a service graph, as {"edges": [{"client", "server", "requests"}]}`,
		Key:      "edges",
		Rule:     "invalid-edge",
		Add:      seen.add,
	}.Read(ctx, set, paths)
	return graph.Claims{Calls: seen.calls, Findings: findings}, err
}

type traffic struct {
	calls []graph.Call
	index map[[2]string]int
}

func (t *traffic) add(row edge, origin graph.Origin) ([]graph.Finding, error) {
	client, err := serviceName("client", row.Client)
	if err != nil {
		return nil, err
	}
	server, err := serviceName("server", row.Server)
	if err != nil {
		return nil, err
	}
	pair := [2]string{client, server}
	if _, known := t.index[pair]; !known {
		t.index[pair] = len(t.calls)
		t.calls = append(t.calls, graph.Call{Client: client, Server: server, Origin: origin})
	}
	if row.Requests == nil {
		return nil, nil
	}

	requests, ok := count(jsonrows.Text(row.Requests))
	if !ok {
		return []graph.Finding{{
			Rule: "invalid-count", Effect: graph.Noted, Origin: origin,
			Message: fmt.Sprintf("requests %s is not a count, so the call is kept without it: write a plain number, such as 1200",
				redact.Quote(fmt.Sprint(row.Requests))),
		}}, nil
	}
	call := &t.calls[t.index[pair]]
	if call.Requests != nil {
		requests += *call.Requests
	}
	call.Requests = &requests
	return nil, nil
}

func count(text string) (float64, bool) {
	requests, err := strconv.ParseFloat(text, 64)
	return requests, err == nil && requests >= 0 && requests <= maxRequests
}

func serviceName(field string, value any) (string, error) {
	name := jsonrows.Text(value)
	switch {
	case name == "":
		return "", fmt.Errorf("this edge has no %q with the name of a service", field)
	case len(name) > graph.MaxRefLength:
		return "", fmt.Errorf("%s %s: %w", field, redact.Quote(name), refs.ErrTooLong)
	default:
		// Tracers name a database by its address, password included.
		return redact.Name(name), nil
	}
}
