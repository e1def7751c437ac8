package neo4j

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// Entities implements graph.Reader.
func (s *Store) Entities(ctx context.Context, refs []graph.Ref) (map[graph.Ref]graph.Entity, error) {
	byRef := make(map[graph.Ref]graph.Entity, len(refs))
	if len(refs) == 0 {
		return byRef, nil
	}
	row, err := s.Read(ctx, "nodes", cypher.Parameters{"refs": shape.Distinct(refs)})
	if err != nil {
		return nil, err
	}
	entities, err := shape.Each(row[0], shape.DecodeEntity)
	for i, entity := range entities {
		entity.HasMembers = shape.List(shape.List(row[0])[i])[3] == true
		byRef[entity.Ref] = entity
	}
	return byRef, err
}

// Find implements graph.Reader.
func (s *Store) Find(ctx context.Context, query graph.FindQuery) (graph.Rows[graph.Entity], error) {
	lucene, err := shape.FindQuery(query)
	if err != nil {
		return graph.Rows[graph.Entity]{}, err
	}
	given := cypher.Parameters{"lucene": lucene, "offset": query.Offset, "limit": query.Limit}
	if slices.Contains(terms.OfDefinitions(), query.Attribute) {
		return readRows(ctx, s, "find_definitions", given, decodeWithSource)
	}
	return readRows(ctx, s, "find", given, shape.DecodeEntity)
}

func decodeWithSource(value any) (graph.Entity, error) {
	entity, err := shape.DecodeEntity(value)
	if err != nil {
		return entity, err
	}
	definitions, err := shape.Each(shape.List(value)[3], func(claim any) (*graph.Definition, error) {
		record, err := shape.DecodeAs[resolve.Record](claim)
		return cmp.Or(record.Definition, &graph.Definition{}), err
	})
	return entity.WithSource(definitions), err
}

// Search implements graph.Reader.
func (s *Store) Search(ctx context.Context, query graph.SearchQuery) (graph.Rows[graph.Entity], error) {
	lucene, err := shape.SearchQuery(query)
	if err != nil || len(query.Terms) == 0 {
		return graph.Rows[graph.Entity]{}, err
	}
	return readRows(ctx, s, "search", cypher.Parameters{"lucene": lucene, "limit": query.Limit}, shape.DecodeEntity)
}

// Edges implements graph.Reader.
func (s *Store) Edges(ctx context.Context, query graph.EdgeQuery) (graph.Rows[graph.Edge], error) {
	name := "edges_out"
	if query.Incoming {
		name = "edges_in"
	}
	isWanted := func(r graph.Relation) bool { return len(query.Relations) == 0 || slices.Contains(query.Relations, r) }
	types := sets.Map(sets.Filter(graph.Relations(), isWanted), graph.Relation.EdgeType)
	given := cypher.Parameters{
		"refs": shape.Distinct(query.Refs), "types": types, "many": len(types) >= manyTypes,
		"environments": shape.ListOrNil(query.Environments), "brief": query.Brief, "measured": query.Measured,
		"offset": query.Offset, "limit": query.Limit,
	}
	if query.Brief {
		return readRows(ctx, s, name, given, decodeBriefEdge)
	}
	return readRows(ctx, s, name, given, func(value any) (graph.Edge, error) {
		edge, err := shape.DecodeEdge(value)
		if err != nil {
			return graph.Edge{}, err
		}
		return edge.Public(), nil
	})
}

// manyTypes is the number from which one pass over all of an entity's edges costs less than a pass for each type.
const manyTypes = 4

// decodeBriefEdge reads [from, code, to, counts], where counts is null or [traffic, environments].
func decodeBriefEdge(value any) (graph.Edge, error) {
	fields := shape.List(value)
	link, err := shape.DecodeCode(shape.Number(fields[1]))
	edge := graph.Edge{
		From: graph.Ref(shape.Text(fields[0])), To: graph.Ref(shape.Text(fields[2])),
		Relation: link.Relation, Evidence: link.Evidence, Queued: link.Queued,
	}
	if counts := shape.List(fields[3]); counts != nil {
		edge.Traffic = *cmp.Or(shape.DecodeTraffic(counts[0]), &graph.Traffic{})
		edge.Environments = shape.Texts[string](counts[1])
	}
	return edge, err
}

