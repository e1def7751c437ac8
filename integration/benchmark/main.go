// Benchmark measures ccg on generated companies. Each figure is a ratio to a
// comparator of the same run, and each timed answer is checked.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// bench is the state of one run.
type bench struct {
	dir, binary, module  string
	small, medium, large *site
	report
}

type part struct {
	name string
	run  func(*bench, context.Context) error
}

// parts has those that need no Neo4j first, so that no server competes with them.
var parts = []part{
	{"files", (*bench).readFiles},
	{"memory", (*bench).askMemory},
	{"push", (*bench).firstPush},
	{"unchanged", (*bench).unchangedPush},
	{"walk", (*bench).randomWalks},
	{"paths", (*bench).besidePaths},
	{"clients", (*bench).manyClients},
	{"large-push", (*bench).largePush},
	{"same", (*bench).sameAnswer},
	{"hub", (*bench).hub},
	{"tools", (*bench).otherTools},
	{"serve", (*bench).serving},
	{"small-push", (*bench).smallPush},
}

func main() {
	if answer := os.Getenv(constantEnv); answer != "" {
		exitOn(serveConstant(answer))
		return
	}
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the `parts` to run")
	entities := flag.Int("entities", 1_000_000, "the largest company; the others are a tenth and a hundredth of it")
	keep := flag.String("keep", "", "a `folder` that keeps the companies and databases for another run (default: a temporary one)")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	if flag.NArg() > 0 || slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}
	exitOn(run(chosen, *entities, *keep))
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func run(chosen []string, entities int, dir string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if dir == "" {
		if dir, err = os.MkdirTemp("", "ccg-benchmark-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	b, err := newBench(ctx, dir, entities)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.small.stop(), b.medium.stop(), b.large.stop()) }()

	b.header()
	for _, part := range parts {
		if slices.Contains(chosen, part.name) {
			log.Print(part.name)
			if err := part.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

func newBench(ctx context.Context, dir string, entities int) (*bench, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	module, err := output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return nil, err
	}
	b := &bench{dir: dir, binary: filepath.Join(dir, "ccg"), module: strings.TrimSpace(string(module))}
	b.small, b.medium, b.large = b.newSite(entities/100, 0), b.newSite(entities/10, 0), b.newSite(entities, entities/20)
	_, err = output(exec.CommandContext(ctx, "go", "build", "-C", b.module, "-buildvcs=false", "-o", b.binary, "./cmd/ccg"))
	return b, err
}

func output(command *exec.Cmd) ([]byte, error) {
	stdout, err := command.Output()
	if failure, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, failure.Stderr[max(len(failure.Stderr)-2000, 0):])
	}
	return stdout, err
}
