package files

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// maxFileSize bounds a file that is read whole.
const maxFileSize = 512 << 20

// Format describes the files that one flag takes.
type Format struct {
	// Expected describes the format to someone who gave another.
	Expected string
	// Extensions, with their dots, choose the files of a folder.
	Extensions []string
	// Generated marks what tools write and people keep out of git, so that only a whole folder is left out as ignored.
	Generated bool
	// Read takes in a file. It returns its findings, and whether the file had the
	// format, if only as an empty list.
	Read func(file Whole) (findings []graph.Finding, yielded bool)
}

// Whole is a file's text, in valid UTF-8.
type Whole struct {
	Name string
	Text []byte
	// Named is true when the user gave this file, and not its folder.
	Named bool
}

// Supplied returns a text that comes from no file, without a byte-order mark.
func Supplied(name, text string) Whole {
	return Whole{Name: name, Text: textfile.Decode([]byte(text)), Named: true}
}

// ReadPaths passes each file, and those of each folder, to Read, once however
// often it is named. A path that yields nothing is an error.
func (f Format) ReadPaths(ctx context.Context, set *Set, paths []string) ([]graph.Finding, error) {
	var all []graph.Finding
	var failures []error
	yielded := map[string]bool{}
	for _, path := range paths {
		found, findings := f.list(ctx, set, path)
		anyYielded := false
		for _, file := range found {
			if _, done := yielded[file.Identity]; !done && ctx.Err() == nil {
				var more []graph.Finding
				more, yielded[file.Identity] = f.readFile(set, file.Path, file.Path == path)
				findings = append(findings, more...)
			}
			anyYielded = anyYielded || yielded[file.Identity]
		}
		if !anyYielded {
			failures = append(failures, NothingIn(set.Name(path), f.Expected, findings))
		}
		all = append(all, findings...)
	}
	return all, errors.Join(failures...)
}

func (f Format) list(ctx context.Context, set *Set, path string) ([]File, []graph.Finding) {
	file, roots := File{Path: path, Identity: set.Identity(path)}, NewRoots(set, []string{path})
	if info, err := set.Stat(path); err != nil || !info.IsDir() {
		return []File{file}, nil
	}
	w := newWalker(roots, func(path string) bool {
		return slices.Contains(f.Extensions, strings.ToLower(filepath.Ext(path)))
	})
	w.generated = f.Generated
	return w.walk(ctx, file, AnyDepth)
}

func (f Format) readFile(set *Set, path string, named bool) ([]graph.Finding, bool) {
	name := set.Name(path)
	if !named && !set.admits(path) {
		return nil, false
	}
	text, err := set.ReadAll(path, maxFileSize)
	if err != nil {
		return []graph.Finding{Unreadable(name, err)}, false
	}
	text, findings := ValidText(text, graph.Origin{File: name, Line: 1})
	whole := Whole{Name: name, Text: text, Named: named}
	more, yielded := f.Read(whole)
	if !yielded {
		// A file in another format, such as a binary one, gets no finding on its encoding.
		return more, false
	}
	if set.Recognised != nil {
		set.Recognised(whole)
	}
	return append(findings, more...), true
}

// admits asks Set.Admits about a large file. It admits an unreadable one, so that reading it reports the error.
func (s *Set) admits(path string) bool {
	const large = 256 << 10
	if s.Admits == nil {
		return true
	}
	text, err := s.Open(path, math.MaxInt64)
	if err != nil {
		return true
	}
	defer text.Close()
	if text.Size <= large {
		return true
	}
	opening, err := io.ReadAll(io.LimitReader(text, large))
	return err != nil || s.Admits(s.Name(path), opening)
}

// Lost returns the finding for a file, document or row that was not read.
func Lost(rule string, origin graph.Origin, cause error) graph.Finding {
	return graph.Finding{Rule: rule, Effect: graph.Lost, Origin: origin, Message: cause.Error()}
}

// Noted returns a finding that cost no entity and no relation.
func Noted(rule string, origin graph.Origin, message string) graph.Finding {
	return graph.Finding{Rule: rule, Effect: graph.Noted, Origin: origin, Message: message}
}
