package company

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
)

func TestSeedDecidesTheFiles(t *testing.T) {
	options := Options{Entities: 2000, Seed: 7, Hub: 50}
	first := written(t, Generate(options))
	if !maps.EqualFunc(first, written(t, Generate(options)), bytes.Equal) {
		t.Error("equal options gave different files")
	}
	options.Seed++
	if maps.EqualFunc(first, written(t, Generate(options)), bytes.Equal) {
		t.Error("another seed gave the same files")
	}
}

func TestSizeIsExactAndNothingRepeats(t *testing.T) {
	for _, size := range []int{0, MinEntities, MinEntities + 1, 777, 20_000} {
		c := Generate(Options{Entities: size, Seed: 1, Hub: 5})
		refs := map[string]bool{}
		for _, e := range c.Entities {
			refs[e.Ref] = true
		}
		if want := max(size, MinEntities); len(c.Entities) != want || len(refs) != want {
			t.Errorf("got %d entities with %d references, want %d", len(c.Entities), len(refs), want)
		}
		edges := map[Edge]bool{}
		for edge := range c.Edges() {
			if edges[edge] || edge.From == edge.To {
				t.Errorf("%v is a repeat or a loop", edge)
			}
			edges[edge] = true
		}
	}
}

func TestFanInAndReachHaveHeavyTails(t *testing.T) {
	for seed := range uint64(3) {
		c := Generate(Options{Entities: 10_000, Seed: seed})
		var fanIn, reach []int
		for _, e := range c.Entities {
			if slices.Contains([]string{"component", "resource", "api"}, e.Kind()) {
				fanIn = append(fanIn, len(c.Dependents(e.Ref, 1)))
				reach = append(reach, len(c.Dependents(e.Ref, 16)))
			}
		}
		for _, want := range []struct {
			what                    string
			values                  []int
			percentile, least, most int
		}{
			{"fan-in", fanIn, 50, 2, 2},
			{"fan-in", fanIn, 99, 50, 90},
			{"reach", reach, 0, 0, 0},
			{"reach", reach, 50, 2, 15},
			{"reach", reach, 100, 1000, 9000},
		} {
			slices.Sort(want.values)
			got := want.values[(len(want.values)-1)*want.percentile/100]
			if got < want.least || got > want.most {
				t.Errorf("seed %d: %s at percentile %d is %d, want %d to %d", seed, want.what, want.percentile, got, want.least, want.most)
			}
		}
	}
}

func TestDenseCompanyHasTheSameEntitiesAndMoreEdges(t *testing.T) {
	usual, dense := Generate(Options{Entities: 2000}), Generate(Options{Entities: 2000, Dense: true})
	few, many := len(slices.Collect(usual.Edges())), len(slices.Collect(dense.Edges()))
	if len(dense.Entities) != len(usual.Entities) || many < few*3/2 {
		t.Errorf("%d entities and %d edges, against %d and %d", len(dense.Entities), many, len(usual.Entities), few)
	}
}

func TestCatalogHasAFewFlaws(t *testing.T) {
	c := Generate(Options{Entities: 10_000, Seed: 1})
	flaws := map[string]int{}
	defined := map[string]bool{}
	for _, e := range c.Entities {
		defined[e.Ref] = true
		if e.Kind() == "component" && e.Owner == "" {
			flaws["missing owners"]++
		}
	}
	edges := map[Edge]bool{}
	for edge := range c.Edges() {
		edges[edge] = true
		if !defined[edge.To] {
			flaws["dangling references"]++
		}
		if edges[Edge{edge.To, "dependsOn", edge.From}] {
			flaws["cycles"]++
		}
	}
	for _, call := range c.Calls {
		if call.From == "" || call.To == "" {
			flaws["unknown names"]++
		}
	}
	for _, flaw := range []string{"missing owners", "dangling references", "cycles", "unknown names"} {
		if count := flaws[flaw]; count == 0 || count > 200 {
			t.Errorf("got %d %s, want a few", count, flaw)
		}
	}
}

func TestHubHasExactlyItsDependents(t *testing.T) {
	for _, hub := range []int{0, 1, 300, 2000} {
		c := Generate(Options{Entities: 1000, Hub: hub})
		if got := len(c.Dependents(HubRef, 1)); got != hub {
			t.Errorf("got %d dependents, want %d", got, hub)
		}
	}
}

