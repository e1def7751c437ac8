// Package codeowners says who owns a file, by GitHub's or GitLab's CODEOWNERS.
package codeowners

import (
	"path/filepath"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// maxSize is GitHub's limit.
const maxSize = 3 << 20

const gitLabPlace = ".gitlab/CODEOWNERS"

// places is in an order that agrees with both forges'.
var places = []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", gitLabPlace}

// Finder reads each CODEOWNERS file once.
type Finder struct {
	// Report has the files that could not be read.
	files.Report

	roots    *files.Roots
	byFolder map[string]*file
}

type file struct {
	name  string
	rules []rule
}

// NewFinder returns a Finder for the files in some roots.
func NewFinder(roots *files.Roots) *Finder {
	return &Finder{roots: roots, byFolder: map[string]*file{}}
}

// Owners returns a file's owners, and the name of the CODEOWNERS file that gives them.
func (f *Finder) Owners(path string) (owners []Owner, from string) {
	path = f.roots.Identity(path)
	for _, top := range f.roots.PossibleTops(path) {
		found, known := f.byFolder[top]
		if !known {
			found = f.read(top)
			f.byFolder[top] = found
		}
		if relative, err := filepath.Rel(top, path); found != nil && err == nil {
			return ownersOf(found.rules, filepath.ToSlash(relative)), found.name
		}
	}
	return nil, ""
}

// read returns nil for a folder without the file.
func (f *Finder) read(top string) *file {
	for _, place := range places {
		path := filepath.Join(top, place)
		// A link must not lead out of the repository.
		if _, err := f.roots.FindFileUnder(top, path); err != nil {
			continue
		}
		text, err := f.roots.ReadAll(path, maxSize)
		name := f.roots.Name(path)
		if err != nil {
			f.Notef("invalid-field", graph.Origin{File: name}, "the file gives no owners: %v", err)
		}
		_, lacksPipeline := f.roots.Stat(filepath.Join(top, ".gitlab-ci.yml"))
		return &file{name, parse(string(text), place == gitLabPlace || place != places[0] && lacksPipeline == nil)}
	}
	return nil
}
