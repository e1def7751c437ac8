// Package layout_test holds the direction in which the module's packages import each other.
package layout_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	module = "github.com/catalog-context-graph/ccg/"
	driver = "github.com/neo4j/neo4j-go-driver"
	sdk    = "github.com/modelcontextprotocol/go-sdk"
	// anyOwn stands for every package of the module.
	anyOwn = "*"
)

// everywhere holds what any package may import.
var everywhere = []string{"internal/words", "internal/textfile", "internal/sets", "internal/lazy"}

// allowed lists what the code under each folder may import of the module, the
// Neo4j driver and the MCP SDK, besides what is under the same folder.
var allowed = map[string][]string{
	".":                     {"graph", "ingest", "cypher", "internal/answer", "internal/export", "internal/load", "internal/store", "internal/tools"},
	"internal/retry":        {"graph"},
	"graph":                 {},
	"ingest":                {"graph", "internal/fetch", "internal/redact", "internal/contract", "internal/yamljson"},
	"allowlist":             {"graph"},
	"cypher":                {"graph", "allowlist", driver},
	"mcp":                   {".", "graph", "internal/access", "internal/answer", "internal/render", "skills", "internal/diagram", "internal/tools", sdk},
	"eval":                  {".", "graph", "internal/tools"},
	"cmd/ccg":               {anyOwn},
	"integration":           {anyOwn, driver, sdk},
	"internal/backtest":     {"graph", "internal/analysis"},
	"internal/company":      {},
	"internal/config":       {"ingest"},
	"internal/access":       {"internal/redact"},
	"internal/analysis":     {"graph", "internal/contract", "internal/terms"},
	"internal/answer":       {"graph", "internal/analysis", "internal/contract"},
	"internal/draw":         {"graph", "internal/analysis", "internal/answer", "internal/diagram"},
	"internal/markdown":     {"graph", "internal/analysis", "internal/answer", "internal/render"},
	"internal/fix":          {"graph"},
	"internal/logqueue":     {},
	"internal/render":       {},
	"internal/diagram":      {"graph", "internal/analysis"},
	"internal/terminal":     {"internal/render"},
	"internal/textfile":     {},
	"internal/yamljson":     {"graph", "internal/redact"},
	"internal/sets":         {},
	"internal/lazy":         {},
	"internal/words":        {},
	"internal/terms":        {"graph"},
	"internal/resolve":      {"graph"},
	"internal/push":         {"graph", "internal/retry", "internal/history", "internal/resolve", "internal/store/neo4j", "allowlist", "cypher"},
	"internal/history":      {"graph", "internal/resolve"},
	"internal/export":       {"graph", "internal/analysis", "internal/resolve"},
	"internal/redact":       {},
	"internal/alerts":       {"graph", "internal/fetch"},
	"internal/pagerduty":    {"internal/fetch"},
	"internal/fetch":        {"internal/redact"},
	"internal/site":         {"graph", "internal/analysis", "internal/answer", "internal/export", "internal/render", "internal/resolve", "internal/store/memory", "internal/tools"},
	"skills":                {},
	"internal/contract":     {"graph", "internal/yamljson"},
	"internal/tools":        {"graph", "internal/access", "internal/alerts", "internal/pagerduty", "internal/answer", "internal/draw", "internal/markdown", "internal/contract", "internal/analysis", "internal/diagram", "internal/fix", "internal/render", "internal/contract/schema", "internal/redact", "internal/terms"},
	"internal/lint":         {"graph", "ingest", "internal/contract", "internal/load", "internal/store/memory", "internal/export", "internal/analysis", "internal/fix", "internal/render", "internal/resolve", "internal/terms"},
	"internal/check":        {"graph", "ingest", "internal/config", "internal/load", "internal/site", "internal/analysis", "internal/export", "internal/contract", "internal/lint", "internal/render", "internal/resolve", "internal/contract/schema", "internal/store/memory"},
	"internal/load":         {"graph", "internal/retry", "internal/history", "ingest", "internal/export", "internal/fetch", "internal/resolve", "internal/store/memory"},
	"internal/setup":        {"graph", "ingest", "internal/analysis", "internal/config", "internal/export", "internal/load", "internal/render", "internal/store/memory", "internal/terminal"},
	"internal/writer":       {"graph", "ingest", "internal/push", "internal/resolve", "internal/tools"},
	"internal/store/memory": {"graph", "internal/history", "internal/resolve", "internal/terms"},
	"internal/store/neo4j":  {"graph", "internal/retry", "internal/history", "internal/resolve", "internal/terms", "allowlist", "cypher"},
}

func isUnder(name, folder string) bool {
	return strings.HasPrefix(name+"/", folder+"/")
}

// violations reads the sources, so that it also sees those of other platforms.
func violations(t *testing.T, tree fs.FS) (found []string, files int) {
	t.Helper()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		var imports []string
		for _, spec := range file.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, "\"`"))
		}
		found, files = append(found, violationsOf(name, imports)...), files+1
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found, files
}

func violationsOf(file string, imports []string) (found []string) {
	folder := path.Dir(file)
	for allowed[folder] == nil {
		folder = path.Dir(folder)
		if folder == "." {
			return []string{file + " is in a folder that has no rule; add one to allowed"}
		}
	}
	for _, imported := range imports {
		name, isOwn := strings.CutPrefix(imported, module)
		if imported+"/" == module {
			name, isOwn = ".", true
		}
		admits := func(rule string) bool { return isUnder(name, rule) || isOwn && rule == anyOwn }
		if (isOwn || isUnder(name, driver) || isUnder(name, sdk)) && !admits(folder) && !slices.ContainsFunc(everywhere, admits) && !slices.ContainsFunc(allowed[folder], admits) {
			found = append(found, fmt.Sprintf("%s may not import %s", file, name))
		}
	}
	return found
}

func TestImportDirection(t *testing.T) {
	found, files := violations(t, os.DirFS("../.."))
	for _, violation := range found {
		t.Error(violation)
	}
	if files < len(allowed) {
		t.Errorf("only %d files were read", files)
	}
}

func TestPlantedViolationsAreFound(t *testing.T) {
	for file, imported := range map[string]string{
		"graph/a.go":                   module + "ingest",
		"ingest/internal/x/a_plan9.go": module + "internal/resolve",
		"internal/tools/a.go":          module + "internal/store/memory",
		"internal/store/neo4j/a.go":    driver + "/v5/neo4j",
		"cmd/ccg/a.go":                 sdk + "/mcp",
		"mcp/a.go":                     module + "graphviz",
		"internal/util/a.go":           "fmt",
	} {
		found, _ := violations(t, fstest.MapFS{file: {Data: fmt.Appendf(nil, "package p\nimport _ %q", imported)}})
		if len(found) != 1 || !strings.HasPrefix(found[0], file) {
			t.Errorf("%s importing %s gave %q", file, imported, found)
		}
	}
}
