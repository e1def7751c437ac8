package backtest

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// hint is an edge that the catalog lacks, by which From would need To.
type hint struct {
	From graph.Ref `json:"from"`
	To   graph.Ref `json:"to"`
	// Evidence is empty for a guess.
	Evidence  graph.Evidence `json:"evidence"`
	Why       string         `json:"why"`
	Incidents []graph.Ref    `json:"incidents"`
}

func (r *run) hint(incident graph.Ref, edge graph.Pair, evidence graph.Evidence, why string) {
	if r.hints[edge] == nil {
		r.hints[edge] = &hint{From: edge.From, To: edge.To, Evidence: evidence, Why: why}
	}
	if h := r.hints[edge]; !slices.Contains(h.Incidents, incident) {
		h.Incidents = append(h.Incidents, incident)
	}
}

// findUndeclaredEdges looks along the chains to what only the wider radius covers.
func (r *run) findUndeclaredEdges(incident graph.Ref, wider, declared radius) error {
	for ref, chain := range wider.covered {
		for _, step := range chain {
			if declared.covers(ref) || step.Evidence&graph.Declared != 0 {
				continue
			}
			// A call may be declared by a longer way, as through an API.
			needs, err := r.walk([]graph.Ref{step.Ref}, graph.Dependencies, graph.Declared, step.Via)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(needs, func(need graph.Step) bool { return need.Ref == step.Via }) {
				r.hint(incident, graph.Pair{From: step.Ref, To: step.Via}, step.Evidence, "known, but not declared")
			}
		}
	}
	return nil
}

// guessEdges suggests an edge to the best origin from each entity that neither it nor an earlier guess covers.
func (r *run) guessEdges(incident graph.Ref, radii []radius) {
	tied := []radius{radii[0]}
	for _, next := range radii[1:] {
		if !slices.ContainsFunc(tied, func(earlier radius) bool { return earlier.covers(next.origin) }) {
			const why = "a guess: they failed together, so one may need the other, or both a third"
			r.hint(incident, graph.Pair{From: next.origin, To: radii[0].origin}, 0, why)
			tied = append(tied, next)
		}
	}
}
