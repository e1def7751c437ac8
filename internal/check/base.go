package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file decides what check reads as the old side. The change under review can
// edit the settings file, so the old side is read by the base's own.

// base is the old side that --base names.
type base struct {
	paths []string
	// revision is nil when the paths are files or folders.
	revision *load.Revision
	gaps     []string
}

func openBase(ctx context.Context, paths, catalogs []string) (*base, error) {
	opened := &base{paths: paths}
	if len(paths) > 1 {
		return opened, nil
	}
	var err error
	opened.revision, err = load.OpenRevision(ctx, paths[0], catalogs)
	if _, missing := os.Stat(paths[0]); opened.revision != nil && missing == nil {
		opened.gapf("%s was taken as a git revision; write ./%[1]s for the path of that name.", paths[0])
	}
	return opened, err
}

func (b *base) gapf(format string, values ...any) {
	b.gaps = append(b.gaps, fmt.Sprintf(format, values...))
}

func (b *base) close() {
	if b.revision != nil {
		b.revision.Close()
	}
}

// files returns the old side's inputs.
func (b *base) files(ctx context.Context, request Request) (load.Files, error) {
	next := request.Files
	settings, differs, err := b.settings(ctx, request.Settings)
	old := next
	if err == nil && differs {
		old, err = request.FilesWith(settings)
	}
	if err != nil {
		return old, fmt.Errorf("the old side's settings cannot be used: %w", err)
	}
	for _, format := range ingest.ServerFormats() {
		old.SetServer(format.Flag, next.Server(format.Flag))
	}
	old.PrometheusSelector, old.PrometheusHeaders = next.PrometheusSelector, next.PrometheusHeaders
	if differs && !request.Typed.AnyInput {
		if err := b.useOldVersions(ctx, &old, next); err != nil {
			return old, err
		}
	}
	if b.revision == nil {
		old.Catalogs = b.paths
		return old, nil
	}
	old.Catalogs, err = b.catalogs(ctx, old.Catalogs, next)
	return old, err
}

// useOldVersions points every input but the catalogs at the base's copy of it.
func (b *base) useOldVersions(ctx context.Context, old *load.Files, next load.Files) (err error) {
	for _, format := range ingest.FileFormats() {
		if format.Flag == ingest.CatalogFlag {
			continue
		}
		paths, err := b.oldVersions(ctx, old.Paths(format.Flag), next.Paths(format.Flag))
		if err != nil {
			return err
		}
		old.SetPaths(format.Flag, paths)
	}
	old.Exports, err = b.oldVersions(ctx, old.Exports, next.Exports)
	return err
}

// settings returns the base's version of the settings file, unless that is one that the change cannot edit.
func (b *base) settings(ctx context.Context, file config.File) (old config.File, differs bool, err error) {
	switch {
	case file.Name() == "", b.revision == nil && file.IsNamed():
		return file, false, nil
	case b.revision == nil:
		old, err = config.FindIn(b.paths[0])
		return old.Local(), true, err
	}
	copied, err := b.revision.Copy(ctx, file.Name())
	if err != nil || copied == file.Name() || copied == "" && file.IsNamed() {
		return file, false, err
	}
	old, err = file.Earlier(copied)
	return old.Local(), true, err
}

// oldVersions returns the base's copies of the paths that its settings name, and those that only the change names.
func (b *base) oldVersions(ctx context.Context, old, now []string) (paths []string, err error) {
	for _, path := range old {
		copied := ""
		if b.revision != nil {
			if copied, err = b.revision.Copy(ctx, path); err != nil {
				return nil, err
			}
		}
		// A pipeline may have made the file, which then is in no revision.
		switch _, missing := os.Stat(path); {
		case copied != "":
			paths = append(paths, copied)
		case missing == nil:
			paths = append(paths, path)
		default:
			b.gapf("The old side's settings name %s, which does not exist.", path)
		}
	}
	return append(paths, sets.Without(now, old)...), nil
}

// catalogs returns the revision's copies of both sides' paths. One that the revision lacks may be
// another's new name, so then every catalog that is gone from the checkout counts too.
func (b *base) catalogs(ctx context.Context, old []string, next load.Files) (copies []string, err error) {
	lacking := 0
	for _, path := range slices.Concat(old, sets.Without(next.Catalogs, old)) {
		switch copied, err := b.revision.CopyCatalog(ctx, path); {
		case err != nil:
			return nil, err
		case copied != "":
			copies = append(copies, copied)
		case slices.Contains(next.Catalogs, path):
			lacking++
		}
	}
	if lacking == 0 {
		return copies, nil
	}
	b.gapf("The revision %s lacks %d of the catalog's paths, "+
		"so they were compared with the catalogs that are gone from the checkout.",
		b.paths[0], lacking)
	vanished, err := b.revision.Vanished(ctx)
	for _, path := range vanished {
		copied, err := b.revision.CopyCatalog(ctx, path)
		if err != nil {
			return nil, err
		}
		// What gives an error is no catalog.
		alone := ingest.Inputs{
			Catalogs: []string{copied}, Keys: next.Keys, SkipFolders: next.SkipFolders, SkipFiles: next.SkipFiles,
		}
		read, _ := ingest.Read(ctx, alone)
		if len(read.Claims.Definitions) > 0 {
			copies = append(copies, copied)
		}
	}
	return copies, err
}

// addAliasesOfRemoved gives the old side those of the change's aliases that can only show more
// callers of what it removes. It reports whether there were any.
func addAliasesOfRemoved(aliases, changed map[string]graph.Ref, old, next *load.Reading) (added bool) {
	defines := func(reading *load.Reading, ref graph.Ref) bool {
		hasKey := func(record *resolve.Record) bool { return record.Key() == string(ref) }
		return slices.ContainsFunc(reading.Inputs[0].Records, hasKey)
	}
	for name, ref := range changed {
		if aliases[name] == "" && !defines(next, ref) && defines(old, ref) {
			aliases[name], added = ref, true
		}
	}
	return added
}

// acceptances returns those that the base already has in the file at a path.
func (b *base) acceptances(ctx context.Context, path string) ([]Acceptance, error) {
	old := filepath.Join(b.paths[0], filepath.Base(path))
	if b.revision != nil {
		var err error
		if old, err = b.revision.Copy(ctx, path); err != nil {
			return nil, err
		}
	}
	if old == "" || old == filepath.Clean(path) || old == path {
		return nil, nil
	}
	// A file that cannot be read accepted nothing.
	used, _ := ReadAcceptances(old)
	return used, nil
}
