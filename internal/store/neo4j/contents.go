package neo4j

import (
	"cmp"
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// exportPage is how many entities or claims an export holds at a time.
const exportPage = 2000

// Inputs returns the sources with their findings but no records, by name.
func (s *Store) Inputs(ctx context.Context) ([]resolve.Input, error) {
	row, err := s.Read(ctx, "export_sources", nil)
	if err != nil {
		return nil, err
	}
	inputs, err := shape.Each(row[0], func(value any) (input resolve.Input, err error) {
		input.Findings, err = shape.DecodeEach[graph.Finding](shape.List(value)[1])
		return input, cmp.Or(shape.Decode(shape.List(value)[0], &input.Source), err)
	})
	slices.SortFunc(inputs, func(a, b resolve.Input) int { return cmp.Compare(a.Source.Name, b.Source.Name) })
	return inputs, err
}

// EachNode visits the nodes by reference.
func (s *Store) EachNode(ctx context.Context, visit func(*resolve.Node) error) error {
	byRef := func(a, b *resolve.Node) int { return cmp.Compare(a.Ref, b.Ref) }
	return scan(ctx, s, "export_nodes", shape.DecodeNode, byRef, visit)
}

// EachEdge visits the edges by key.
func (s *Store) EachEdge(ctx context.Context, visit func(*resolve.Edge) error, only ...graph.Relation) error {
	byKey := func(a, b *resolve.Edge) int { return a.Compare(b.EdgeKey) }
	return scan(ctx, s, "export_edges", shape.DecodeEdge, byKey, func(edge *resolve.Edge) error {
		if len(only) > 0 && !slices.Contains(only, edge.Relation) {
			return nil
		}
		return visit(edge)
	})
}

// EachRecord visits the records by key and source.
func (s *Store) EachRecord(ctx context.Context, visit func(*resolve.Record) error) error {
	return scan(ctx, s, "export_claims", shape.DecodeAs[*resolve.Record], (*resolve.Record).Compare, visit)
}

// scan pages through a statement that returns its last key and a list.
func scan[T any](
	ctx context.Context, s *Store, name string, decode shape.Decoder[T], order func(a, b T) int, visit func(T) error,
) error {
	for after := ""; ; {
		row, err := s.Read(ctx, name, cypher.Parameters{"after": after, "limit": exportPage})
		if err != nil || row[0] == nil {
			return err
		}
		items, err := shape.Each(row[1], decode)
		if err != nil {
			return err
		}
		slices.SortFunc(items, order)
		for _, item := range items {
			if err := visit(item); err != nil {
				return err
			}
		}
		after = shape.Text(row[0])
	}
}
