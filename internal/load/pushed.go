package load

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// This file tells a push's guards about the files that were read.

// maxInputPaths is the most paths that a source remembers. Beyond it, it remembers only the flags.
const maxInputPaths = 100

// identify records in a source where its files come from.
func (r *Reading) identify(ctx context.Context, input *resolve.Input) {
	source, job := &input.Source, currentPipeline()
	source.Inputs = r.inputNames()
	if r.top == "" {
		source.Checkout = checkoutOfJob(job)
		return
	}
	source.Checkout = r.top.describe(ctx, source.Commit, job)
	source.Checkout.Edited = source.Dirty && r.catalogIsEdited(ctx, input.Records)
}

// inputNames returns each flag that was given, with its path if that is in the checkout.
func (r *Reading) inputNames() (names []string) {
	f := r.files
	withPaths := len(f.AllPaths()) <= maxInputPaths
	for _, format := range ingest.FileFormats() {
		for _, path := range f.Paths(format.Flag) {
			name := format.Flag
			if relative, inside := pathInside(string(r.top), path); inside && withPaths {
				name += " :/" + filepath.ToSlash(relative)
			}
			names = append(names, name)
		}
	}
	for _, format := range ingest.ServerFormats() {
		if f.Server(format.Flag).URL != "" {
			names = append(names, format.Flag)
		}
	}
	return sets.Sorted(names)
}

// catalogIsEdited reports whether a catalog has uncommitted changes. It ignores
// what a job leaves in its checkout, such as a build or downloaded traces.
func (r *Reading) catalogIsEdited(ctx context.Context, records []*resolve.Record) bool {
	command := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}
	options := len(command)
	for _, path := range r.files.Catalogs {
		if relative, inside := pathInside(string(r.top), folderOf(path)); inside {
			command = append(command, relative)
		}
	}
	if len(command) == options {
		return false
	}
	changed, otherInputs := map[string]bool{}, sets.Without(r.files.AllPaths(), r.files.Catalogs)
	for entry := range strings.SplitSeq(r.top.ask(ctx, command...), "\x00") {
		const pathAt = len("XY ")
		if len(entry) <= pathAt {
			continue
		}
		state, path := entry[:pathAt], filepath.Join(string(r.top), entry[pathAt:])
		changed[path] = true
		// The loop below misses a file that has lost all its entities, as no record comes from it.
		mayHaveDefined := state != "?? " && (isYAML(path) || strings.Contains(state, "D"))
		if mayHaveDefined && isInAny(r.files.Catalogs, path) && !isInAny(otherInputs, path) {
			return true
		}
	}
	read := map[string]bool{}
	for _, record := range records {
		if len(changed) == 0 || record.BesidesCatalog() != nil {
			continue
		}
		for _, file := range record.Files() {
			if !read[file] && changed[realPath(file)] {
				return true
			}
			read[file] = true
		}
	}
	return false
}

func isYAML(file string) bool {
	return filepath.Ext(file) == ".yaml" || filepath.Ext(file) == ".yml"
}

func isInAny(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		_, inside := pathInside(realPath(path), file)
		return inside
	})
}

// Emptied reports whether a file that an earlier push read is blank now. If that push
// ran in another folder, the file is known by its path below the input.
func (r *Reading) Emptied(file string) bool {
	empty := r.ingested.Empty
	if found := slices.Contains(empty, file); found || len(empty) == 0 || isInAny(r.files.AllPaths(), file) {
		return found
	}
	for _, path := range r.files.AllPaths() {
		for _, blank := range empty {
			below, inside := pathInside(folderOf(path), blank)
			if inside && strings.HasSuffix("/"+file, "/"+filepath.ToSlash(below)) {
				return true
			}
		}
	}
	return false
}

// Text returns what a file holds, and nothing if it cannot be read or is too large to be written by hand.
func (r *Reading) Text(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(textfile.Decode(text))
}

// Exists reports whether the path of one of an earlier push's Source.Inputs is still in the checkout.
func (r *Reading) Exists(input string) bool {
	_, path, hasPath := strings.Cut(input, " :/")
	_, err := os.Stat(filepath.Join(string(r.top), path))
	return hasPath && r.top != "" && err == nil
}

// Vacant returns the error of reading if its only cause is that catalog paths hold no entity.
func (r *Reading) Vacant() error {
	if len(r.files.Exports) > 0 || r.files.Site.URL != "" {
		return nil
	}
	return r.ingested.Vacant
}
