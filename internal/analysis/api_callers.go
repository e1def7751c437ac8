package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// APITraffic is what the callers of an API's providers were seen to ask for.
type APITraffic struct {
	consumers []graph.Ref
	// requests is by caller and then by the API's name for the operation.
	requests map[graph.Ref]map[string]float64
	// unsure holds the callers of which some requests cannot be told to be for one operation.
	unsure  map[graph.Ref]bool
	windows map[graph.Ref]int64
}

// OperationCaller is one that was seen using an operation.
type OperationCaller struct {
	Ref      graph.Ref `json:"ref"`
	Requests float64   `json:"requests"`
	// WindowSeconds is zero when unknown.
	WindowSeconds int64 `json:"window_seconds,omitempty"`
	// Undeclared is true of one that is not among the API's consumers.
	Undeclared bool `json:"undeclared,omitempty"`
}

// OperationUse sorts an API's consumers and callers by what is known of them. Not being seen is no proof.
type OperationUse struct {
	// Seen has the busiest first.
	Seen []OperationCaller
	// Unsure holds the others that call a provider with requests that name no operation, or only rare ones.
	Unsure []graph.Ref
	// OnlyDeclared holds the rest of the consumers.
	OnlyDeclared []graph.Ref
}

// APITraffic reads the calls of an API and its providers. Operations holds all of the API's, each
// with its other names, since a route belongs to the one that fits it best.
func (q *Query) APITraffic(providers, consumers []graph.Ref, operations map[string][]string) APITraffic {
	t := APITraffic{consumers, map[graph.Ref]map[string]float64{}, map[graph.Ref]bool{}, map[graph.Ref]int64{}}
	routes := newRouter(operations)
	for _, edge := range q.EveryEdge(inFull(Into(providers, graph.Calls))) {
		if edge.Queued || edge.Requests != nil && *edge.Requests == 0 {
			continue
		}
		if t.requests[edge.From] == nil {
			t.requests[edge.From], t.windows[edge.From] = map[string]float64{}, edge.WindowSeconds
		} else if t.windows[edge.From] != edge.WindowSeconds {
			t.windows[edge.From] = 0
		}
		counts := cmp.Or(edge.Operations, &graph.OperationCounts{Others: 1})
		t.unsure[edge.From] = t.unsure[edge.From] || counts.Others > 0
		for _, seen := range slices.Sorted(maps.Keys(counts.Requests)) {
			if names := routes.find(seen); len(names) == 1 {
				t.requests[edge.From][names[0]] += counts.Requests[seen]
			} else if len(names) > 1 || len(routes.spellings) == 0 {
				t.unsure[edge.From] = true
			}
		}
	}
	return t
}

// Of says who uses any of the operations or, without one, any of the API's.
func (t APITraffic) Of(operations ...string) (use OperationUse) {
	wanted := sets.NonZero(operations)
	for _, ref := range sets.NonZero(slices.AppendSeq(slices.Clone(t.consumers), maps.Keys(t.requests))) {
		caller := OperationCaller{Ref: ref, WindowSeconds: t.windows[ref], Undeclared: !t.IsDeclared(ref)}
		for _, name := range slices.Sorted(maps.Keys(t.requests[ref])) {
			if sets.Has(wanted, name) || len(wanted) == 0 {
				caller.Requests += t.requests[ref][name]
			}
		}
		switch {
		case caller.Requests > 0:
			use.Seen = append(use.Seen, caller)
		case t.unsure[ref]:
			use.Unsure = append(use.Unsure, ref)
		case !caller.Undeclared:
			use.OnlyDeclared = append(use.OnlyDeclared, ref)
		}
	}
	slices.SortStableFunc(use.Seen, func(a, b OperationCaller) int { return cmp.Compare(b.Requests, a.Requests) })
	return use
}
