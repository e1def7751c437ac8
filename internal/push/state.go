package push

import (
	"context"
	"errors"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// state is the bookkeeping that each of a push's transactions brings up to date.
type state struct {
	shape.Ledger
	// sources has an entry for each of the push's inputs.
	sources map[string]*sourceState
	// now is the server's time, which all pushers share.
	now time.Time
	// loading is true if a bulk load has begun and not ended.
	loading bool
}

type sourceState struct {
	graph.Source
	digest resolve.Digest
	exists bool
	// data is the Source as it is stored.
	data string
}

func (p *push) readState(ctx context.Context) (*state, error) {
	current := &state{sources: map[string]*sourceState{}}
	var names []string
	for _, input := range p.inputs {
		names = append(names, input.Source.Name)
		current.sources[input.Source.Name] = &sourceState{Source: graph.Source{Name: input.Source.Name}}
	}
	row, err := p.stored.query(ctx, "ledger", cypher.Parameters{"sources": names})
	if err != nil {
		return nil, err
	}
	current.now = shape.Time(row[2])
	err = shape.CheckFormat(row[0], row[4])
	current.loading = errors.Is(err, shape.ErrLoading)
	p.stored.blank = errors.Is(err, shape.ErrEmpty)
	if p.stored.blank {
		return current, nil
	}
	if err != nil {
		return nil, err
	}
	for fields := range shape.Rows(row[3]) {
		held := &sourceState{data: shape.Text(fields[0]), digest: digestOf(fields[1]), exists: true}
		if err := shape.Decode(held.data, &held.Source); err != nil {
			return nil, err
		}
		current.sources[held.Name] = held
	}
	return current, shape.Decode(row[1], &current.Ledger)
}

// apply updates the counts and digests for a delta. Known spares it encoding the records again.
func (s *state) apply(delta *resolve.Delta, known map[*resolve.Record]resolve.Digest) {
	s.Count(delta)
	s.Digest ^= delta.Holders
	count := func(record *resolve.Record, sign int) {
		// Another source's record is in the delta only because its rank among competing definitions changed.
		if record != nil && s.sources[record.Source] != nil {
			source, digest := s.sources[record.Source], known[record]
			if digest == 0 {
				digest = record.Digest()
			}
			record.CountInto(&source.Source, sign)
			source.digest ^= digest
			s.Digest ^= digest
		}
	}
	for _, diff := range delta.Records {
		count(diff.Before, -1)
		count(diff.After, +1)
		if isRecount(diff.Before, diff.After) {
			s.Recounts ^= diff.Before.Digest() ^ diff.After.Digest()
		}
	}
}

// record ends a transaction: it appends the update to the history, and writes the ledger and the sources.
func (p *push) record(run cypher.Run, current *state, update graph.Update, reached stage) error {
	update.Time, update.Source = current.now, p.sourceNames()
	if len(p.inputs) == 1 {
		update.Commit = p.inputs[0].Source.Commit
	}
	rest, calls := history.Split(update)
	if err := appendToLog(run, rest, +1, &current.LogPosition, &current.HistoryFrom); err != nil {
		return err
	}
	if err := appendToLog(run, calls, -1, &current.CallLogPosition, &current.CallHistoryFrom); err != nil {
		return err
	}
	return writeLedger(run, current.Ledger, p.sourceRows(current, reached))
}

// writeLedger also marks the database as being wholly of the current format.
func writeLedger(run cypher.Run, ledger shape.Ledger, sources []any) error {
	given := cypher.Parameters{"format": shape.Version, "ledger": shape.Encode(ledger), "sources": sources}
	_, err := run(cypher.Named("write_ledger"), given)
	return err
}

// appendToLog writes an update and drops the oldest ones that no longer fit. The log has two halves,
// so that calls cannot crowd out the rest: calls have negative positions, and all else positive ones.
func appendToLog(run cypher.Run, part graph.Update, sign int, position *int, from *time.Time) error {
	if history.IsEmpty(part) {
		return nil
	}
	*position += history.Weight(part)
	cut := sign * max(*position-history.MaxWeight, 0)
	row, err := run(cypher.Named("write_log"), cypher.Parameters{
		"time": part.Time.UnixMilli(), "position": sign * *position, "data": shape.Encode(part),
		"low": min(cut, 0), "high": max(cut, 0),
	})
	if err == nil && row[0] != nil {
		*from = shape.Time(row[0]).Add(time.Millisecond)
	}
	return err
}

// stage is how far a transaction brings its push.
type stage int

const (
	midway stage = iota
	onlyRecountsLeft
	finished
)

// sourceRows returns the sources as a transaction leaves them. Until the last one, they keep
// their old time and commit. They are marked as unfinished until only recounts are left.
func (p *push) sourceRows(current *state, reached stage) (rows []any) {
	for _, input := range p.inputs {
		held := current.sources[input.Source.Name]
		source, properties := held.Source, cypher.Parameters{"digest": int64(held.digest)}
		if !held.exists {
			source.Checkout, properties["findings"] = input.Source.Checkout, []string{}
		}
		source.Unfinished = reached == midway || input.Source.Lost > 0
		source.Reach = nil
		if source.Unfinished && source.Lost+input.Source.Lost == 0 {
			source.Reach = p.reach
		}
		if reached == finished {
			source, properties["findings"] = current.sourceAfter(input), sets.Map(input.Findings, shape.Encode)
		}
		properties["data"] = shape.Encode(source)
		if reached == finished && p.Remove {
			rows = append(rows, []any{source.Name, nil})
		} else {
			rows = append(rows, []any{source.Name, properties})
		}
	}
	return rows
}

// sourceAfter returns an input's source as its finished push leaves it.
func (s *state) sourceAfter(input hashedInput) graph.Source {
	source, held := input.Source, s.sources[input.Source.Name]
	source.Time, source.Entities, source.Relations, source.Calls = s.now, held.Entities, held.Relations, held.Calls
	source.Workloads, source.Provisioned, source.Deploys = held.Workloads, held.Provisioned, held.Deploys
	source.ContainerDependencies = held.ContainerDependencies
	if source.AgeKept && input.Source.Time.Before(s.now) {
		source.Time = input.Source.Time
	}
	return source
}
