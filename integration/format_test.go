package integration

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
)

var update = flag.Bool("update", false, "write the fixture of the current format again; never do so once that format is released")

// formatFixture holds the second state of shop, pushed over the first.
const formatFixture = "testdata/format-1.jsonl"

func readFixture(t *testing.T) []string {
	t.Helper()
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(formatFixture))(t))), "\n")
}

func TestFormatFixtureIsWhatAPushWrites(t *testing.T) {
	store := fresh(t)
	push(t, store, shop(false)...)
	push(t, store, shop(true)[0])
	lines := dump(t)
	if *update {
		check(t, os.MkdirAll("testdata", 0o755))
		check(t, os.WriteFile(formatFixture, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
	// Versions of Neo4j word the schema differently, and the others hold times.
	varies := func(line string) bool {
		item := decode[dumped](t, line)
		return item.Schema != "" || slices.ContainsFunc(item.Labels, func(label string) bool { return slices.Contains([]string{"CcgMeta", "CcgLog", "CcgSource"}, label) })
	}
	equal(t, "a new stored shape needs a new format version or, before a release, -update",
		slices.DeleteFunc(lines, varies), slices.DeleteFunc(readFixture(t), varies))
}

func TestFormat1Opens(t *testing.T) {
	store := fresh(t)
	check(t, dropSchema(t.Context()))
	loadDump(t, readFixture(t))

	wantGraph(t, store, shop(true)...)
	conforms(t, store)
	equal(t, "an unchanged push", changesIn(push(t, store, shop(true)...)), [2]neo4j.Counts{})

	next := shop(false)
	next[1] = source("other", define("component:ghost"))
	push(t, store, next...)
	wantGraph(t, store, next...)
	wantSameIndexes(t, store, memory.New(next...))
}

func TestNewerFormatIsRefused(t *testing.T) {
	store := fresh(t)
	push(t, store, source("shop", define("component:cart")))
	running := serviceOn(store)
	ask(t, running, "entity", arguments{"ref": "cart"})
	raw(t, "MATCH (ledger:CcgMeta) WHERE ledger.format IS NOT NULL SET ledger.format = 99", nil)
	before := dump(t)

	_, err := running.Call(t.Context(), "entity", arguments{"ref": "cart"})
	failsWith(t, err, "format version 99", "upgrade ccg")
	for _, args := range [][]string{
		pushArgs(acmeFlags...), pushArgs("--source", "shop", "--remove"), pushArgs("--dry-run", "--catalog", acmeCatalog),
		{"export", "--neo4j-uri", suite.server.URI}, {"stats", "--neo4j-uri", suite.server.URI},
	} {
		_, stderr := run(t, 1, command(t, args...))
		contains(t, args[0], stderr, "format version 99", "upgrade ccg")
	}
	equal(t, "the database", dump(t), before)
}