// Drift implements graph.Reader.
func (s *Store) Drift(ctx context.Context, scope []graph.Ref, page graph.Page) (graph.Drift, error) {
	name, given := "drift_all", cypher.Parameters{"offset": page.Offset, "limit": page.Limit}
	if scope != nil {
		name, given["refs"] = "drift_scoped", shape.Distinct(scope)
	}
	row, err := s.Read(ctx, name, given)
	if err != nil {
		return graph.Drift{}, err
	}
	unknown := shape.Texts[string](row[5])
	for i, key := range unknown {
		unknown[i] = resolve.TextInKey(key)
	}
	return graph.Drift{
		Undeclared:      pairs(row[0], row[1]),
		Unobserved:      pairs(row[2], row[3]),
		Unchecked:       shape.Number(row[4]),
		UnknownServices: graph.Rows[string]{Rows: unknown, Total: shape.Number(row[6])},
	}, nil
}

func pairs(page, total any) graph.Rows[graph.Pair] {
	rows := graph.Rows[graph.Pair]{Total: shape.Number(total)}
	for _, pair := range shape.List(page) {
		from, to, _ := strings.Cut(shape.Text(pair), " ")
		rows.Rows = append(rows.Rows, graph.Pair{From: graph.Ref(from), To: graph.Ref(to)})
	}
	return rows
}

// Findings implements graph.Reader.
func (s *Store) Findings(ctx context.Context, limit int) (none graph.Rows[graph.Finding], err error) {
	row, err := s.Read(ctx, "faults", cypher.Parameters{"limit": limit})
	if err != nil {
		return none, err
	}
	var queries []string
	bySource, readErr := rowsOf(row, shape.DecodeEach[graph.Finding])
	conflicts, conflictErr := rowsOf(row[2:], shape.DecodeNode)
	unmatched, nameErr := rowsOf(row[4:], func(value any) (unmatched resolve.Unmatched, err error) {
		if err = shape.Decode(value, &unmatched.Name); err == nil {
			queries = append(queries, shape.ClaimsUsing(unmatched.Name.NameID)...)
		}
		return unmatched, err
	})
	dangling, danglingErr := rowsOf(row[6:], decodeDangling)
	if err := cmp.Or(readErr, conflictErr, danglingErr, nameErr); err != nil {
		return none, err
	}
	faults := resolve.Faults{Conflicts: conflicts, Unmatched: unmatched, Dangling: dangling}
	faults.Read = graph.Rows[graph.Finding]{Rows: slices.Concat(bySource.Rows...), Total: bySource.Total}
	if len(queries) > 0 {
		if row, err = s.Read(ctx, "claims_using", cypher.Parameters{"lucene": queries, "limit": 1}); err != nil {
			return none, err
		}
		users, err := shape.DecodeEach[*resolve.Record](row[0])
		if err != nil {
			return none, err
		}
		faults.FindUsers(users)
	}
	return faults.Findings(limit), nil
}

func decodeDangling(value any) (dangling resolve.Dangling, err error) {
	dangling.Node, err = shape.DecodeNode(value)
	if edges := shape.List(shape.List(value)[3]); err == nil && len(edges) > 0 {
		dangling.Edge, err = shape.DecodeEdge(edges[0])
	}
	return dangling, err
}

// History implements graph.Reader.
func (s *Store) History(ctx context.Context, since time.Time) ([]graph.Update, error) {
	row, err := s.Read(ctx, "history", cypher.Parameters{"since": since.UnixMilli()})
	if err != nil {
		return nil, err
	}
	parts, err := shape.DecodeEach[graph.Update](row[0])
	return history.Join(parts), err
}

func readRows[T any](
	ctx context.Context, s *Store, name string, given cypher.Parameters, decode shape.Decoder[T],
) (graph.Rows[T], error) {
	row, err := s.Read(ctx, name, given)
	if err != nil {
		return graph.Rows[T]{}, err
	}
	return rowsOf(row, decode)
}

// rowsOf reads a page and its total from the first two columns.
func rowsOf[T any](columns []any, decode shape.Decoder[T]) (graph.Rows[T], error) {
	rows, err := shape.Each(columns[0], decode)
	return graph.Rows[T]{Rows: rows, Total: shape.Number(columns[1])}, err
}
