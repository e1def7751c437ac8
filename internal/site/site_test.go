package site

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// chainOf makes each entity need the one before.
func chainOf(refs ...graph.Ref) *memory.Store {
	var claims graph.Claims
	previous := graph.Ref("resource:undefined")
	for _, ref := range refs {
		claims.Definitions = append(claims.Definitions, &graph.Definition{
			Entity: graph.Entity{Ref: ref, Name: ref.Name()}, Evidence: graph.Declared,
			References: []graph.Reference{{Relation: graph.DependsOn, Target: previous}},
		})
		previous = ref
	}
	return memory.New(resolve.NewInput(graph.Source{Name: "default"}, claims))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryNameGetsAPortablePageThatLinksReach(t *testing.T) {
	var refs []graph.Ref
	long := strings.Repeat("x", 120)
	for _, name := range []string{"a", "a.", "a.md", ".", "..", "../..", "a b", "a-b", "a%20b", "a/b", `a\b`, "a:b", "con", "nul.txt", "com1", "é", "e\u0301", "_a", "llms.txt", long, long + "y"} {
		refs = append(refs, graph.NewRef("component", "", name), graph.NewRef(name, name, name))
	}
	out := t.TempDir()
	_, err := Write(t.Context(), out, chainOf(refs...), answer.ShareFull)
	check(t, err)
	unportable := regexp.MustCompile(`[^a-z0-9_.~/-]|\.\.|\.(/|$)|/[._]|/(con|nul|com1)[./]|[^/]{65}`)
	link, pages, links := regexp.MustCompile("`]\\(([^)]*)\\)"), 0, 0
	check(t, fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if strings.HasSuffix(name, ".md") {
			pages++
		}
		if unportable.MatchString(name) {
			t.Errorf("%s is not portable", name)
		}
		text, err := os.ReadFile(filepath.Join(out, name))
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			links++
			_, err := os.Stat(filepath.Join(out, path.Dir(name), found[1]))
			check(t, err)
		}
		return err
	}))
	if pages != len(refs)+1 || links != 3*len(refs)+1 {
		t.Errorf("%d entities have %d pages and %d links", len(refs)+1, pages, links)
	}
}

func TestAnExportTouchesOnlyWhatExportsWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(refs ...graph.Ref) error {
		_, err := Write(t.Context(), ".", chainOf(refs...), answer.ShareFull)
		return err
	}
	check(t, write("component:a", "component:b", "api:c"))
	const foreign = "pages/component/default/mine.md"
	check(t, os.WriteFile(foreign, []byte("mine"), 0o600))
	check(t, write("component:a"))
	for name, want := range map[string]bool{"pages/component/default/a.md": true, foreign: true, "pages/component/default/b.md": false, "pages/api": false} {
		if _, err := os.Stat(name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := write("component:mine"); err == nil || !strings.Contains(err.Error(), foreign+" exists") {
		t.Errorf("over another's file: %v", err)
	}
	check(t, os.WriteFile(listFile, []byte("README.md\n"), 0o600))
	if err := write("component:a"); err == nil || !strings.Contains(err.Error(), "no export writes") {
		t.Errorf("with an edited list: %v", err)
	}
}

func TestOnlySelectorsSurviveAmongAnnotations(t *testing.T) {
	for value, want := range map[graph.Text]int{"cart": 1, "app=cart, tier!=db": 1, "env in (a, b),!canary": 1, "ask the team first": 0} {
		entity := graph.Entity{Annotations: map[string]graph.Text{"backstage.io/kubernetes-label-selector": value, "other": "word"}}
		if kept := selectorAnnotations(entity); len(kept) != want {
			t.Errorf("%q gave %v", value, kept)
		}
	}
}
