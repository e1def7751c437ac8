package files

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Trail records the paths that some work looked up through Roots, so that a cache can tell when it is stale.
type Trail struct {
	steps []step
	// lost is true when the work also did what cannot be retraced, such as a walk.
	lost bool
}

type step struct {
	File
	stamp textfile.Stamp
}

// Following returns a copy of the roots that records its lookups in a trail. It is for one goroutine.
func (r *Roots) Following(trail *Trail) *Roots {
	return &Roots{Set: r.Set, folders: r.folders, trail: trail}
}

func stepTo(file File, info fs.FileInfo) step {
	return step{file, textfile.StampOf(info).WithoutEntries()}
}

func (r *Roots) loseTrail() {
	if r.trail != nil {
		r.trail.lost = true
	}
}

// IsEmpty reports whether the work looked at no file.
func (t Trail) IsEmpty() bool {
	return len(t.steps) == 0 && !t.lost
}

// Retrace reports whether each path of the trail is unchanged. The set then watches those paths.
func (r *Roots) Retrace(trail Trail) bool {
	return !trail.lost && !slices.ContainsFunc(trail.steps, func(before step) bool {
		file, info, err := r.Find(before.Path)
		return stepTo(file, info) != before || err != nil && !errors.Is(err, fs.ErrNotExist)
	})
}

// Seal ends a trail. One that leads to a blank file cannot be retraced, as only reading that notes it as Empty.
func (r *Roots) Seal(trail *Trail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	trail.lost = trail.lost || slices.ContainsFunc(trail.steps, func(s step) bool { return r.empty[r.Name(s.Path)] })
}
