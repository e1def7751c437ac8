package ingest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// git runs commands, each given as its words, in the working directory.
func git(t *testing.T, commands ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	for _, words := range commands {
		command := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=t -c user.email=t@example.com "+words)...)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", words, err, output)
		}
	}
}

func enterCheckout(t *testing.T, files tree) {
	t.Helper()
	files.enterFresh(t)
	git(t, "init -q", "add -A", "commit -q --allow-empty -m first")
}

func TestWalksHonourIgnoreRules(t *testing.T) {
	for name, programs := range map[string]string{"with git": os.Getenv("PATH"), "without git": ""} {
		t.Run(name, func(t *testing.T) { checkIgnoreRules(t, programs) })
	}
}

func checkIgnoreRules(t *testing.T, programs string) {
	enterCheckout(t, tree{
		".gitignore": "/out/\n*.local.yaml\n!kept.local.yaml\nlogs/\n", "c/.gitignore": "draft*\n",
		"c/a.yaml": component("a", ""), "c/kept.local.yaml": component("kept", ""), "c/x.local.yaml": component("x", ""),
		"c/draft.yaml": component("draft", ""), "c/drafted.yaml": component("tracked", ""), "c/logs/run.txt": "",
		"out/deep/o.yaml": component("o", ""), "out/deep/p.local.yaml": component("p", ""), "out/.gitkeep": "",
		"glob/l.yaml": location("l", "target: ./**/*.yaml"), "glob/g.local.yaml": component("g", ""),
	})
	tree{".git/info/exclude": "mine.yaml\n", "c/mine.yaml": component("mine", ""), "c/new/n.yaml": component("n", "")}.write(t)
	git(t, "add -f c/drafted.yaml out/.gitkeep")
	// A hook's environment must not mislead.
	t.Setenv("GIT_INDEX_FILE", ".git/absent")
	t.Setenv("PATH", programs)

	inC := list("component:a", "component:tracked", "component:kept", "component:n")
	for _, test := range []catalogCase{
		{paths: list("c"), want: inC, findings: list("c/draft.yaml noted git-ignored ~ also left out: c/mine.yaml, c/x.local.yaml")},
		{paths: list("c", "c/draft.yaml", "c/mine.yaml"), want: append(inC, "component:draft", "component:mine"),
			findings: list("c/x.local.yaml noted git-ignored ~ git ignores it")},
		{paths: list("out"), want: list("component:o", "component:p")},
		{paths: list("out/deep"), want: list("component:o", "component:p")},
		{paths: list("glob/l.yaml"), want: list("location:l"), findings: list("glob/g.local.yaml noted git-ignored")},
	} {
		claims := read(t, catalogs(test.paths...))
		equal(t, strings.Join(test.paths, " "), outline(claims), test.want)
		checkFindings(t, claims.Findings, test.findings)
	}
}

func TestIgnoredStateAndTracesAreReadButNotFromIgnoredFolders(t *testing.T) {
	state := func(name string) string {
		return fmt.Sprintf(`{"version": 4, "lineage": %q, "resources": [{"mode": "managed", "type": "aws_vpc", "name": %[1]q,
			"instances": [{"attributes": {"id": %[1]q}}]}]}`, name)
	}
	calls := func(client string) string { return `{"edges": [{"client": "` + client + `", "server": "b"}]}` }
	enterCheckout(t, tree{
		".gitignore": "*.tfstate\n*.tfstate.*\n*.json\nold/\n", "infra/main.tf": "", "infra/prod/terraform.tfstate": state("a"),
		"infra/terraform.tfstate.d/eu/terraform.tfstate": state("b"), "infra/old/terraform.tfstate": state("c"),
		"traces/calls.json": calls("a"), "traces/old/calls.json": calls("c"),
	})
	claims := read(t, ingest.Inputs{Terraform: list("infra"), ServiceGraphs: list("traces")})
	equal(t, "resources and calls", []int{len(claims.Definitions), len(claims.Calls)}, []int{2, 1})
	leftOut := slices.DeleteFunc(claims.Findings, func(finding graph.Finding) bool { return finding.Rule != "git-ignored" })
	checkFindings(t, leftOut, list("traces/old noted git-ignored", "infra/old noted git-ignored"))
}

func TestCopiesOfTheCheckoutAreLeftOut(t *testing.T) {
	for name, commands := range map[string][]string{
		"worktree":    {"worktree add -q a-copy"},
		"clone":       {"clone -q . a-copy", "-C a-copy commit -q --allow-empty -m second"},
		"same commit": {"clone -q . a-copy", "-C a-copy remote remove origin"},
	} {
		t.Run(name, func(t *testing.T) {
			enterCheckout(t, tree{"c.yaml": stream(component("a", ""), component("deleted", ""))})
			git(t, commands...)
			one(component("a", "dependsOn: [resource:db]")).write(t)
			claims := read(t, catalogs("."))
			equal(t, "definitions", outline(claims), list("component:a dependsOn>resource:db"))
			checkFindings(t, claims.Findings, list("a-copy noted git-ignored ~ another checkout"))
			equal(t, "by name", outline(read(t, catalogs("a-copy"))), list("component:a", "component:deleted"))
		})
	}
}

