package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestServeAnswersAsQueryDoes(t *testing.T) {
	want, err := exec.Command(binary, slices.Concat([]string{"query", "blast_radius", "orders-db", "--depth", "2"}, acme)...).Output()
	noError(t, err)
	for _, protocol := range []string{"", "2025-11-25", "2024-11-05"} {
		got, isError := call(t, connect(t, protocol, acme...), "blast_radius", `{"ref": "orders-db", "depth": 2}`)
		if isError || got+"\n" != string(want) {
			t.Errorf("protocol %q:\n got %s\nwant %s", protocol, got, want)
		}
	}
}

func TestErrorsAreResults(t *testing.T) {
	session := connect(t, "", acme...)
	for arguments, want := range map[string]string{
		`{"ref": "order-db"}`:             "did you mean resource:orders-db?",
		`{}`:                              "ref: it is required",
		`{"ref": "orders-db", "hops": 1}`: `no argument "hops"`,
		`{"ref": "a", "depth": 99}`:       "from 1 to 16",
		`["orders-db"]`:                   "must be a JSON object",
	} {
		if got, isError := call(t, session, "blast_radius", arguments); !isError || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want an error with %q", arguments, got, want)
		}
	}
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "run_cypher"}); err == nil {
		t.Error("an unknown tool was called")
	}
	if got, isError := call(t, session, "catalog_status", `null`); isError {
		t.Errorf("the server did not go on: %s", got)
	}
}

func component(name, spec string) string {
	return fmt.Sprintf("---\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: %s}\nspec: {type: service, lifecycle: production, %s}\n", name, spec)
}

// save replaces a file at once, so that the server never sees half of it.
func save(t *testing.T, path, text string) {
	t.Helper()
	noError(t, os.WriteFile(path+".new", []byte(text), 0o644))
	noError(t, os.Rename(path+".new", path))
}

// awaitBlastRadius asks about db until the answer has all the parts.
func awaitBlastRadius(t *testing.T, session *sdk.ClientSession, parts ...string) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		got, _ := call(t, session, "blast_radius", `{"ref": "db"}`)
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got, part) }) {
			return
		}
		if time.Now().After(giveUp) {
			t.Fatalf("still without %q: %s", parts, got)
		}
	}
}

func TestServeReloadsAndKeepsTheLastGoodGraph(t *testing.T) {
	t.Parallel()
	file, web := filepath.Join(t.TempDir(), "c.yaml"), component("web", "owner: a, dependsOn: [resource:db]")
	save(t, file, web)
	session := connect(t, "", "--catalog", filepath.Dir(file))
	awaitBlastRadius(t, session, `"complete":true,"total":1`)
	save(t, file, web+component("app", "owner: a, dependsOn: [component:web]"))
	awaitBlastRadius(t, session, `"complete":true,"total":2`)
	save(t, file, web+component("app", "owner: [a"))
	awaitBlastRadius(t, session, `"complete":false,"total":2`, "last good graph", "c.yaml:")
	noError(t, os.Remove(file))
	awaitBlastRadius(t, session, `"complete":false,"total":2`, "expected Backstage entities")
	save(t, file, web)
	awaitBlastRadius(t, session, `"complete":true,"total":1`)

	got, _ := call(t, session, "what_changed", `{"since": "1h"}`)
	removed, added := strings.Index(got, `"dependency_removed","ref":"component:app"`), strings.Index(got, `"dependency_added","ref":"component:app"`)
	if removed < 0 || added < removed || !strings.Contains(got, `"total":4`) {
		t.Errorf("the history is not that of the two good reloads, newest first: %s", got)
	}
}

func TestServeWritesOnlyProtocolAndEndsCleanly(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "c.yaml")
	save(t, file, component("web", "owner: nobody"))
	for name, end := range map[string]func(*exec.Cmd, io.Closer) error{
		"closed input": func(_ *exec.Cmd, input io.Closer) error { return input.Close() },
		"SIGTERM":      func(server *exec.Cmd, _ io.Closer) error { return server.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			var warnings bytes.Buffer
			server := exec.CommandContext(t.Context(), binary, "serve", "--catalog", file)
			server.Stderr = &warnings
			input, err := server.StdinPipe()
			noError(t, err)
			pipe, err := server.StdoutPipe()
			noError(t, err)
			noError(t, server.Start())
			output := bufio.NewReader(pipe)
			for id, request := range []string{
				`"initialize", "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}`,
				`"tools/call", "params": {"name": "owners", "arguments": {"ref": "web"}}`,
			} {
				_, err := fmt.Fprintf(input, `{"jsonrpc": "2.0", "id": %d, "method": %s}`+"\n", id+1, request)
				noError(t, err)
				line, err := output.ReadBytes('\n')
				noError(t, err)
				var reply struct {
					ID     int
					Result map[string]any
				}
				if err := json.Unmarshal(line, &reply); err != nil || reply.ID != id+1 || reply.Result == nil {
					t.Fatalf("not the reply to request %d: %s", id+1, line)
				}
			}
			noError(t, end(server, input))
			rest, err := io.ReadAll(output)
			noError(t, err)
			if err := server.Wait(); err != nil || len(rest) > 0 || !strings.Contains(warnings.String(), "dangling-reference") {
				t.Errorf("exit: %v\nfurther output: %s\nwarnings: %s", err, rest, &warnings)
			}
		})
	}
}
