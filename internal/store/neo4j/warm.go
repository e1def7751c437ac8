package neo4j

import (
	"context"
	"errors"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

// Warm has Neo4j plan the statements of ordinary calls, which takes it far
// longer than running them. It asks about an entity that cannot exist.
func (s *Store) Warm(ctx context.Context) error {
	if _, err := s.Status(ctx); err != nil {
		return err
	}
	nobody, page := []graph.Ref{"warm"}, graph.Page{Limit: 1}
	var failures []error
	note := func(_ any, err error) { failures = append(failures, err) }
	note(s.Entities(ctx, nobody))
	walk := graph.WalkQuery{From: nobody, Evidence: graph.AnyEvidence, Depth: 1, Budget: 1}
	for _, walk.Direction = range []graph.Direction{graph.Dependents, graph.Dependencies, graph.Parts} {
		note(s.Walk(ctx, walk))
	}
	note(s.Find(ctx, graph.FindQuery{Attribute: "name", Page: page}))
	note(s.Search(ctx, graph.SearchQuery{Terms: []string{"warm"}, Kind: ":", Limit: 1}))
	note(s.Edges(ctx, graph.EdgeQuery{Refs: nobody, Page: page}))
	note(s.Edges(ctx, graph.EdgeQuery{Refs: nobody, Page: page, Incoming: true}))
	note(s.Drift(ctx, nobody, page))
	note(s.History(ctx, time.Now()))
	return errors.Join(failures...)
}
