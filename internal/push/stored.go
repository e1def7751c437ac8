package push

import (
	"context"
	"math"
	"slices"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// lookupChunk bounds the keys in one statement, and so Neo4j's memory for it.
const lookupChunk = 10_000

// querier runs a statement, and returns its row.
type querier func(ctx context.Context, name string, given cypher.Parameters) ([]any, error)

// stored is the resolver's view of the database.
type stored struct {
	// query goes to the cluster's leader in a push, since another member may not have the previous push yet.
	query querier
	// blank is true when nothing was ever pushed. The indexes may not exist then.
	blank bool
}

func lookUp[Key, T any](
	ctx context.Context, s stored, name, parameter string, keys []Key, decode shape.Decoder[T],
) (all []T, err error) {
	if s.blank {
		return nil, nil
	}
	for chunk := range slices.Chunk(keys, lookupChunk) {
		row, err := s.query(ctx, name, cypher.Parameters{parameter: chunk, "limit": math.MaxInt32})
		if err != nil {
			return nil, err
		}
		found, err := shape.Each(row[0], decode)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (s stored) Records(ctx context.Context, keys []string) ([]*resolve.Record, error) {
	return lookUp(ctx, s, "claims", "keys", shape.Distinct(keys), shape.DecodeAs[*resolve.Record])
}

func (s stored) KeysUsing(ctx context.Context, names []resolve.NameID) ([]string, error) {
	return lookUp(ctx, s, "claims_using", "lucene", shape.ClaimsUsing(names...), func(value any) (string, error) {
		record, err := shape.DecodeAs[*resolve.Record](value)
		if err != nil {
			return "", err
		}
		return record.Key(), nil
	})
}

func (s stored) Defined(ctx context.Context, refs []graph.Ref) ([]graph.Ref, error) {
	asRef := func(value any) (graph.Ref, error) { return graph.Ref(shape.Text(value)), nil }
	return lookUp(ctx, s, "defined", "refs", shape.Distinct(refs), asRef)
}

func (s stored) Nodes(ctx context.Context, refs []graph.Ref) ([]*resolve.Node, error) {
	return lookUp(ctx, s, "nodes", "refs", shape.Distinct(refs), shape.DecodeNode)
}

func (s stored) NodesCalled(ctx context.Context, handles []string) ([]*resolve.Node, error) {
	return lookUp(ctx, s, "nodes_called", "lucene", shape.NodesCalled(handles), shape.DecodeNode)
}

func (s stored) Names(ctx context.Context, handles []string) ([]*resolve.Name, error) {
	return lookUp(ctx, s, "names", "folded", shape.Distinct(handles), shape.DecodeAs[*resolve.Name])
}

func (s stored) Edges(ctx context.Context, keys []resolve.EdgeKey) ([]*resolve.Edge, error) {
	rows := sets.Map(slices.SortedFunc(slices.Values(keys), resolve.EdgeKey.Compare), edgeRow)
	return lookUp(ctx, s, "edges_between", "rows", rows, shape.DecodeEdge)
}

func (s stored) EdgesAt(ctx context.Context, refs []graph.Ref) ([]*resolve.Edge, error) {
	edges, err := lookUp(ctx, s, "edges_at", "refs", shape.Distinct(refs), shape.DecodeEdge)
	// An edge whose ends are in different chunks comes twice.
	slices.SortFunc(edges, func(a, b *resolve.Edge) int { return a.Compare(b.EdgeKey) })
	return slices.CompactFunc(edges, func(a, b *resolve.Edge) bool { return a.EdgeKey == b.EdgeKey }), err
}

func edgeRow(key resolve.EdgeKey) []any {
	return []any{string(key.From), key.Relation.EdgeType(), string(key.To)}
}
