package neo4j

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/allowlist"
)

// ensureSchema creates the constraints and indexes that are missing. The
// statement index_NAME creates the index ccg_NAME.
func (s *Store) ensureSchema(ctx context.Context) error {
	row, err := s.read(ctx, "schema_names", nil)
	if err != nil {
		return err
	}
	ready, created := texts[string](row[0]), false
	for _, statement := range allowlist.Statements(allowlist.Push) {
		if name, creates := strings.CutPrefix(statement, "index_"); creates && !slices.Contains(ready, "ccg_"+name) {
			if _, err := s.write(ctx, statement, nil); err != nil {
				return fmt.Errorf("creating the index ccg_%s: %w", name, err)
			}
			created = true
		}
	}
	if created {
		_, err = s.write(ctx, "schema_await", nil)
	}
	return err
}
