package ingest_test

import (
	"os"
	"testing"

	"github.com/catalog-context-graph/ccg/ingest"
)

func TestChanged(t *testing.T) {
	files := tree{
		"walked/deep/a.yaml": component("a", ""),
		"walked/notes.txt":   "",
		"named/l.yaml": stream(
			location("l", "presence: optional, targets: [./later.yaml, './matched/*.yaml']"),
			component("b, title: {$text: title.txt}", ""),
		),
		"named/title.txt": "B", "named/matched/notes.txt": "",
		"g.json": `{"edges": []}`,
	}
	inputs := ingest.Inputs{Catalogs: list("walked", "named/l.yaml"), ServiceGraphs: list("g.json"), Incidents: list("missing.json")}
	for name, test := range map[string]struct {
		edit tree
		want bool
	}{
		"an edit of the same size": {tree{"walked/deep/a.yaml": component("z", "")}, true},
		"a new file in a folder":   {tree{"walked/deep/b.yaml": ""}, true},
		"a missing target":         {tree{"named/later.yaml": ""}, true},
		"a new match":              {tree{"named/matched/m.yaml": ""}, true},
		"a placeholder's file":     {tree{"named/title.txt": "C"}, true},
		"a service graph":          {tree{"g.json": "{}"}, true},
		"a missing argument":       {tree{"missing.json": "[]"}, true},
		"files that were not read": {tree{"walked/notes.txt": "x", "named/other.yaml": "x"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			files.enterFresh(t)
			result, err := ingest.Read(t.Context(), inputs)
			equal(t, "failed", err != nil, true)
			equal(t, "changed before the edit", result.Changed(), false)
			test.edit.write(t)
			equal(t, "changed", result.Changed(), test.want)
		})
	}
}

func TestChangedSeesAConfigMapSwap(t *testing.T) {
	for _, path := range list("mount", "mount/c.yaml") {
		t.Run(path, func(t *testing.T) {
			tree{
				"mount/..1/c.yaml": component("a", ""), "mount/..2/c.yaml": component("b", ""),
				"mount/..data": "-> ..1", "mount/..next": "-> ..2", "mount/c.yaml": "-> ..data/c.yaml",
			}.enterFresh(t)
			old, err := os.Stat("mount/..1/c.yaml")
			must(t, err)
			must(t, os.Chtimes("mount/..2/c.yaml", old.ModTime(), old.ModTime()))

			result, err := ingest.Read(t.Context(), catalogs(path))
			must(t, err)
			equal(t, "before", outline(result.Claims), list("component:a"))
			equal(t, "file", result.Claims.Definitions[0].Entity.Origin.File, "mount/c.yaml")
			equal(t, "changed before the swap", result.Changed(), false)

			must(t, os.Rename("mount/..next", "mount/..data"))
			equal(t, "changed", result.Changed(), true)
			equal(t, "after", outline(read(t, catalogs(path))), list("component:b"))
		})
	}
}
