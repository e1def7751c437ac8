package analysis

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

// readCache keeps what one call has read, so that it reads nothing twice, and after a write only what that
// touched. It hands out copies of its lists, which callers may change. It does not embed its reader,
// so that a new kind of read cannot slip by.
type readCache struct {
	reader graph.Reader

	mutex sync.Mutex
	// at is the state that all kept reads are of.
	at graph.Status
	// entities has nil for one that does not exist.
	entities map[graph.Ref]*graph.Entity
	lists    map[string]keptList
}

type keptList struct {
	result    any
	took      time.Duration
	isTouched func(touched) bool
}

// touched sums up some commits. A read that overlapped one may hold an empty reference, which so counts as linked.
type touched struct {
	linked, edited map[graph.Ref]bool
	spreads        bool
}

func touchedBy(commits []graph.Commit) touched {
	t := touched{linked: map[graph.Ref]bool{"": true}, edited: map[graph.Ref]bool{}}
	for _, commit := range commits {
		for _, ref := range commit.Linked {
			t.linked[ref] = true
		}
		for _, ref := range commit.Edited {
			t.edited[ref] = true
		}
		t.spreads = t.spreads || commit.Spreads
	}
	return t
}

func (t touched) links(ref graph.Ref) bool {
	return t.linked[ref]
}

func (t touched) changes(ref graph.Ref) bool {
	return t.spreads || t.linked[ref] || t.edited[ref]
}

// moveTo forgets the reads that may differ in a later state. Each began and ended before that status was read.
func (r *readCache) moveTo(status graph.Status) {
	commits, known := commitsBetween(status.Commits, r.at.Stamp, status.Stamp)
	switch {
	case r.lists == nil, !known, r.at.Writing+status.Writing > 0, len(commits) == 0 && !isUnchanged(r.at, status):
		r.entities, r.lists = map[graph.Ref]*graph.Entity{}, map[string]keptList{}
	case len(commits) > 0:
		t := touchedBy(commits)
		maps.DeleteFunc(r.entities, func(ref graph.Ref, _ *graph.Entity) bool { return t.changes(ref) })
		maps.DeleteFunc(r.lists, func(_ string, list keptList) bool { return list.isTouched(t) })
	}
	r.at = status
}

// commitsBetween returns the commits that led from one stamp to another, and false unless all are known and listed.
func commitsBetween(latest []graph.Commit, from, to int64) (between []graph.Commit, known bool) {
	for _, commit := range latest {
		if from != to && commit.From == from && commit.Listed {
			between, from = append(between, commit), commit.To
		}
	}
	return between, from == to
}

// timeKept is how long the kept lists took to read.
func (r *readCache) timeKept() (sum time.Duration) {
	for _, list := range r.lists {
		sum += list.took
	}
	return sum
}

// keep returns the kept result of a query, or else reads and keeps it.
func keep[T any](
	r *readCache, query []any, read func() (T, error), isTouched func(T, touched) bool,
) (result T, err error) {
	key, err := json.Marshal(query)
	if err != nil {
		return result, err
	}
	r.mutex.Lock()
	list, isKept := r.lists[string(key)]
	r.mutex.Unlock()
	if isKept {
		return list.result.(T), nil
	}
	began := time.Now()
	if result, err = read(); err == nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		isStale := func(t touched) bool { return isTouched(result, t) }
		r.lists[string(key)] = keptList{result, time.Since(began), isStale}
	}
	return result, err
}

// always is for a read that an entity of any name could change.
func always[T any](T, touched) bool {
	return true
}

func (r *readCache) Entities(ctx context.Context, refs []graph.Ref) (map[graph.Ref]graph.Entity, error) {
	found := make(map[graph.Ref]graph.Entity, len(refs))
	var unread []graph.Ref
	r.mutex.Lock()
	for _, ref := range refs {
		if entity, isKept := r.entities[ref]; !isKept {
			unread = append(unread, ref)
		} else if entity != nil {
			found[ref] = *entity
		}
	}
	r.mutex.Unlock()
	if len(unread) == 0 {
		return found, nil
	}
	more, err := r.reader.Entities(ctx, unread)
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, ref := range unread {
		r.entities[ref] = nil
		if entity, exists := more[ref]; exists {
			r.entities[ref], found[ref] = &entity, entity
		}
	}
	return found, nil
}

func (r *readCache) Walk(ctx context.Context, query graph.WalkQuery) (graph.Walk, error) {
	query.From, query.Until = slices.Clone(query.From), slices.Clone(query.Until)
	read := func() (graph.Walk, error) { return r.reader.Walk(ctx, query) }
	walk, err := keep(r, []any{"walk", query}, read, func(walk graph.Walk, t touched) bool {
		return !isWalkCurrent(ctx, r.reader, query, walk, t)
	})
	walk.Steps = slices.Clone(walk.Steps)
	return walk, err
}

func (r *readCache) Edges(ctx context.Context, query graph.EdgeQuery) (graph.Rows[graph.Edge], error) {
	if len(query.Refs) == 0 {
		return graph.Rows[graph.Edge]{}, nil
	}
	query.Refs = slices.Clone(query.Refs)
	read := func() (graph.Rows[graph.Edge], error) { return r.reader.Edges(ctx, query) }
	edges, err := keep(r, []any{"edges", query}, read, func(edges graph.Rows[graph.Edge], t touched) bool {
		return len(edges.Rows) < edges.Total || slices.ContainsFunc(query.Refs, t.links) ||
			slices.ContainsFunc(edges.Rows, func(edge graph.Edge) bool { return edge.From == "" || edge.To == "" })
	})
	edges.Rows = slices.Clone(edges.Rows)
	return edges, err
}

func (r *readCache) Find(ctx context.Context, query graph.FindQuery) (graph.Rows[graph.Entity], error) {
	read := func() (graph.Rows[graph.Entity], error) { return r.reader.Find(ctx, query) }
	found, err := keep(r, []any{"find", query}, read, always)
	found.Rows = slices.Clone(found.Rows)
	return found, err
}

func (r *readCache) Status(ctx context.Context) (graph.Status, error) {
	return r.reader.Status(ctx)
}

func (r *readCache) Search(ctx context.Context, query graph.SearchQuery) (graph.Rows[graph.Entity], error) {
	return r.reader.Search(ctx, query)
}

func (r *readCache) Drift(ctx context.Context, scope []graph.Ref, page graph.Page) (graph.Drift, error) {
	return r.reader.Drift(ctx, scope, page)
}

func (r *readCache) Findings(ctx context.Context, limit int) (graph.Rows[graph.Finding], error) {
	return r.reader.Findings(ctx, limit)
}

func (r *readCache) History(ctx context.Context, since time.Time) ([]graph.Update, error) {
	read := func() ([]graph.Update, error) { return r.reader.History(ctx, since) }
	updates, err := keep(r, []any{"history", since.UnixNano()}, read, always)
	return slices.Clone(updates), err
}
