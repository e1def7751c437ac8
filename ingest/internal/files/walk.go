package files

import (
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const ignoreFile = ".gitignore"

// AnyDepth is the depth of a walk that has no bound.
const AnyDepth = -1

// Walk returns the files below a folder whose paths are wanted, at most depth
// levels down, and findings for what it left out or could not enter. It follows
// links that stay inside the roots, and enters each folder once.
//
// It leaves out what git ignores, unless git ignores the folder itself, and
// other checkouts of a repository that it walks.
func (r *Roots) Walk(ctx context.Context, folder File, depth int, wanted func(string) bool) ([]File, []graph.Finding) {
	r.loseTrail()
	return newWalker(r, wanted).walk(ctx, folder, depth)
}

func newWalker(roots *Roots, wanted func(path string) bool) *walker {
	return &walker{
		roots: roots, choice: choice{wanted: wanted}, entered: map[string]bool{}, repositories: map[string]bool{},
	}
}

func (w *walker) walk(ctx context.Context, folder File, depth int) ([]File, []graph.Finding) {
	w.start(ctx, folder, depth)
	// Nested checkouts come late, so that they win no duplicate. Links come last,
	// so that a file is known by its own path if it has one.
	for len(w.nested)+len(w.links) > 0 {
		if len(w.nested) > 0 {
			w.enterNested(ctx)
			continue
		}
		next := w.links[0]
		w.links = w.links[1:]
		w.follow(ctx, next)
	}
	return w.found, w.findings
}

type walker struct {
	roots *Roots
	choice
	entered map[string]bool
	// repositories holds the commonDir of each checkout that is walked.
	repositories map[string]bool
	nested       []nested
	links        []link
	found        []File
	findings     []graph.Finding
}

// choice says which entries a walk takes.
type choice struct {
	wanted func(path string) bool
	// generated is Format.Generated.
	generated bool
}

// workspacesFolder holds the local state of Terraform's workspaces. The usual rule for state backups matches it too.
const workspacesFolder = "terraform.tfstate.d"

func (c choice) ignores(at place, entry fs.DirEntry) bool {
	if c.generated && (!entry.IsDir() || entry.Name() == workspacesFolder) {
		return false
	}
	return at.ignored[filepath.Join(at.Identity, entry.Name())]
}

// place is a folder to enter, with the checkout, if any, whose rules hold in it.
type place struct {
	File
	depth    int
	checkout *checkout
	ignored  map[string]bool
}

// nested is the top of a checkout below the folder where the walk began.
type nested struct {
	place
	outer *checkout
}

type link struct {
	path  string
	depth int
}

// start enters a folder that the user, a Location or a link names.
func (w *walker) start(ctx context.Context, folder File, depth int) {
	at := place{File: folder, depth: depth}
	if around := w.roots.checkoutAround(folder.Identity); around != nil {
		for above := range UpFrom(folder.Identity) {
			if within(around.top, above) {
				_, _ = w.roots.Stat(filepath.Join(above, ignoreFile))
			}
		}
		if !w.roots.ignoresFor(ctx, around, folder.Identity).covers(ctx, around, folder.Identity) {
			at.checkout = around
		}
	}
	w.enterCheckout(ctx, at)
}

func (w *walker) enterCheckout(ctx context.Context, at place) {
	if at.checkout != nil {
		list := w.roots.ignoresFor(ctx, at.checkout, at.Identity)
		if list.err != nil && !w.roots.gitFailed.Swap(true) {
			w.note("unknown-ignore-rules", at.Path,
				"files that git ignores are read too, as git could not list them: "+list.err.Error())
		}
		at.ignored, w.repositories[at.checkout.commonDir] = list.ignored, true
	}
	w.enter(ctx, at)
}

func (w *walker) enterNested(ctx context.Context) {
	batch := w.nested
	w.nested = nil
	for _, next := range batch {
		if !next.checkout.isLinkedWorktree() {
			w.repositories[next.checkout.commonDir] = true
		}
	}
	// A folder of many repositories would otherwise wait for git once for each.
	isCopy := make([]bool, len(batch))
	var askers errgroup.Group
	askers.SetLimit(runtime.GOMAXPROCS(0))
	for i, next := range batch {
		askers.Go(func() error {
			inner := next.checkout
			isCopy[i] = inner.isLinkedWorktree() && w.repositories[inner.commonDir] || inner.isCloneOf(ctx, next.outer)
			if !isCopy[i] {
				w.roots.ignoresFor(ctx, inner, inner.top)
			}
			return nil
		})
	}
	_ = askers.Wait() // Each list holds its own fault.
	for i, next := range batch {
		if isCopy[i] {
			w.leaveOut(ctx, next.Path, next.depth, copyOfRepo)
		} else {
			w.roots.remember(next.checkout)
			w.enterCheckout(ctx, next.place)
		}
	}
}

func (w *walker) enter(ctx context.Context, at place) {
	if at.depth == 0 || w.entered[at.Identity] || ctx.Err() != nil {
		return
	}
	before := stateOf(at.Path)
	entries, err := os.ReadDir(at.Path)
	if hasGit(entries) && (at.checkout == nil || at.checkout.top != at.Identity) {
		if inner := w.roots.checkoutAt(at.Identity); inner != nil {
			w.nested = append(w.nested, nested{place{File: at.File, depth: at.depth, checkout: inner}, at.checkout})
			return
		}
	}
	w.entered[at.Identity] = true
	if err != nil {
		w.findings = append(w.findings, Unreadable(w.roots.Name(at.Path), textfile.WithoutPath(err)))
	}
	// The closure outlives the walk, and should not keep what it found.
	chosen := w.choice
	w.roots.watch(before, chosen.digestOf(at, entries), func() uint64 {
		entries, _ := os.ReadDir(at.Path)
		return chosen.digestOf(at, entries)
	})
	for _, entry := range entries {
		below := at
		below.File, below.depth = at.child(entry.Name()), at.depth-1
		if entry.Name() == ignoreFile && at.checkout != nil {
			_, _ = w.roots.Stat(below.Path)
		}
		switch {
		case isNeverInput(entry.Name()), w.skips(below.Path, entry):
		case w.ignores(at, entry):
			w.leaveOut(ctx, below.Path, below.depth, ignoredByGit)
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, link{below.Path, below.depth})
		case entry.IsDir():
			w.enter(ctx, below)
		case entry.Type().IsRegular() && w.wanted(below.Path):
			w.found = append(w.found, below.File)
		}
	}
}

