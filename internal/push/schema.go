package push

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/allowlist"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// constraints must exist before the first write. They keep the lease unique, and detect a person's node that has
// an entity's ref. Creating one later would also fail every open transaction.
var constraints = []string{"meta_id", "source_name", "entity_ref"}

// missingIndexes names the constraints and indexes that are not ready, without their prefix ccg_.
// The statement index_NAME creates ccg_NAME.
func (s *Database) missingIndexes(ctx context.Context) (missing []string, err error) {
	row, err := s.Read(ctx, "schema_names", nil)
	if err != nil {
		return nil, err
	}
	ready := shape.Texts[string](row[0])
	for _, statement := range allowlist.Statements(allowlist.Push) {
		if name, creates := strings.CutPrefix(statement, "index_"); creates && !slices.Contains(ready, "ccg_"+name) {
			missing = append(missing, name)
		}
	}
	return missing, nil
}

// ensureSchema creates the missing indexes, or only the named ones among them, and waits until they are ready.
func (s *Database) ensureSchema(ctx context.Context, only ...string) error {
	missing, err := s.missingIndexes(ctx)
	missing = slices.DeleteFunc(missing, func(name string) bool { return only != nil && !slices.Contains(only, name) })
	if err != nil || len(missing) == 0 {
		return err
	}
	for _, name := range missing {
		if _, err := s.write(ctx, "index_"+name, nil); err != nil {
			return fmt.Errorf("creating the index ccg_%s: %w", name, err)
		}
	}
	_, err = s.write(ctx, "schema_await", nil)
	return err
}

// startIndexes creates the missing indexes in one transaction, so that Neo4j fills them all in one scan.
func (l *lease) startIndexes(ctx context.Context) error {
	missing, err := l.store.missingIndexes(ctx)
	if err != nil {
		return err
	}
	var w writer
	for _, name := range missing {
		w.add("index_"+name, 1, nil)
	}
	return l.store.db.Transaction(ctx, l.holder, w.send)
}