func TestIslandIsTheSameInEveryCompany(t *testing.T) {
	small, large := Generate(Options{}), Generate(Options{Entities: 5000, Seed: 9, Hub: 2000})
	dependents := large.Dependents(ProbeRef, 16)
	if diff := cmp.Diff(small.Dependents(ProbeRef, 16), dependents); diff != "" {
		t.Error(diff)
	}
	byDepth := map[int]int{}
	for _, depth := range dependents {
		byDepth[depth]++
	}
	if diff := cmp.Diff(map[int]int{1: 4, 2: 4, 3: 8, 4: 8, 5: 12}, byDepth); diff != "" {
		t.Error(diff)
	}
	for edge := range large.Edges() {
		if strings.Contains(edge.From, ":probe") != strings.Contains(edge.To, ":probe") {
			t.Errorf("%v leaves the island", edge)
		}
	}
}

func TestDependentsFollowsFailures(t *testing.T) {
	c := &Company{
		Entities: []Entity{
			{Ref: "a", DependsOn: []string{"db", "d"}, ProvidesAPIs: []string{"api"}},
			{Ref: "b", ConsumesAPIs: []string{"api"}},
			{Ref: "d", DependsOn: []string{"c", "b"}},
		},
		Calls: []Call{{From: "c", To: "b"}, {Client: "unknown", To: "b"}},
	}
	for _, test := range []struct {
		ref   string
		depth int
		want  map[string]int
	}{
		{"db", 16, map[string]int{"a": 1, "api": 2, "b": 3, "c": 4, "d": 4}},
		{"db", 2, map[string]int{"a": 1, "api": 2}},
		{"db", 0, map[string]int{}},
		{"api", 16, map[string]int{"b": 1, "c": 2, "d": 2, "a": 3}},
	} {
		if diff := cmp.Diff(test.want, c.Dependents(test.ref, test.depth)); diff != "" {
			t.Errorf("%s to depth %d: %s", test.ref, test.depth, diff)
		}
	}
}

func TestFilesSayWhatTheCompanyHolds(t *testing.T) {
	c := Generate(Options{Entities: 2000, Seed: 3, Hub: 10})
	files := written(t, c)

	type facts struct {
		Owner string
		Needs []string
	}
	got, want := map[string]facts{}, map[string]facts{}
	for _, e := range c.Entities {
		want[e.Ref] = facts{nameOf(e.Owner), slices.Concat(e.DependsOn, e.ConsumesAPIs, e.ProvidesAPIs)}
	}
	for name, content := range files {
		for decoder := yaml.NewDecoder(bytes.NewReader(content)); path.Ext(name) == ".yaml"; {
			var document struct {
				Kind     string
				Metadata struct{ Name string }
				Spec     struct {
					Owner    string
					Needs    []string `yaml:"dependsOn"`
					Consumes []string `yaml:"consumesApis"`
					Provides []string `yaml:"providesApis"`
				}
			}
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			spec := document.Spec
			for _, api := range slices.Concat(spec.Consumes, spec.Provides) {
				spec.Needs = append(spec.Needs, "api:"+api)
			}
			got[strings.ToLower(document.Kind)+":"+document.Metadata.Name] = facts{spec.Owner, spec.Needs}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	var graph struct{ Edges []Call }
	var incidents []Incident
	if err := errors.Join(json.Unmarshal(files["service-graph.json"], &graph), json.Unmarshal(files["incidents.json"], &incidents)); err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(c.Calls, graph.Edges, func(a, b Call) bool { return a.Client == b.Client && a.Server == b.Server }) {
		t.Error("service-graph.json differs from Calls")
	}
	if diff := cmp.Diff(c.Incidents, incidents); diff != "" {
		t.Error(diff)
	}
}

func TestWriteRefusesAnExistingCatalog(t *testing.T) {
	c, dir := Generate(Options{}), t.TempDir()
	if err := c.Write(dir); err != nil {
		t.Fatal(err)
	}
	if err := c.Write(dir); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want %v", err, fs.ErrExist)
	}
}

// written returns the company's files by their relative paths.
func written(t *testing.T, c *Company) map[string][]byte {
	t.Helper()
	dir := t.TempDir()
	if err := c.Write(dir); err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(os.DirFS(dir), name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestDependenciesMirrorDependents(t *testing.T) {
	c := Generate(Options{Entities: 300, Seed: 1})
	needs, needed := map[[2]string]int{}, map[[2]string]int{}
	for _, e := range c.Entities {
		for ref, depth := range c.Dependencies(e.Ref, 3) {
			if !strings.HasPrefix(ref, "resource:retired-") {
				needs[[2]string{e.Ref, ref}] = depth
			}
		}
		for ref, depth := range c.Dependents(e.Ref, 3) {
			needed[[2]string{ref, e.Ref}] = depth
		}
	}
	if diff := cmp.Diff(needed, needs); diff != "" || len(needs) == 0 {
		t.Errorf("%d pairs, which differ by %s", len(needs), diff)
	}
}
