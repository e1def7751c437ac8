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

	"github.com/catalog-context-graph/ccg/internal/company"
)

// bench is the state of one run.
type bench struct {
	dir, binary, module  string
	small, medium, large *site
	// dense has the size of medium, and another shape.
	dense *site
}

type part struct {
	name string
	run  func(context.Context) error
	// loaded holds the sites that must be in Neo4j before it runs.
	loaded []*site
}

// parts has those that share no Neo4j first, so that no idle server competes with them.
func (b *bench) parts() []part {
	return []part{
		{"files", b.readFiles, nil},
		{"commands", b.medium.commandsOnFiles, nil},
		{"reload", b.reload, nil},
		{"apis", b.readAPIs, nil},
		{"memory", b.askMemory, nil},
		{"dense", b.secondShape, nil},
		{"push", b.medium.timeFirstPush, []*site{b.medium}},
		{"push-beside", b.pushBesideOthers, []*site{b.medium}},
		{"unchanged", b.unchangedPush, []*site{b.medium}},
		{"walk", b.randomWalks, []*site{b.medium}},
		{"cypher-server", b.medium.besideCypherServer, []*site{b.medium}},
		{"analyses", b.medium.analyses, []*site{b.medium}},
		{"whole", b.medium.wholeCatalog, []*site{b.medium}},
		{"clients", b.manyClients, []*site{b.medium}},
		{"fleet", b.fleet, []*site{b.medium}},
		{"large-push", b.largePush, []*site{b.medium, b.large}},
		{"same", b.sameAnswer, []*site{b.small, b.large}},
		{"hub", b.hub, []*site{b.large}},
		{"tools", b.otherTools, []*site{b.large}},
		{"serve", b.serving, []*site{b.small, b.large}},
		{"cold", b.coldCatalog, []*site{b.large}},
		{"small-push", b.smallPush, []*site{b.small, b.large}},
	}
}

// secondShape repeats the parts whose figures depend most on a company's shape, and stops its server after them.
func (b *bench) secondShape(ctx context.Context) (err error) {
	s := b.dense
	defer func() { err = errors.Join(err, s.stop()) }()
	for _, step := range []func(context.Context) error{
		s.commandsOnFiles, s.load, s.timeFirstPush, s.besideCypherServer, s.analyses, s.wholeCatalog,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if answer := os.Getenv(constantEnv); answer != "" {
		exitOn(serveConstant(answer))
		return
	}
	var names []string
	for _, part := range new(bench).parts() {
		names = append(names, part.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the `parts` to run")
	entities := flag.Int("entities", 1_000_000, "the largest company; the others are a tenth and a hundredth of it")
	keep := flag.String("keep", "",
		"a `folder` that keeps the companies and databases for another run (default: a temporary one)")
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

	fmt.Println(tableHeader)
	for _, part := range b.parts() {
		if slices.Contains(chosen, part.name) {
			if err := part.measure(ctx); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

func (p part) measure(ctx context.Context) error {
	log.Print(p.name)
	for _, s := range p.loaded {
		if err := s.load(ctx); err != nil {
			return err
		}
	}
	return p.run(ctx)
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
	b.small = b.newSite(company.Options{Entities: entities / 100})
	b.medium = b.newSite(company.Options{Entities: entities / 10})
	b.dense = b.newSite(company.Options{Entities: entities / 10, Dense: true})
	b.large = b.newSite(company.Options{Entities: entities, Hub: entities / 20})
	build := exec.CommandContext(ctx, "go", "build", "-C", b.module, "-buildvcs=false", "-o", b.binary, "./cmd/ccg")
	_, err = output(build)
	return b, err
}

func output(command *exec.Cmd) ([]byte, error) {
	stdout, err := command.Output()
	if failure, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, failure.Stderr[max(len(failure.Stderr)-2000, 0):])
	}
	return stdout, err
}
