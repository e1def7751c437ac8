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

// subject holds every source's records under one key, by source name.
type subject struct {
	key           string
	before, after []*Record
	// takers holds the sources that take the entity over.
	takers []string
}

// subjects keeps the order of the changes, which is that of the records in
// memory, as visiting them in a map's order is several times slower.
type subjects struct {
	all   []subject
	byKey map[string]*subject
}

func (w *work) subjects(ctx context.Context, changes []Change) (*subjects, error) {
	keys := make([]string, len(changes))
	for i, change := range changes {
		keys[i] = change.Key
	}
	subjects, err := w.readSubjects(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		subjects.byKey[change.Key].apply(change)
	}
	w.records = make([]Diff[Record], 0, len(changes))
	for i := range subjects.all {
		subject := &subjects.all[i]
		subject.requeue()
		w.records = subject.appendDiffs(w.records)
		w.holders ^= holderDigest(subject.before) ^ holderDigest(subject.after)
	}
	w.include(subjects)
	return subjects, nil
}

func (s *subject) apply(change Change) {
	s.after = slices.Clone(s.after)
	at, found := slices.BinarySearchFunc(s.after, change.Source, compareSource)
	if found {
		s.after = slices.Delete(s.after, at, at+1)
	}
	if change.Record != nil {
		s.after = slices.Insert(s.after, at, change.Record)
	}
	if change.TakeOver {
		s.takers = append(s.takers, change.Source)
	}
}

// appendDiffs adds the records that were added, replaced or removed.
func (s *subject) appendDiffs(diffs []Diff[Record]) []Diff[Record] {
	for _, record := range s.after {
		if before := recordOf(record.Source, s.before); before != record {
			diffs = append(diffs, Diff[Record]{before, record})
		}
	}
	for _, record := range s.before {
		if recordOf(record.Source, s.after) == nil {
			diffs = append(diffs, Diff[Record]{Before: record})
		}
	}
	return diffs
}

func recordOf(source string, records []*Record) *Record {
	if at, found := slices.BinarySearchFunc(records, source, compareSource); found {
		return records[at]
	}
	return nil
}

// include adds the subjects' records to w.oldRecords and w.newRecords.
func (w *work) include(subjects *subjects) {
	w.newRecords = slices.Grow(w.newRecords, len(subjects.all))
	for _, subject := range subjects.all {
		w.oldRecords = append(w.oldRecords, inForce(subject.before)...)
		w.newRecords = append(w.newRecords, inForce(subject.after)...)
	}
}

// readSubjects returns the stored records of each key, as yet unchanged. It
// overwrites its argument.
func (w *work) readSubjects(ctx context.Context, keys []string) (*subjects, error) {
	read := &subjects{all: make([]subject, 0, len(keys)), byKey: make(map[string]*subject, len(keys))}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		if read.byKey[key] != nil {
			return true
		}
		read.all = append(read.all, subject{key: key})
		read.byKey[key] = &read.all[len(read.all)-1]
		return false
	})
	records, err := w.stored.Records(ctx, keys)
	slices.SortFunc(records, func(a, b *Record) int { return compareSource(a, b.Source) })
	for _, record := range records {
		subject := read.byKey[record.Key()]
		subject.before = append(subject.before, record)
		subject.after = subject.before
	}
	return read, err
}

func compareSource(record *Record, source string) int {
	return cmp.Compare(record.Source, source)
}

// inForce returns the records of a subject that count: every source's calls,
// exchanges and workloads, but only the winning definition and those that join it.
func inForce(records []*Record) []*Record {
	if len(records) > 0 && records[0].Definition != nil {
		return definitionsInForce(records)
	}
	return records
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

// Count returns counts moved by the delta.
func (d *Delta) Count(before graph.Counts) graph.Counts {
	counts := before
	counts.Entities, counts.Relations = map[string]int{}, map[graph.Relation]int{}
	counts.Environments, counts.Open = maps.Clone(before.Environments), maps.Clone(before.Open)
	counts.Deploys = maps.Clone(before.Deploys)
	maps.Copy(counts.Entities, before.Entities)
	maps.Copy(counts.Relations, before.Relations)
	for _, diff := range d.Nodes {
		countNode(&counts, diff.Before, -1)
		countNode(&counts, diff.After, +1)
	}
	for _, diff := range d.Edges {
		countEnvironments(&counts, cmp.Or(diff.Before, &Edge{}).Environments(), -1)
		countEnvironments(&counts, cmp.Or(diff.After, &Edge{}).Environments(), +1)
		if diff.Before == nil {
			counts.Relations[diff.After.Relation]++
		} else if diff.After == nil {
			counts.Relations[diff.Before.Relation]--
		}
	}
	maps.DeleteFunc(counts.Entities, func(_ string, count int) bool { return count == 0 })
	maps.DeleteFunc(counts.Relations, func(_ graph.Relation, count int) bool { return count == 0 })
	return counts
}

func countEnvironments(counts *graph.Counts, environments []string, sign int) {
	for _, environment := range environments {
		addTo(&counts.Environments, environment, sign)
	}
}

func countNode(counts *graph.Counts, node *Node, sign int) {
	if node == nil {
		return
	}
	countFleet(&counts.Fleet, node, sign)
	for _, deploy := range node.Deploys {
		addTo(&counts.Deploys, deploy.Environment, sign)
	}
	for sort, count := range node.Tallies[openSorts] {
		addTo(&counts.Open, graph.Sort(sort), sign*count)
	}
	if node.Claimed == nil {
		counts.Undefined += sign
	} else {
		counts.Entities[node.Ref.Kind()] += sign
		counts.Conflicts += sign * min(len(node.Shadowed), 1)
		if node.Ref.IsMessage() && node.Claimed.Lifecycle == "draft" {
			counts.Drafts += sign
		}
		if message := node.Claimed.Message; message != nil && message.NeedsReview {
			counts.Unreviewed += sign
		}
		if specification := node.Claimed.Specification; specification != nil && specification.Bytes > 0 {
			counts.APIDefinitions += sign
		}
	}
}
