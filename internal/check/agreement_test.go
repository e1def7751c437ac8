package check_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/check"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/lint"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

const services = 5

// randomCompany has services that each provide one API, and owners at random heights. The
// same seed gives the same entities and owners, with or without needs and soft marks.
func randomCompany(t *testing.T, seed uint64, withNeeds, withSoft bool) *memory.Store {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	define := func(kind, name, annotations, spec string) {
		if random.IntN(2) == 0 {
			spec += ", owner: team-" + name
		}
		const form = "--- {apiVersion: backstage.io/v1alpha1, kind: %s, metadata: {name: %s, annotations: {%s}}, spec: {%s}}\n"
		fmt.Fprintf(&text, form, kind, name, annotations, spec)
	}
	define("Domain", "all", "", "type: area")
	for i := range services {
		var needs [2][]string
		var soft []string
		for other := range services {
			for way, kind := range []string{graph.KindComponent, graph.KindAPI} {
				ref, isNeeded, isSoft := fmt.Sprintf("%s:s%d", kind, other), random.IntN(6) == 0, random.IntN(8) == 0
				if isNeeded && withNeeds && other != i {
					needs[way] = append(needs[way], ref)
				}
				if isSoft && withSoft && other != i {
					soft = append(soft, ref)
				}
			}
		}
		name, system := fmt.Sprint("s", i), fmt.Sprint("system", i)
		define("System", system, "", "domain: all")
		define("API", name, "", "type: "+[]string{"openapi", "asyncapi", "AsyncAPI"}[random.IntN(3)]+", system: "+system)
		define("Component", name,
			fmt.Sprintf("cloudandsre.com/tier: '%d', cloudandsre.com/soft-dependencies: '%s'", 1+i%2, strings.Join(soft, ",")),
			fmt.Sprintf("system: %s, providesApis: [%s], dependsOn: [%s], consumesApis: [%s]",
				system, name, strings.Join(needs[0], ", "), strings.Join(needs[1], ", ")))
	}
	path := filepath.Join(t.TempDir(), "catalog.yaml")
	must(0, os.WriteFile(path, []byte(text.String()), 0o600))
	read := must(ingest.Read(t.Context(), ingest.Inputs{Catalogs: []string{path}}))
	return memory.New(resolve.NewInput(graph.Source{Name: "default"}, read.Claims))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type reply struct {
	Owner        graph.Ref
	Gaps         []string
	WeakPoints   []struct{ Weaknesses []string } `json:"weak_points"`
	Dependencies []struct {
		Ref    graph.Ref
		Impact string
	}
}

func ask(t *testing.T, store graph.Reader, tool string, ref graph.Ref) (got reply) {
	service := &tools.Service{Reader: func() graph.Reader { return store }}
	must(0, json.Unmarshal(must(service.Call(t.Context(), tool, map[string]any{"ref": string(ref), "limit": 200})), &got))
	return got
}

type lintFinding struct {
	Rule           string
	Entity, Target graph.Ref
}

func linted(t *testing.T, store export.Store, rule string) []lintFinding {
	var report struct{ Findings []lintFinding }
	must(0, json.Unmarshal(must(json.Marshal(must(lint.Check(t.Context(), store, lint.Options{})))), &report))
	return slices.DeleteFunc(report.Findings, func(finding lintFinding) bool { return finding.Rule != rule })
}

func TestCommandsAgreeOnCyclesAndReviewers(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(60) {
		before, after := randomCompany(t, seed, false, false), randomCompany(t, seed, true, false)
		report := must(check.Compare(t.Context(), before, after, check.Options{}))
		byCheck := slices.ContainsFunc(report.Findings, func(finding check.Finding) bool { return finding.Rule == "new-cycle" })
		byLint := len(linted(t, after, "dependency-cycle")) > 0
		byTool := strings.Contains(fmt.Sprint(ask(t, after, "weak_points", "domain:all").WeakPoints), "cycle")
		if byCheck != byTool || byLint != byTool {
			t.Errorf("seed %d: a cycle is found by check: %t, lint: %t, weak_points: %t", seed, byCheck, byLint, byTool)
		}
		outcomes[byTool]++

		owners, reviewers := map[graph.Ref]graph.Ref{}, map[graph.Ref]graph.Ref{}
		for _, finding := range report.Findings[:report.Breaking+report.Suspicious] {
			for _, ref := range append(finding.Consumers, finding.Ref) {
				if owner := ask(t, after, "owners", ref).Owner; owner != "" {
					owners[ref] = owner
				}
			}
		}
		for _, reviewer := range report.Reviewers {
			for _, ref := range reviewer.Owns {
				reviewers[ref] += reviewer.Ref
			}
		}
		if diff := cmp.Diff(owners, reviewers); diff != "" {
			t.Errorf("seed %d (-owners +reviewers):\n%s", seed, diff)
		}
	}
	if outcomes[true] < 10 || outcomes[false] < 10 {
		t.Errorf("the companies are too alike; with a cycle: %v", outcomes)
	}
}

func TestCommandsAgreeOnHardNeedsAndSoftMarks(t *testing.T) {
	inversions, marks := 0, 0
	for seed := range uint64(60) {
		store := randomCompany(t, seed, true, true)
		inverted, unused := map[graph.Pair]bool{}, map[graph.Ref]bool{}
		for _, finding := range linted(t, store, "tier-inversion") {
			inverted[graph.Pair{From: finding.Entity, To: finding.Target}] = true
		}
		for _, finding := range linted(t, store, "unused-soft") {
			unused[finding.Entity] = true
		}
		inversions, marks = inversions+len(inverted), marks+len(unused)
		for i := range services {
			ref := graph.Ref(fmt.Sprint("component:s", i))
			if byTool := strings.Contains(fmt.Sprint(ask(t, store, "entity", ref).Gaps), "A soft mark"); byTool != unused[ref] {
				t.Errorf("seed %d: %s has an unused soft mark by entity: %t, by lint: %t", seed, ref, byTool, unused[ref])
			}
			for _, need := range ask(t, store, "dependencies", ref).Dependencies {
				if pair := (graph.Pair{From: ref, To: need.Ref}); need.Impact == "down" {
					delete(inverted, pair)
				}
			}
		}
		if len(inverted) > 0 {
			t.Errorf("seed %d: lint takes as hard what dependencies does not: %v", seed, inverted)
		}
	}
	if inversions < 10 || marks < 10 {
		t.Errorf("only %d inversions and %d unused marks were compared", inversions, marks)
	}
}
