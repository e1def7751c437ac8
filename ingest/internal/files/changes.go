package files

import (
	"hash/maphash"
	"io/fs"
	"os"
	"time"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// clockTick is the longest time for which a file system gives two writes the
// same modification time, leaving aside those that count in whole seconds.
const clockTick = 20 * time.Millisecond

// awaitTick waits until a further write would get a new modification time, so that Changed can notice it.
func awaitTick(info fs.FileInfo) {
	if info == nil {
		return
	}
	if age := time.Since(info.ModTime()); age > -clockTick && age < clockTick {
		time.Sleep(clockTick - age)
	}
}

var digestSeed = maphash.MakeSeed()

// pathState is a path's state just before it is read.
type pathState struct {
	path  string
	stamp textfile.Stamp
}

func stateOf(path string) pathState {
	info, _ := os.Stat(path)
	awaitTick(info)
	return pathState{path, textfile.StampOf(info)}
}

// partial is a path of which only a part matters, such as a folder's wanted
// entries. The digest of that part is worked out again when the path changes.
type partial struct {
	pathState
	digest    uint64
	digestNow func() uint64
}

func (s *Set) watch(before pathState, digest uint64, digestNow func() uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partials = append(s.partials, partial{before, digest, digestNow})
}

// Changed reports whether any path differs, in what was read of it, from when it was first seen.
func (s *Set) Changed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, before := range s.stamps {
		if textfile.StampAt(path).WithoutEntries() != before {
			return true
		}
	}
	for i, before := range s.partials {
		if textfile.StampAt(before.path) == before.stamp {
			continue
		}
		now := stateOf(before.path)
		if before.digestNow() != before.digest {
			return true
		}
		s.partials[i].pathState = now
	}
	return false
}

// Modified returns the latest modification time among the files and folders that were read.
func (s *Set) Modified() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	var latest int64
	for _, stamp := range s.stamps {
		latest = max(latest, stamp.Modified)
	}
	for _, partial := range s.partials {
		latest = max(latest, partial.stamp.Modified)
	}
	return time.Unix(0, latest)
}
