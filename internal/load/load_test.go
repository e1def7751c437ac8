package load

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

const broken = "---\napiVersion: backstage.io/v1alpha1\nkind: Group\nmetadata: {name: [\n"

func groups(names ...string) (text string) {
	for _, name := range names {
		text += "---\napiVersion: backstage.io/v1alpha1\nkind: Group\nmetadata: {name: " + name + "}\nspec: {type: team, children: []}\n"
	}
	return text
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func catalogs(paths ...string) Files {
	return Files{Inputs: ingest.Inputs{Catalogs: paths}}
}

func read(t *testing.T, files Files) *Reading {
	t.Helper()
	reading, err := files.Read(t.Context())
	check(t, err)
	return reading
}

func TestASourceKnowsItsCommit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CEILING_DIRECTORIES", realPath(".."))
	run := func(arguments string) string {
		output, err := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+arguments)...).Output()
		check(t, err)
		return strings.TrimSpace(string(output))
	}
	want := func(state, commit string, dirty bool, paths ...string) {
		t.Helper()
		if got := read(t, catalogs(paths...)).Inputs[0].Source; got.Commit != commit || got.Dirty != dirty {
			t.Errorf("%s: got commit %q, dirty %t", state, got.Commit, got.Dirty)
		}
	}
	write(t, "catalog/a.yaml", groups("a"))
	write(t, ".gitignore", "built\n")
	want("no checkout", "", false, "catalog")
	run("init")
	want("no commit", "", false, "catalog")
	run("add .")
	run("commit -m first")
	head := run("rev-parse HEAD")
	write(t, "notes.txt", "not an input")
	write(t, "catalog/built/notes.txt", "not an input")
	want("clean", head, false, "catalog")
	write(t, "built/b.yaml", groups("b"))
	want("an input that git ignores", head, true, "catalog", "built/b.yaml")
	write(t, "catalog/new.yaml", groups("new"))
	want("an untracked file", head, true, "catalog")
	want("beside an untracked file", head, false, "catalog/a.yaml")
	write(t, "catalog/a.yaml", groups("edited"))
	want("an edit", head, true, "catalog/a.yaml")
}

func TestFilesOverlayAnExportAndItIsWatched(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old.yaml", groups("kept", "replaced"))
	write(t, "new.yaml", groups("replaced", "added"))
	var written bytes.Buffer
	check(t, export.Write(t.Context(), &written, memory.New(read(t, catalogs("old.yaml")).Inputs...)))
	write(t, "g.json", written.String())

	files := catalogs("new.yaml")
	files.Exports = []string{"g.json"}
	reading := read(t, files)
	origins := map[string]string{}
	for _, record := range reading.Inputs[0].Records {
		origins[record.Key()] += record.Definition.Entity.Origin.File
	}
	if len(reading.Inputs) != 1 || reading.Inputs[0].Source.Entities != 3 || origins["group:kept"] != "old.yaml" || origins["group:replaced"] != "new.yaml" {
		t.Errorf("got %v in %+v", origins, reading.Inputs)
	}
	if reading.Changed() {
		t.Error("nothing has changed")
	}
	if write(t, "g.json", written.String()+"\n"); !reading.Changed() {
		t.Error("the written has changed")
	}
}

func TestOnlyANewLossKeepsTheOldGraph(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		t.Chdir(t.TempDir())
		write(t, "known.yaml", groups("a")+broken)
		write(t, "other.yaml", groups("b"))
		watcher := NewWatcher(catalogs("."), read(t, catalogs(".")))
		for i, step := range []struct {
			file, text string
			groups     int
			kept       bool
		}{
			{"other.yaml", groups("b", "c"), 3, false},
			{"other.yaml", groups("b") + broken, 3, true},
			{"other.yaml", groups("b"), 2, false},
			{"known.yaml", groups("a", "d"), 3, false},
			{"known.yaml", groups("a") + broken, 3, true},
		} {
			write(t, step.file, step.text)
			err := watcher.reload(t.Context())
			status, _ := watcher.Store().Status(t.Context())
			if (err != nil) != step.kept || (status.Outdated != "") != step.kept || status.Counts.Entities["group"] != step.groups {
				t.Errorf("step %d: got %v and %+v", i, err, status)
			}
		}
	})
}
