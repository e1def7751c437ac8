package main

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// runOnTerminal returns what a command writes to a pseudo-terminal, on both of its outputs.
func runOnTerminal(command *exec.Cmd, width int) (string, error) {
	screen, err := pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: uint16(width)})
	if err != nil {
		return "", err
	}
	defer func() { _ = screen.Close() }()
	printed, _ := io.ReadAll(screen) // Linux ends a terminal's output with an error.
	// A slow machine shows progress, and erases it.
	shown := regexp.MustCompile(`(\rccg: [^\r\n]*)+\r +\r`).ReplaceAllString(string(printed), "")
	return strings.ReplaceAll(shown, "\r\n", "\n"), command.Wait()
}

// onTerminal runs ccg with a width and checks its status, as in "terminal 80 0 ccg stats".
func onTerminal(script *testscript.TestScript, _ bool, words []string) {
	width, err := strconv.Atoi(words[0])
	script.Check(err)
	command := exec.Command(binary, words[3:]...)
	command.Dir = script.MkAbs(".")
	command.Env = []string{"TERM=" + script.Getenv("TERM"), "NO_COLOR=" + script.Getenv("NO_COLOR")}
	printed, err := runOnTerminal(command, width)
	_, _ = io.WriteString(script.Stdout(), printed)
	if status := strconv.Itoa(command.ProcessState.ExitCode()); status != words[1] {
		script.Fatalf("the exit status is %s, not %s: %v", status, words[1], err)
	}
}

// The server answers only once the terminal has shown progress.
func TestSlowWorkShowsProgressOnATerminalOnly(t *testing.T) {
	t.Parallel()
	shown := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-shown:
		case <-r.Context().Done():
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"totalItems": 1, "pageInfo": {}, "items": [{"apiVersion": "backstage.io/v1alpha1",
			"kind": "Group", "metadata": {"name": "a"}, "spec": {"type": "team", "children": []}}]}`)
	}))
	defer server.Close()
	var logged strings.Builder
	piped := exec.CommandContext(t.Context(), binary, "stats", "--backstage", server.URL)
	piped.Stderr, piped.Env = &logged, []string{"TERM=xterm"}
	watched := exec.CommandContext(t.Context(), binary, "stats", "--backstage", server.URL)
	watched.Env = []string{"TERM=xterm", "NO_COLOR=1"}
	screen, err := pty.StartWithSize(watched, &pty.Winsize{Rows: 24, Cols: 80})
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip(err)
	}
	noError(t, err)
	defer func() { _ = screen.Close() }()
	noError(t, piped.Start())

	output, printed := bufio.NewReader(screen), ""
	for err == nil && !regexp.MustCompile(`\(([2-9]|\d\d+) s\)$`).MatchString(printed) {
		var more string
		more, err = output.ReadString(')')
		printed += more
	}
	close(shown)
	rest, _ := io.ReadAll(output)
	printed += string(rest)
	noError(t, errors.Join(watched.Wait(), piped.Wait()))
	want := regexp.MustCompile(`^\rccg: reading the inputs \(\d+ s\)[^\n]*\r +\rThe graph has 1 entity`)
	if !want.MatchString(printed) {
		t.Errorf("the terminal got %q", printed)
	}
	if logged.Len() > 0 {
		t.Errorf("the pipe got %q", logged.String())
	}
}
