package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/company"
)

func (b *bench) readFiles(ctx context.Context) error {
	s := b.medium
	if err := errors.Join(s.writeFiles(), b.large.writeFiles()); err != nil {
		return err
	}
	work := fmt.Sprintf("`stats` on a catalog of %s in files", s)
	if err := (comparison{work, "bare yaml.v3", 1.5}).race(1, 5, s.stats(ctx), timing(s.bareYAML)); err != nil {
		return err
	}

	a, err := connect(ctx, s.command(ctx, nil, "serve", "--catalog", "catalog"))
	if err != nil {
		return err
	}
	_, err = a.ask(ctx, "blast_radius", parameters{"ref": company.ProbeRef})
	peak, peakErr := a.peakMiB()
	if err := errors.Join(err, peakErr, a.Close()); err != nil {
		return err
	}
	printMemory("Peak memory to read it and answer", peak, 250)

	work = "`stats` on a catalog of " + b.large.String()
	return comparison{work, "on " + s.String(), 12}.race(0, 3, b.large.stats(ctx), s.stats(ctx))
}

// stats times a whole process that reads the catalog and builds its graph.
func (s *site) stats(ctx context.Context) trial {
	return func(int) (time.Duration, error) {
		var stats struct{ Entities map[string]int }
		took, err := timeCommand(s.command(ctx, nil, "stats", "--catalog", "catalog"), &stats)
		entities := 0
		for _, count := range stats.Entities {
			entities += count
		}
		return took, cmp.Or(err, s.wantAll(entities))
	}
}

func (s *site) wantAll(entities int) error {
	if entities != s.size {
		return fmt.Errorf("read %d entities of %d", entities, s.size)
	}
	return nil
}

// bareYAML parses each document into nodes, on every core, and keeps nothing.
func (s *site) bareYAML() error {
	var documents atomic.Int64
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	err := filepath.WalkDir(filepath.Join(s.dir, "catalog"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			parsing.Go(func() error { return parse(path, &documents) })
		}
		return err
	})
	return errors.Join(err, parsing.Wait(), s.wantAll(int(documents.Load())))
}

func parse(path string, documents *atomic.Int64) error {
	data, err := os.ReadFile(path)
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); err == nil; {
		if err = decoder.Decode(new(yaml.Node)); err == nil {
			documents.Add(1)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// read times the reading of all inputs, with no graph built.
func (s *site) read(ctx context.Context) trial {
	in := func(name string) []string { return []string{filepath.Join(s.dir, name)} }
	return func(int) (time.Duration, error) {
		began := time.Now()
		result, err := ingest.Read(ctx, ingest.Inputs{
			Catalogs: in("catalog"), ServiceGraphs: in("service-graph.json"), Incidents: in("incidents.json"),
			Services: ingest.Services{External: []string{unknownServices}},
		})
		if err != nil {
			return 0, err
		}
		return time.Since(began), s.wantAll(len(result.Claims.Definitions) - len(s.company().Incidents))
	}
}
