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
	// NodesCalled returns the nodes with one of these lower-case names or aliases.
	NodesCalled(ctx context.Context, folded []string) ([]*Node, error)
	// Names returns the names that are, in lower case, one of these.
	Names(ctx context.Context, folded []string) ([]*Name, error)
	Edges(ctx context.Context, keys []EdgeKey) ([]*Edge, error)
	// EdgesAt returns, once each, the edges that leave or enter any of refs.
	EdgesAt(ctx context.Context, refs []graph.Ref) ([]*Edge, error)
}

// Change replaces a source's record under a key. A nil Record removes it.
type Change struct {
	Source, Key string
	Record      *Record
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
}

// work is the state of one Apply.
type work struct {
	stored Stored
	// nodes holds every node read so far. After is a private copy, and is
	// present even for a node that does not exist.
	nodes map[graph.Ref]Diff[Node]
	// stillDefined holds defined nodes that the change only points at.
	stillDefined map[graph.Ref]bool
	names        map[NameID]Diff[Name]
	// retired and adopted hold the records in force before and after.
	retired, adopted    []*Record
	retracted, asserted []*Edge
}

// Apply works out what the changes do to the stored graph. It writes nothing.
// Changes holds at most one change for each source and key.
func Apply(ctx context.Context, stored Stored, changes []Change) (*Delta, error) {
	w := &work{stored: stored, nodes: make(map[graph.Ref]Diff[Node], len(changes)), stillDefined: map[graph.Ref]bool{}, names: map[NameID]Diff[Name]{}}
	subjects, recordDiffs, err := w.subjects(ctx, changes)
	if err != nil {
		return nil, err
	}
	if err := w.define(ctx, subjects); err != nil {
		return nil, err
	}
	if err := w.followReferences(ctx); err != nil {
		return nil, err
	}
	if err := w.matchNames(ctx, subjects); err != nil {
		return nil, err
	}
	edgeDiffs, err := w.edgeDiffs(ctx)
	if err != nil {
		return nil, err
	}
	return &Delta{
		Records: recordDiffs,
		Nodes:   changed(w.nodes, (*Node).exists),
		Edges:   edgeDiffs,
		Names:   changed(w.names, func(name *Name) bool { return name.Uses > 0 }),
	}, nil
}

// subject holds every source's records under one key, by source name.
type subject struct {
	before, after []*Record
}

func (w *work) subjects(ctx context.Context, changes []Change) (map[string]subject, []Diff[Record], error) {
	subjects := make(map[string]subject, len(changes))
	for _, change := range changes {
		subjects[change.Key] = subject{}
	}
	if err := w.readSubjects(ctx, subjects); err != nil {
		return nil, nil, err
	}
	diffs := make([]Diff[Record], 0, len(changes))
	for _, change := range changes {
		subject := subjects[change.Key]
		diff := Diff[Record]{After: change.Record}
		subject.after = slices.Clone(subject.after)
		at, found := slices.BinarySearchFunc(subject.after, change.Source, compareSource)
		if found {
			diff.Before = subject.after[at]
			subject.after = slices.Delete(subject.after, at, at+1)
		}
		if change.Record != nil {
			subject.after = slices.Insert(subject.after, at, change.Record)
		}
		subjects[change.Key] = subject
		if diff.Either() != nil {
			diffs = append(diffs, diff)
		}
	}
	for _, subject := range subjects {
		w.retired = append(w.retired, inForce(subject.before)...)
		w.adopted = append(w.adopted, inForce(subject.after)...)
	}
	return subjects, diffs, nil
}

// readSubjects fills in the stored records of each key, as yet unchanged.
func (w *work) readSubjects(ctx context.Context, subjects map[string]subject) error {
	records, err := w.stored.Records(ctx, keysOf(subjects))
	slices.SortFunc(records, func(a, b *Record) int { return compareSource(a, b.Source) })
	for _, record := range records {
		held := append(subjects[record.Key()].before, record)
		subjects[record.Key()] = subject{before: held, after: held}
	}
	return err
}

// compareSource is the rule for conflicts: the source whose name sorts first wins.
func compareSource(record *Record, source string) int {
	return cmp.Compare(record.Source, source)
}

// inForce returns the records of a subject that count: every source's calls,
// but only the winning definition.
func inForce(records []*Record) []*Record {
	if len(records) > 0 && records[0].Definition != nil {
		return records[:1]
	}
	return records
}

// eachInForce visits the retired records with sign -1, then the adopted with +1.
func (w *work) eachInForce(visit func(record *Record, sign int)) {
	for _, record := range w.retired {
		visit(record, -1)
	}
	for _, record := range w.adopted {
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

// Count returns counts moved by the delta.
func (d *Delta) Count(counts graph.Counts) graph.Counts {
	entities, relations := map[string]int{}, map[graph.Relation]int{}
	maps.Copy(entities, counts.Entities)
	maps.Copy(relations, counts.Relations)
	countNode := func(node *Node, sign int) {
		switch {
		case node == nil:
		case node.Claimed == nil:
			counts.Undefined += sign
		default:
			entities[node.Ref.Kind()] += sign
		}
	}
	for _, diff := range d.Nodes {
		countNode(diff.Before, -1)
		countNode(diff.After, +1)
	}
	for _, diff := range d.Edges {
		if diff.Before == nil {
			relations[diff.After.Relation]++
		} else if diff.After == nil {
			relations[diff.Before.Relation]--
		}
	}
	maps.DeleteFunc(entities, func(_ string, count int) bool { return count == 0 })
	maps.DeleteFunc(relations, func(_ graph.Relation, count int) bool { return count == 0 })
	counts.Entities, counts.Relations = entities, relations
	return counts
}
