package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// binary is ccg as users build it or, with -short, this test program under that name, which saves linking another.
var binary string

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "ccg" {
		main()
	}
	flag.Parse()
	folder, err := os.MkdirTemp("", "ccg-test-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "ccg")
	if self, err := os.Executable(); !testing.Short() || err != nil || os.Link(self, binary) != nil {
		if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("building ccg: %v\n%s", err, output))
		}
	}
	m.Run()
}

func TestScripts(t *testing.T) {
	params := testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("CATALOG", "--catalog=acme")
			env.Setenv("CALLS", "--service-graph=acme/service-graph.json")
			env.Setenv("INCIDENTS", "--incidents=acme/incidents.json")
			// The examples' settings file stays behind, as scripts bring their own.
			for _, folder := range []string{"acme", "acme-events", "acme-knowledge"} {
				if err := os.CopyFS(filepath.Join(env.WorkDir, folder), os.DirFS("../../examples/"+folder)); err != nil {
					return err
				}
			}
			return noteVariables(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "has": has, "publish": publish, "expand": expand, "replace": replace, "accept": accept,
			"ccg": ccg, "terminal": onTerminal,
		},
	}
	if testing.Short() {
		testscript.RunT(inTurn{t}, params)
	} else {
		testscript.Run(t, params)
	}
}

// ccg is "exec ccg" without standard input, and faster with -short.
func ccg(script *testscript.TestScript, mustFail bool, words []string) {
	if status := runCCG(script, words); (status != succeeded) != mustFail {
		script.Fatalf("the exit status is %d", status)
	}
}

// exits runs ccg and checks its status, as in "exits 2 ccg stats".
func exits(script *testscript.TestScript, _ bool, words []string) {
	if status := runCCG(script, words[2:]); strconv.Itoa(status) != words[0] {
		script.Fatalf("the exit status is %d, not %s", status, words[0])
	}
}

// has compares fields of the last output with those of a JSON object, given without its braces.
func has(script *testscript.TestScript, _ bool, words []string) {
	var got, want map[string]any
	script.Check(json.Unmarshal([]byte(script.ReadFile("stdout")), &got))
	script.Check(json.Unmarshal([]byte("{"+words[0]+"}"), &want))
	for name, value := range want {
		if diff := cmp.Diff(value, got[name]); diff != "" {
			script.Fatalf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEveryToolHasAScript(t *testing.T) {
	for _, tool := range tools.All() {
		if _, err := os.Stat("testdata/script/" + tool.Name + ".txtar"); err != nil {
			t.Error(err)
		}
	}
}
