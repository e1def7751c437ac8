package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/catalog-context-graph/ccg/integration/internal/server"
	"github.com/catalog-context-graph/ccg/internal/company"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// site is a company of one size, with its files and a Neo4j of its own. Each is
// made when first needed.
type site struct {
	bench   *bench
	size    int
	isDense bool
	dir     string
	company func() *company.Company
	*database
	// firstPush is zero when the database was kept from another run.
	firstPush time.Duration
	// plain is zero until plainLoad has run.
	plain time.Duration
}

func (b *bench) newSite(options company.Options) *site {
	options.Seed = 1
	return &site{
		bench: b, size: options.Entities, isDense: options.Dense,
		dir:     filepath.Join(b.dir, fmt.Sprint(options.Entities, "-", options.Hub, "-", options.Dense)),
		company: sync.OnceValue(func() *company.Company { return company.Generate(options) }),
	}
}

func (s *site) String() string {
	if s.isDense {
		return commas(s.size) + " (dense)"
	}
	return commas(s.size)
}

func commas(n int) string {
	return message.NewPrinter(language.English).Sprint(n)
}

// unknownServices are declared external, since every answer is checked to be complete.
const unknownServices = "legacy-*"

// inputFlags are relative to the site's folder.
var inputFlags = []string{
	"--catalog", "catalog", "--service-graph", "service-graph.json", "--incidents", "incidents.json",
	"--external", unknownServices,
}

func (s *site) writeFiles() error {
	if _, err := os.Stat(filepath.Join(s.dir, "incidents.json")); err == nil {
		return nil
	}
	return s.company().Write(s.dir)
}

// command is ccg in the site's folder, signed in to a database unless that is nil.
func (s *site) command(ctx context.Context, db *database, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.bench.binary, arguments...)
	command.Dir = s.dir
	if db != nil {
		command.Env = append(os.Environ(),
			"NEO4J_USERNAME="+db.server.Username, "NEO4J_PASSWORD="+db.server.Password, "NEO4J_DATABASE=neo4j")
	}
	return command
}

// timeCommand runs a command, and decodes the JSON that it prints.
func timeCommand(command *exec.Cmd, result any) (time.Duration, error) {
	began := time.Now()
	printed, err := output(command)
	took := time.Since(began)
	return took, cmp.Or(err, json.Unmarshal(printed, result))
}

func (s *site) timePush(ctx context.Context, db *database, flags ...string) (push.Result, time.Duration, error) {
	var result push.Result
	command := s.command(ctx, db, append([]string{"neo4j-push", "--uri", db.server.URI}, flags...)...)
	took, err := timeCommand(command, &result)
	return result, took, err
}

// push is timePush, and checks how many entities it added, or with a negative number removed.
func (s *site) push(ctx context.Context, db *database, added int, flags ...string) (time.Duration, error) {
	result, took, err := s.timePush(ctx, db, flags...)
	if err != nil {
		return 0, err
	}
	want := push.Counts{Added: max(added, 0), Removed: max(-added, 0)}
	if result.Entities != want || added == 0 && result.Relations != (push.Counts{}) {
		return 0, fmt.Errorf("a push that should add %d entities printed %+v", added, result)
	}
	return took, nil
}

func (s *site) defined() int {
	return len(s.company().Entities) + len(s.company().Incidents)
}

// pageCacheMiB holds a whole store, which takes about 6 MiB for 1,000 entities.
func (s *site) pageCacheMiB() int {
	return 256 + s.size/150
}

// load gives the site a running Neo4j that holds its company.
func (s *site) load(ctx context.Context) (err error) {
	if s.database != nil {
		return nil
	}
	if err := s.writeFiles(); err != nil {
		return err
	}
	data := filepath.Join(s.dir, "neo4j")
	_, absent := os.Stat(data)
	if s.database, err = startDatabase(ctx, server.Options{Data: data, PageCacheMiB: s.pageCacheMiB()}); err != nil {
		return err
	}
	// A new server gets no statement before its push, which is timed from cold.
	if absent == nil {
		if _, err := s.store.Status(ctx); !errors.Is(err, shape.ErrEmpty) {
			return errors.Join(err, s.store.Warm(ctx))
		}
	}
	log.Printf("pushing %s entities", s)
	if s.firstPush, err = s.push(ctx, s.database, s.defined(), inputFlags...); err != nil {
		return err
	}
	return s.store.Warm(ctx)
}
