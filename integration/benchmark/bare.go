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

// rows is a database as lists to UNWIND: properties by labels, and
// [from, to, properties] by type.
type rows struct {
	nodes, edges map[string][]any
}

func (db *database) readRows(ctx context.Context) (rows, error) {
	all := rows{map[string][]any{}, map[string][]any{}}
	into := func(lists map[string][]any) func([]any) {
		return func(row []any) { lists[row[0].(string)] = append(lists[row[0].(string)], row[1]) }
	}
	return all, errors.Join(
		db.stream(ctx, "MATCH (n) RETURN reduce(all = '', label IN labels(n) | all + ':' + label), properties(n)", nil, into(all.nodes)),
		db.stream(ctx, "MATCH (a)-[r]->(b) RETURN type(r), [a.ref, b.ref, properties(r)]", nil, into(all.edges)))
}

// withoutBookkeeping strips the rows, in place, to what people see in Browser.
func (r rows) withoutBookkeeping() rows {
	maps.DeleteFunc(r.nodes, func(labels string, _ []any) bool { return strings.HasPrefix(labels, ":Ccg") })
	for _, row := range slices.Concat(slices.Concat(slices.Collect(maps.Values(r.nodes)), slices.Collect(maps.Values(r.edges)))...) {
		if edge, isEdge := row.([]any); isEdge {
			row = edge[2]
		}
		maps.DeleteFunc(row.(parameters), func(name string, _ any) bool { return strings.HasPrefix(name, "ccg") })
	}
	return r
}

// bareLoad times the rows' way into a new, warmed server whose only index is on references.
func (s *site) bareLoad(ctx context.Context, all rows) (took time.Duration, err error) {
	db, err := startDatabase(ctx, server.Options{PageCacheMiB: s.pageCacheMiB()})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.stop()) }()
	if err := s.bench.small.load(ctx); err != nil {
		return 0, err
	}
	warmUp, err := s.bench.small.readRows(ctx)
	if err != nil {
		return 0, err
	}
	err = errors.Join(db.execute(ctx, "CREATE CONSTRAINT FOR (n:Entity) REQUIRE n.ref IS UNIQUE", nil), db.create(ctx, warmUp), db.wipe(ctx))
	if err != nil {
		return 0, err
	}
	return timed(func() error { return db.create(ctx, all) })
}

func (db *database) create(ctx context.Context, all rows) error {
	if err := db.unwind(ctx, all.nodes, "CREATE (n%s) SET n = row"); err != nil {
		return err
	}
	return db.unwind(ctx, all.edges, "MATCH (a:Entity {ref: row[0]}) MATCH (b:Entity {ref: row[1]}) CREATE (a)-[r:%s]->(b) SET r = row[2]")
}

func (db *database) unwind(ctx context.Context, lists map[string][]any, create string) error {
	for name, list := range lists {
		text := "UNWIND $rows AS row " + fmt.Sprintf(create, name) + " RETURN count(*)"
		for batch := range slices.Chunk(list, 10_000) {
			var created any
			if err := db.stream(ctx, text, parameters{"rows": batch}, func(row []any) { created = row[0] }); err != nil {
				return err
			}
			if created != int64(len(batch)) {
				return fmt.Errorf("the bare load created %d of %d rows", created, len(batch))
			}
		}
	}
	return nil
}
