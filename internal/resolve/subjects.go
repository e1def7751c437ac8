package resolve

import (
	"cmp"
	"context"
	"slices"
)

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
