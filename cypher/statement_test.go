package cypher

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/catalog-context-graph/ccg/allowlist"
)

// unpaired lists the names that have a file or an entry in the allowlist, but not one of each.
func unpaired(statements fs.FS, allowed []string) (names []string) {
	balance := map[string]int{}
	paths, _ := fs.Glob(statements, "statements/*")
	for _, path := range paths {
		balance[strings.TrimSuffix(strings.TrimPrefix(path, "statements/"), ".cypher")]++
	}
	for _, name := range allowed {
		balance[name]--
	}
	for name, surplus := range balance {
		if surplus != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestStatementFilesAreTheAllowlist(t *testing.T) {
	if names := unpaired(files, allowlist.Statements(allowlist.Push)); len(names) > 0 {
		t.Errorf("the files and the allowlist differ in %q", names)
	}
	planted := fstest.MapFS{"statements/listed.cypher": {}, "statements/unlisted.cypher": {}}
	if names := unpaired(planted, []string{"listed", "missing"}); !slices.Equal(names, []string{"missing", "unlisted"}) {
		t.Errorf("of a missing and an unlisted file, the check finds %q", names)
	}
}

func TestStatementsExplainThemselvesAndPinTheirLanguage(t *testing.T) {
	texts, err := textsOf(allowlist.Push)
	if err != nil {
		t.Fatal(err)
	}
	for statement, text := range texts {
		if !strings.HasPrefix(text, "// ") || !strings.Contains(text, "\nCYPHER 5") {
			t.Errorf("%s needs a first comment and CYPHER 5", statement.name)
		}
	}
}

// sent reports whether a statement got as far as the driver. The context has
// ended by then, so the driver connects to nothing.
func sent(t *testing.T, role allowlist.Role, try func(context.Context, *DB) error) (reached bool, err error) {
	t.Helper()
	db, err := Open(Config{URI: "bolt://127.0.0.1:0", OnRun: func(string, map[string]any) { reached = true }}, role)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err = try(ctx, db)
	return reached, err
}

func TestOnlyARolesStatementsReachTheDriver(t *testing.T) {
	statements := []Statement{{}, Named("MATCH (n) DETACH DELETE n"), Named("../statements/status"), Named("status.cypher")}
	for _, name := range allowlist.Statements(allowlist.Push) {
		statements = append(statements, Named(name))
	}
	for _, role := range []allowlist.Role{allowlist.Server, allowlist.Push, "stranger"} {
		for _, statement := range statements {
			reached, err := sent(t, role, func(ctx context.Context, db *DB) error {
				_, err := db.Read(ctx, statement, nil)
				return err
			})
			allowed := slices.Contains(allowlist.Statements(role), statement.name)
			if refused := err != nil && strings.Contains(err.Error(), "not on the allowlist"); reached != allowed || refused == allowed {
				t.Errorf("a %s and %q: reached the driver %t, error %v", role, statement.name, reached, err)
			}
		}
	}
}

func TestServerOpensNoWriteTransaction(t *testing.T) {
	for name, try := range map[string]func(context.Context, *DB) error{
		"Write": func(ctx context.Context, db *DB) error {
			_, err := db.Write(ctx, Named("status"), nil)
			return err
		},
		"Transaction": func(ctx context.Context, db *DB) error {
			return db.Transaction(ctx, "", func(Run) error { return nil })
		},
	} {
		for role, want := range map[allowlist.Role]bool{allowlist.Server: true, allowlist.Push: false} {
			if _, err := sent(t, role, try); strings.Contains(fmt.Sprint(err), "may not write") != want {
				t.Errorf("%s as a %s: %v", name, role, err)
			}
		}
	}
}