func TestAnotherRepositoryHasItsOwnRulesAndWinsNoDuplicate(t *testing.T) {
	enterCheckout(t, tree{".gitignore": "b.yaml\n", "z.yaml": component("a", "dependsOn: [resource:db]")})
	tree{
		"in/.gitignore": "c.yaml\n", "in/a.yaml": component("a", ""), "in/b.yaml": component("b", ""), "in/c.yaml": component("c", ""),
	}.write(t)
	git(t, "init -q in")
	claims := read(t, catalogs("."))
	equal(t, "definitions", outline(claims), list("component:a dependsOn>resource:db", "component:b"))
	checkFindings(t, claims.Findings, list("in/c.yaml noted git-ignored", "in/a.yaml:1 noted duplicate-entity"))
}

func TestAWalkStartsNoMonitor(t *testing.T) {
	enterCheckout(t, one(component("a", "")))
	monitor, err := filepath.Abs("monitor")
	must(t, err)
	must(t, os.WriteFile(monitor, []byte("#!/bin/sh\ntouch ran\n"), 0o700))
	git(t, "config core.fsmonitor "+monitor)
	checkFindings(t, read(t, catalogs(".")).Findings, nil)
	if _, err := os.Stat("ran"); err == nil {
		t.Error("the checkout's monitor ran")
	}
}

func TestRulesMeanTheSameWithoutGit(t *testing.T) {
	files := tree{}
	for i, name := range list("x.yaml", "y.yaml", "{x}.yaml", "#x.yaml", "a/x.yaml", "a/b/x.yaml", "a/b/y.yaml", "b/a/x.yaml", "b/y.yaml") {
		files[name] = component(fmt.Sprint("c", i), "")
	}
	enterCheckout(t, tree{"kept.yaml": component("kept", "")})
	files.write(t)
	for _, rules := range list(
		"x.yaml", "/x.yaml", "a", "/a/", "a/b", "x.yaml/", "**/b", "a/**\n!a/x.yaml", "a/\n!a/x.yaml", "a/**/x.yaml", "*/x.yaml",
		"*\n!*/\n!y.yaml", "/*\n!/a", "[!x].yaml", "{x}.yaml", "#x.yaml", `\#x.yaml`, "\uFEFFy.yaml  \r\n", "[", "?.yaml\n!b/*", "**", "/",
	) {
		t.Run(rules, func(t *testing.T) {
			tree{".gitignore": rules, "b/.gitignore": "!/a/x.yaml\n"}.write(t)
			want := outline(read(t, catalogs(".")))
			t.Setenv("PATH", "")
			equal(t, "definitions", outline(read(t, catalogs("."))), want)
		})
	}
}

func TestUnknownRulesLeaveNothingOutAndSaySo(t *testing.T) {
	for _, programs := range list(os.Getenv("PATH"), "") {
		enterCheckout(t, tree{".gitignore": "c.yaml\n", "c.yaml": component("a", "")})
		tree{".git/index": "broken"}.write(t)
		t.Setenv("PATH", programs)
		claims := read(t, catalogs("."))
		equal(t, "definitions", outline(claims), list("component:a"))
		checkFindings(t, claims.Findings, list(". noted unknown-ignore-rules"))
	}
}

func TestChangedFollowsIgnoreRules(t *testing.T) {
	for name, test := range map[string]struct {
		edit tree
		git  []string
		want bool
	}{
		"a rule above":           {edit: tree{".gitignore": ""}, want: true},
		"a new rule below":       {edit: tree{"c/only/.gitignore": "!x.yaml"}, want: true},
		"a private rule":         {edit: tree{".git/info/exclude": "a.yaml"}, want: true},
		"a file that is tracked": {git: list("add -f c/only/x.yaml"), want: true},
		"beside ignored files":   {edit: tree{"c/only/b.yaml": ""}, want: true},
		"ignored files":          {edit: tree{"c/only/x.yaml": "", "c/out/new.yaml": ""}},
		"other programs' files":  {edit: tree{"c/notes.txt": ""}, git: list("add c/notes.txt")},
	} {
		t.Run(name, func(t *testing.T) {
			enterCheckout(t, tree{".gitignore": "x.yaml\nout/\n", "c/a.yaml": component("a", ""), "c/only/x.yaml": "a: b", "c/out/o.yaml": ""})
			result, err := ingest.Read(t.Context(), catalogs("c"))
			must(t, err)
			test.edit.write(t)
			git(t, test.git...)
			equal(t, "changed", result.Changed(), test.want)
		})
	}
}
