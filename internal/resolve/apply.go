package resolve

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// Stored is the graph as it was before a change. Each method returns what
// exists of what was asked for, in any order.
type Stored interface {
	// Records returns every source's records with these keys.
	Records(ctx context.Context, keys []string) ([]*Record, error)
	// KeysUsing returns the keys of the records that use any of the names.
	KeysUsing(ctx context.Context, names []NameID) ([]string, error)
	// Defined returns those of refs that are defined. It spares reading the
	// many nodes that a change only points at.
	Defined(ctx context.Context, refs []graph.Ref) ([]graph.Ref, error)
	Nodes(ctx context.Context, refs []graph.Ref) ([]*Node, error)
	// NodesCalled returns the nodes with one of these handles, perhaps repeatedly.
	NodesCalled(ctx context.Context, handles []string) ([]*Node, error)
	// Names returns the names with one of these handles, perhaps repeatedly.
	Names(ctx context.Context, handles []string) ([]*Name, error)
	Edges(ctx context.Context, keys []EdgeKey) ([]*Edge, error)
	// EdgesAt returns, once each, the edges that leave or enter any of refs.
	EdgesAt(ctx context.Context, refs []graph.Ref) ([]*Edge, error)
}

// Change replaces a source's record under a key. A nil Record removes it.
type Change struct {
	Source, Key string
	Record      *Record
	// TakeOver makes the source the holder of the record's entity.
	TakeOver bool
}

// Diff is a thing before and after a change. Nil means that it did not, or no
// longer does, exist.
type Diff[T any] struct {
	Before, After *T
}

// Either returns the side that exists, preferring After.
func (d Diff[T]) Either() *T {
	return cmp.Or(d.After, d.Before)
}

// Delta is all that a change alters. Applied as a whole to the stored graph,
// it gives the graph of the new claims.
type Delta struct {
	Records []Diff[Record]
	Nodes   []Diff[Node]
	Edges   []Diff[Edge]
	Names   []Diff[Name]
	// Holders is what a change of an entity's holding source adds to the revision.
	Holders Digest
}

// work is the state of one Apply.
type work struct {
	stored Stored
	// nodes holds every node read so far. After is a private copy, and is
	// present even for a node that does not exist.
	nodes map[graph.Ref]Diff[Node]
	// stillDefined holds stand-ins for defined nodes that the change only points at.
	stillDefined map[graph.Ref]*Node
	names        map[NameID]Diff[Name]
	handlesRead  map[string]bool
	records      []Diff[Record]
	holders      Digest
	// oldRecords and newRecords hold the records in effect before and after the change.
	oldRecords, newRecords []*Record
	retracted, asserted    []statement
}

// Apply works out what the changes do to the stored graph. It writes nothing.
// Changes holds at most one change for each source and key.
func Apply(ctx context.Context, stored Stored, changes []Change) (*Delta, error) {
	w, err := resolveNodes(ctx, stored, changes)
	if err != nil {
		return nil, err
	}
	edgeDiffs, err := w.edgeDiffs(ctx)
	if err != nil {
		return nil, err
	}
	return &Delta{
		Records: w.records,
		Holders: w.holders,
		Nodes:   changed(w.nodes, (*Node).exists),
		Edges:   edgeDiffs,
		Names:   changed(w.names, func(name *Name) bool { return name.Uses > 0 }),
	}, nil
}

func newWork(stored Stored, changes int) *work {
	return &work{
		stored: stored, nodes: make(map[graph.Ref]Diff[Node], changes), stillDefined: map[graph.Ref]*Node{},
		names: map[NameID]Diff[Name]{}, handlesRead: map[string]bool{},
	}
}

// resolveNodes works out the nodes and names, and queues the statements of edges.
func resolveNodes(ctx context.Context, stored Stored, changes []Change) (*work, error) {
	w := newWork(stored, len(changes))
	subjects, err := w.subjects(ctx, changes)
	if err != nil {
		return nil, err
	}
	if err := w.define(ctx, subjects); err != nil {
		return nil, err
	}
	// From here on the subjects only tell changed records from stored ones.
	if _, blank := stored.(empty); blank {
		subjects.all, subjects.byKey = nil, nil
	}
	if err := w.followReferences(ctx); err != nil {
		return nil, err
	}
	return w, w.matchNames(ctx, subjects)
}

// eachInForce visits the old records with sign -1, then the new ones with +1.
func (w *work) eachInForce(visit func(record *Record, sign int)) {
	for _, record := range w.oldRecords {
		visit(record, -1)
	}
	for _, record := range w.newRecords {
		visit(record, +1)
	}
}

func changed[K comparable, T any](all map[K]Diff[T], exists func(*T) bool) []Diff[T] {
	diffs := make([]Diff[T], 0, len(all))
	for _, diff := range all {
		if !exists(diff.After) {
			diff.After = nil
		}
		if !reflect.DeepEqual(diff.Before, diff.After) {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

func keysOf[K comparable, V any](set map[K]V) []K {
	return slices.AppendSeq(make([]K, 0, len(set)), maps.Keys(set))
}