func hasGit(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" })
}

// skips applies SkipFolders and SkipFiles. A link counts as what it leads to.
func (w *walker) skips(path string, entry fs.DirEntry) bool {
	matches := func(pattern string) bool {
		matches, _ := filepath.Match(pattern, entry.Name()) // A faulty pattern matches nothing.
		return matches
	}
	asFolder := slices.ContainsFunc(w.roots.SkipFolders, matches)
	asFile := slices.ContainsFunc(w.roots.SkipFiles, matches)
	if asFolder == asFile {
		return asFile
	}
	info, err := os.Stat(path)
	return asFolder == (err == nil && info.IsDir())
}

func (p place) child(name string) File {
	return File{filepath.Join(p.Path, name), filepath.Join(p.Identity, name)}
}

// digestOf covers the entries that bear on a walk, so that other programs' files may come and go.
func (c choice) digestOf(at place, entries []fs.DirEntry) uint64 {
	var digest maphash.Hash
	digest.SetSeed(digestSeed)
	for _, entry := range entries {
		name, file := entry.Name(), at.child(entry.Name())
		isWalked := !isNeverInput(name) && !c.ignores(at, entry) && (!entry.Type().IsRegular() || c.wanted(file.Path))
		if isWalked || name == ".git" || name == ignoreFile {
			maphash.WriteComparable(&digest, name)
			maphash.WriteComparable(&digest, entry.Type())
		}
	}
	return digest.Sum64()
}

// leaveOut reports a path if the walk would have read it, or anything in it.
func (w *walker) leaveOut(ctx context.Context, path string, depth int, cause string) {
	info, err := os.Lstat(path)
	if err == nil && w.wouldRead(ctx, path, info.IsDir(), depth) {
		w.note(leftOutRule, path, "left out, as "+cause+": give its own path to read it")
	}
}

func (w *walker) note(rule, path, message string) {
	w.findings = append(w.findings, Noted(rule, graph.Origin{File: w.roots.Name(path)}, message))
}

func (w *walker) wouldRead(ctx context.Context, path string, isFolder bool, depth int) bool {
	if !isFolder {
		return w.wanted(path)
	}
	if depth == 0 || ctx.Err() != nil {
		return false
	}
	entries, _ := os.ReadDir(path) // What cannot be listed would not have been read.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		return !isNeverInput(name) && w.wouldRead(ctx, filepath.Join(path, name), entry.IsDir(), depth-1)
	})
}

func (w *walker) follow(ctx context.Context, link link) {
	file, info, err := w.roots.Find(link.path)
	switch {
	case err == nil && info.IsDir():
		w.start(ctx, file, link.depth)
	case err == nil:
		if info.Mode().IsRegular() && w.wanted(link.path) {
			w.found = append(w.found, file)
		}
	case w.wanted(link.path):
		w.findings = append(w.findings, Unreadable(w.roots.Name(link.path), err))
	case errors.Is(err, ErrOutside) && link.depth != 0:
		if info, err := os.Stat(link.path); err == nil && info.IsDir() {
			w.note("link-not-followed", link.path,
				"this link leads out of the given folders: give it to --catalog too if it holds entities")
		}
	}
}

// ForeignFolders hold other people's code.
var ForeignFolders = []string{"node_modules", "vendor"}

// isNeverInput names what is never the user's own input: other people's code,
// the versions behind a Kubernetes volume (".."), and the temporary files of Emacs
// (".#") and macOS ("._").
func isNeverInput(name string) bool {
	return name == ".git" || slices.Contains(ForeignFolders, name) ||
		strings.HasPrefix(name, "..") || strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._")
}
