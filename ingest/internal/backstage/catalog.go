// Package backstage reads Backstage catalogs: descriptor files, and the catalog
// API, live or saved.
//
// Files are split into documents before they are parsed, so that one bad
// document costs only itself and a large file is parsed on every core.
package backstage

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

const expected = "Backstage entities, in YAML with apiVersion, kind and metadata.name " +
	"or in JSON from the catalog API, or EventCatalog or Autocatalog folders"

// Keys holds the annotation keys to read.
type Keys struct {
	Tier, Runbook, PagerDuty, ServiceName, Soft, SoftForAll, Addresses string
	// Owner holds, with commas between, the keys that name the team of an entity without spec.owner.
	Owner string
	// TierNames has a line such as gold=1 for each word that stands for a tier.
	TierNames string
}

// catalog is the state of one Read.
type catalog struct {
	keys  Keys
	roots *files.Roots
	// memo may be nil.
	memo *Memo
	// sources holds every file met so far, by identity.
	sources map[string]*source
	unread  []*source
	// scratches holds *scratch values.
	scratches sync.Pool
}

// argument is a path given to Read, with a source for each of its files that may hold entities.
type argument struct {
	files.Argument
	sources []*source
}

// Read returns the definitions that the files not yet taken lead to, repeats included: by
// argument, then by file name, then as the file has them. The memo may be nil.
func Read(ctx context.Context, listed *files.Listing, keys Keys, memo *Memo) (Claims, error) {
	c := newCatalog(keys, listed.Roots)
	if c.memo = memo; memo != nil {
		memo.begin(keys)
		defer func() { memo.earlier = nil }()
	}
	var arguments []argument
	for _, given := range listed.Rest() {
		arguments = append(arguments, c.list(given))
	}
	for len(c.unread) > 0 {
		c.readUnread(ctx)
	}
	if err := ctx.Err(); err != nil {
		return Claims{}, err
	}
	c.markDefinitions()
	unread := c.addCodeOwners()
	claims, err := collect(arguments)
	claims.Findings = append(claims.Findings, unread...)
	return claims, err
}

func newCatalog(keys Keys, roots *files.Roots) *catalog {
	c := &catalog{keys: keys, roots: roots, sources: map[string]*source{}}
	c.scratches.New = func() any { return newScratch() }
	return c
}

func (c *catalog) list(given files.Argument) argument {
	listed := argument{Argument: given}
	for _, file := range given.Files {
		if given.Named || Wants(file.Path) {
			listed.sources = append(listed.sources, c.sourceOf(target{File: file, named: given.Named}))
		}
	}
	return listed
}

// Wants reports whether a file in a folder may hold entities.
func Wants(path string) bool {
	return hasExtension(path, ".yaml") || hasExtension(path, ".yml") || hasExtension(path, ".json")
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// sourceOf returns the one source for a file, and queues it when it is new.
func (c *catalog) sourceOf(file target) *source {
	met := c.sources[file.Identity]
	if met == nil {
		met = &source{path: file.Path, name: c.roots.Name(file.Path), nesting: c.roots.Nesting(file.Identity)}
		c.sources[file.Identity] = met
		c.unread = append(c.unread, met)
	}
	met.named = met.named || file.named
	return met
}

// readUnread reads the queued files, and queues those that their Locations name.
func (c *catalog) readUnread(ctx context.Context) {
	queued := c.unread
	c.unread = nil

	var workers errgroup.Group
	// Twice the cores keeps them busy while some workers wait for the disk.
	limit := 2 * runtime.GOMAXPROCS(0)
	workers.SetLimit(limit)
	// A goroutine for each small file would spend its time growing a stack.
	var taken atomic.Int64
	for range min(limit, len(queued)) {
		workers.Go(func() error {
			for i := taken.Add(1); i <= int64(len(queued)); i = taken.Add(1) {
				fileReader{c, queued[i-1], &workers}.read(ctx)
			}
			return nil
		})
	}
	_ = workers.Wait() // Faults are findings.

	for _, source := range queued {
		for outcome := range source.outcomes {
			for _, file := range outcome.targets {
				met := c.sourceOf(file)
				source.targets = append(source.targets, met)
				if file.named {
					source.links = append(source.links, link{met, graph.Origin{File: source.name, Line: file.line}})
				}
			}
		}
	}
}

func collect(arguments []argument) (Claims, error) {
	var claims Claims
	var failures []error
	var saved []outcome
	reported := map[graph.Finding]bool{}
	for _, argument := range arguments {
		for _, finding := range argument.Findings {
			if !reported[finding] {
				reported[finding] = true
				claims.Findings = append(claims.Findings, finding)
			}
		}
		sources := withTargets(argument.sources)
		for _, source := range sources {
			saved = append(saved, source.addTo(&claims)...)
		}
		if !argument.Yielded && !slices.ContainsFunc(sources, func(s *source) bool { return s.yielded }) {
			failures = append(failures, argument.nothingFound())
		}
	}
	dropMirroredRelations(saved)
	claims.Findings = slices.Concat(claims.Findings, locationLoops(arguments), missingPages(saved), summarize(saved))
	return claims, errors.Join(failures...)
}

// withTargets returns sources and all that their Locations lead to, by name, with
// the files of a nested checkout after those of the one around it.
func withTargets(sources []*source) []*source {
	reached := make(map[*source]bool, len(sources))
	all := make([]*source, 0, len(sources))
	for pending := slices.Clone(sources); len(pending) > 0; pending = pending[1:] {
		if source := pending[0]; !reached[source] {
			reached[source] = true
			all = append(all, source)
			pending = append(pending, source.targets...)
		}
	}
	slices.SortStableFunc(all, func(a, b *source) int {
		return cmp.Or(cmp.Compare(a.nesting, b.nesting), strings.Compare(a.name, b.name))
	})
	return all
}

// nothingFound takes its cause from the reported findings or, without any, from the first document passed over.
func (a argument) nothingFound() error {
	reported, passedOver := slices.Clone(a.Findings), []graph.Finding(nil)
	for _, source := range a.sources {
		certainty := source.certainty()
		for outcome := range source.outcomes {
			if outcome.needs <= certainty {
				reported = append(reported, outcome.findings...)
			} else if passedOver == nil {
				passedOver = outcome.findings
			}
		}
	}
	if len(reported) == 0 {
		reported = passedOver
	}
	return files.NothingIn(a.Name, expected, reported)
}
