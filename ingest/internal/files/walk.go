package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// Walk returns the files below a folder whose paths are wanted, at most depth
// levels down, and findings for what it could not enter. It follows links
// that stay inside the roots, and enters each folder once.
func (r *Roots) Walk(ctx context.Context, folder File, depth int, wanted func(path string) bool) ([]File, []graph.Finding) {
	w := walker{roots: r, wanted: wanted, entered: map[string]bool{}}
	w.enter(ctx, folder, depth)
	// Links come last, so that a file is known by its own path if it has one.
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		w.follow(ctx, next)
	}
	return w.found, w.findings
}

type walker struct {
	roots    *Roots
	wanted   func(path string) bool
	entered  map[string]bool
	links    []link
	found    []File
	findings []graph.Finding
}

type link struct {
	path  string
	depth int
}

func (w *walker) enter(ctx context.Context, folder File, depth int) {
	if depth == 0 || w.entered[folder.Identity] || ctx.Err() != nil {
		return
	}
	w.entered[folder.Identity] = true
	_, _ = w.roots.Stat(folder.Path) // ReadDir reports the same fault.
	entries, err := os.ReadDir(folder.Path)
	if err != nil {
		w.findings = append(w.findings, Unreadable(w.roots.Name(folder.Path), withoutPath(err)))
	}
	for _, entry := range entries {
		name := entry.Name()
		file := File{filepath.Join(folder.Path, name), filepath.Join(folder.Identity, name)}
		switch {
		case passedOver(name):
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, link{file.Path, depth - 1})
		case entry.IsDir():
			w.enter(ctx, file, depth-1)
		case entry.Type().IsRegular() && w.wanted(file.Path):
			w.found = append(w.found, file)
		}
	}
}

func (w *walker) follow(ctx context.Context, link link) {
	file, info, err := w.roots.Find(link.path)
	switch {
	case err == nil && info.IsDir():
		w.enter(ctx, file, link.depth)
	case err == nil:
		if info.Mode().IsRegular() && w.wanted(link.path) {
			w.found = append(w.found, file)
		}
	case w.wanted(link.path):
		w.findings = append(w.findings, Unreadable(w.roots.Name(link.path), err))
	case errors.Is(err, ErrOutside) && link.depth != 0:
		if info, err := os.Stat(link.path); err == nil && info.IsDir() {
			w.findings = append(w.findings, graph.Finding{
				Rule: "link-not-followed", Effect: graph.Noted, Origin: graph.Origin{File: w.roots.Name(link.path)},
				Message: "this link leads out of the given folders: give it to --catalog too if it holds entities",
			})
		}
	}
}

// passedOver names what is never the user's own input: other people's code,
// the versions behind a Kubernetes volume (".."), and the droppings of Emacs
// (".#") and macOS ("._").
func passedOver(name string) bool {
	return name == ".git" || name == "node_modules" || name == "vendor" ||
		strings.HasPrefix(name, "..") || strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._")
}
