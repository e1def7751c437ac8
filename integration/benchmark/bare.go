package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/integration/internal/server"
)

// rows is a graph as people see it in Browser, in lists to UNWIND: properties by
// labels, and [from, to, properties] by type.
type rows struct {
	nodes, edges map[string][]any
}

func (db *database) readPlainRows(ctx context.Context) (rows, error) {
	all := rows{map[string][]any{}, map[string][]any{}}
	isInternal := func(name string, _ any) bool { return strings.HasPrefix(name, "ccg") }
	plain := func(properties any) any {
		maps.DeleteFunc(properties.(parameters), isInternal)
		return properties
	}
	const nodes = "MATCH (n:Entity) RETURN reduce(all = '', label IN labels(n) | all + ':' + label), properties(n)"
	const edges = "MATCH (a)-[r]->(b) RETURN type(r), a.ref, b.ref, properties(r)"
	return all, errors.Join(
		db.stream(ctx, nodes, nil, func(row []any) {
			all.nodes[row[0].(string)] = append(all.nodes[row[0].(string)], plain(row[1]))
		}),
		db.stream(ctx, edges, nil, func(row []any) {
			all.edges[row[0].(string)] = append(all.edges[row[0].(string)], []any{row[1], row[2], plain(row[3])})
		}))
}

// plainLoad times what a user would write to load the site's graph, on a server just started. It runs once.
func (s *site) plainLoad(ctx context.Context) (took time.Duration, err error) {
	if s.plain > 0 {
		return s.plain, nil
	}
	all, err := s.readPlainRows(ctx)
	if err != nil {
		return 0, err
	}
	err = withDatabase(ctx, server.Options{PageCacheMiB: s.pageCacheMiB()}, func(db *database) (err error) {
		s.plain, err = timed(func() error {
			return errors.Join(
				db.execute(ctx, "CREATE CONSTRAINT FOR (n:Entity) REQUIRE n.ref IS UNIQUE"),
				db.unwind(ctx, all.nodes, "MERGE (n:Entity {ref: row.ref}) SET n%s, n += row"),
				db.unwind(ctx, all.edges, "MATCH (a:Entity {ref: row[0]}) MATCH (b:Entity {ref: row[1]}) "+
					"MERGE (a)-[r:%s]->(b) SET r += row[2]"))
		})
		return err
	})
	return s.plain, err
}

func (db *database) unwind(ctx context.Context, lists map[string][]any, merge string) error {
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		text := "UNWIND $rows AS row " + fmt.Sprintf(merge, name) + " RETURN count(*)"
		for batch := range slices.Chunk(lists[name], 10_000) {
			var merged any
			if err := db.stream(ctx, text, parameters{"rows": batch}, func(row []any) { merged = row[0] }); err != nil {
				return err
			}
			if merged != int64(len(batch)) {
				return fmt.Errorf("the plain load merged %d of %d rows", merged, len(batch))
			}
		}
	}
	return nil
}
