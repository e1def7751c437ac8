package main

import (
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/catalog-context-graph/ccg/internal/render"
)

// Starting ccg costs more than most of what the scripts ask of it. So with -short their commands run in the test's own
// process, one script after another. Without it, and after "exec", each is a process of the real program.

// runCCG returns the exit status, and leaves the output with the script.
func runCCG(script *testscript.TestScript, arguments []string) int {
	// A server replaces the process's loggers.
	if testing.Short() && (len(arguments) == 0 || arguments[0] != "serve") {
		return runInProcess(script, arguments)
	}
	err := script.Exec("ccg", arguments...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return exit.ExitCode()
	}
	script.Check(err)
	return succeeded
}

func runInProcess(script *testscript.TestScript, arguments []string) int {
	working, err := os.Getwd()
	script.Check(err)
	script.Check(os.Chdir(script.MkAbs(".")))
	defer func() { script.Check(os.Chdir(working)) }()

	defer setEnvironment(os.Environ())
	// GOGC keeps the command from pacing this process's garbage collector.
	environment := []string{"GOGC=100", "PWD=" + script.MkAbs(".")}
	for _, name := range script.Value(variablesKey{}).([]string) {
		if value := script.Getenv(name); value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	setEnvironment(environment)

	defer capture(script, &os.Stdout, &stdout, script.Stdout())()
	defer capture(script, &os.Stderr, &stderr, script.Stderr())()
	defer log.SetOutput(log.Writer())
	return run(append([]string{"ccg"}, arguments...))
}

// capture replaces one of the process's outputs with a pipe, until the returned function is called.
func capture(script *testscript.TestScript, file **os.File, writer *io.Writer, into io.Writer) (restore func()) {
	from, to, err := os.Pipe()
	script.Check(err)
	copied := make(chan error)
	go func() {
		_, err := io.Copy(into, from)
		copied <- err
	}()
	oldFile, oldWriter := *file, *writer
	*file, *writer = to, render.LogSafe(to)
	return func() {
		*file, *writer = oldFile, oldWriter
		script.Check(errors.Join(to.Close(), <-copied, from.Close()))
	}
}

func setEnvironment(pairs []string) {
	os.Clearenv()
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		_ = os.Setenv(name, value) // The names are valid.
	}
}

type variablesKey struct{}

// noteVariables lists the names that a script's environment may have, as testscript gives only their values.
func noteVariables(env *testscript.Env) error {
	var names []string
	for _, pair := range env.Vars {
		name, _, _ := strings.Cut(pair, "=")
		names = append(names, name)
	}
	// A script's folder is named after it.
	script, err := os.ReadFile("testdata/script/" + strings.TrimPrefix(filepath.Base(env.WorkDir), "script-") + ".txtar")
	for _, match := range regexp.MustCompile(`(?m)^env (\w+)=`).FindAllSubmatch(script, -1) {
		names = append(names, string(match[1]))
	}
	env.Values[variablesKey{}] = names
	return err
}

// inTurn runs scripts one after another.
type inTurn struct{ *testing.T }

func (inTurn) Parallel() {}

func (inTurn) Verbose() bool { return testing.Verbose() }

func (t inTurn) Run(name string, test func(testscript.T)) {
	t.T.Run(name, func(t *testing.T) { test(inTurn{t}) })
}
