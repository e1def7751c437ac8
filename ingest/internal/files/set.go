// Package files is the readers' only way to the file system. It turns bytes
// into text, keeps paths inside the given folders, and remembers what it
// looked at, so that a later change can be noticed.
package files

import (
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Set remembers the state of every path that it was asked about. It is safe
// for concurrent use.
type Set struct {
	// Recognised, unless nil, is told of each file that had a Format. Set it before reading.
	Recognised func(Whole)
	// Admits, unless nil, says by its opening whether a Format reads a folder's large file. Set it before reading.
	Admits func(name string, opening []byte) bool
	// SkipFolders and SkipFiles hold patterns for the names that every walk passes over. Set them before reading.
	SkipFolders, SkipFiles []string

	workDir string

	// gitFailed keeps the lack of git from being reported by every walk.
	gitFailed atomic.Bool

	mu     sync.Mutex
	stamps map[string]textfile.Stamp
	// empty holds the names of the files that were read and had no content.
	empty    map[string]bool
	partials []partial
	// checkouts is by top, and ignoreLists by the folder that each covers.
	checkouts   map[string]*checkout
	ignoreLists map[string]func() ignoreList
}

// NewSet returns an empty Set.
func NewSet() *Set {
	workDir, _ := os.Getwd() // Without one, paths are shown as given.
	return &Set{
		workDir: workDir, stamps: map[string]textfile.Stamp{}, empty: map[string]bool{},
		checkouts: map[string]*checkout{}, ignoreLists: map[string]func() ignoreList{},
	}
}

// Apart returns a Set for a part of the work, whose changes can be asked about alone.
func (s *Set) Apart() *Set {
	part := NewSet()
	part.SkipFolders, part.SkipFiles = s.SkipFolders, s.SkipFiles
	part.gitFailed.Store(s.gitFailed.Load())
	return part
}

// Absorb takes on all that another set remembers. Of a path that both know, it keeps the state that it has.
func (s *Set) Absorb(part *Set) {
	s.mu.Lock()
	defer s.mu.Unlock()
	part.mu.Lock()
	defer part.mu.Unlock()
	for path, stamp := range part.stamps {
		if _, known := s.stamps[path]; !known {
			s.stamps[path] = stamp
		}
	}
	s.partials = append(s.partials, part.partials...)
	maps.Copy(s.empty, part.empty)
	maps.Copy(s.checkouts, part.checkouts)
	s.gitFailed.CompareAndSwap(false, part.gitFailed.Load())
}

// Stat is os.Stat, and remembers the answer. Call it before reading.
func (s *Set) Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	s.mu.Lock()
	if _, known := s.stamps[path]; !known {
		s.stamps[path] = textfile.StampOf(info).WithoutEntries() // Entries are left to the walk that lists them.
	}
	s.mu.Unlock()
	if err != nil {
		return nil, textfile.WithoutPath(err)
	}
	awaitTick(info)
	return info, nil
}

// Empty returns the sorted names of the files that were read and were blank.
func (s *Set) Empty() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.empty))
}

func (s *Set) noteEmpty(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.empty[s.Name(path)] = true
}

// Name returns a path as findings and origins show it: relative to the
// working directory when it is below that, and with forward slashes.
func (s *Set) Name(path string) string {
	path = filepath.Clean(path)
	if !filepath.IsLocal(path) {
		if absolute := s.absolute(path); within(s.workDir, absolute) {
			path, _ = filepath.Rel(s.workDir, absolute)
		}
	}
	return strings.ToValidUTF8(filepath.ToSlash(path), replacement)
}

// Identity returns a string that is equal for all paths to one file.
func (s *Set) Identity(path string) string {
	absolute := s.absolute(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

func (s *Set) absolute(path string) string {
	return pathFrom(s.workDir, path)
}

// UpFrom yields a clean path, and then each folder above it.
func UpFrom(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && filepath.Dir(path) != path {
			path = filepath.Dir(path)
		}
	}
}

// within compares clean, absolute paths.
func within(folder, path string) bool {
	const separator = string(filepath.Separator)
	rest, found := strings.CutPrefix(path, folder)
	endsAtName := rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(folder, separator)
	return found && folder != "" && endsAtName
}
