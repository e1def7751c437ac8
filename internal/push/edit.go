package push

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// Editor reads one source and then pushes it. It holds the lease, so nothing
// changes in between.
type Editor struct {
	// Records is what the source holds.
	Records []*resolve.Record
	// Sources lists all sources.
	Sources []graph.Source
	// Version changes with the revision, unless only the counts of calls have changed.
	Version string
	// Now is Neo4j's time, and Key a secret that is stored there, so that all processes agree on both.
	Now time.Time
	Key []byte

	store  *Database
	held   *lease
	stored stored
}

// Edit runs work with an Editor of a source, which need not exist.
func (s *Database) Edit(ctx context.Context, name string, turn Turn, work func(context.Context, *Editor) error) error {
	// This refuses a newer format before anything is written.
	if _, err := s.Status(ctx); err != nil && !errors.Is(err, shape.ErrEmpty) {
		return err
	}
	if err := s.ensureSchema(ctx); err != nil {
		return err
	}
	turn.ownSourceOnly = true
	return s.withLease(ctx, name, turn, func(ctx context.Context, held *lease) error {
		editor := &Editor{store: s, held: held, stored: stored{query: s.write}}
		if err := editor.read(ctx, name); err != nil {
			return err
		}
		return work(ctx, editor)
	})
}

func (e *Editor) read(ctx context.Context, source string) error {
	current, err := (&push{stored: e.stored}).stateInTurn(ctx, e.held)
	if err != nil {
		return err
	}
	status, err := e.store.Status(ctx)
	if err != nil && !errors.Is(err, shape.ErrEmpty) {
		return err
	}
	key, err := e.store.write(ctx, "confirmation_key", cypher.Parameters{"fresh": rand.Text()})
	if err != nil {
		return err
	}
	claims, err := e.store.write(ctx, "claim_digests", cypher.Parameters{"source": source})
	if err != nil {
		return err
	}
	records, err := e.stored.Records(ctx, shape.Texts[string](claims[0]))
	e.Records = slices.DeleteFunc(records, func(record *resolve.Record) bool { return record.Source != source })
	slices.SortFunc(e.Records, (*resolve.Record).Compare)
	e.Version = (current.Digest ^ current.Recounts).String()
	e.Sources, e.Now, e.Key = status.Sources, current.now, []byte(shape.Text(key[0]))
	return err
}

// Nodes returns those of the entities that exist.
func (e *Editor) Nodes(ctx context.Context, refs []graph.Ref) ([]*resolve.Node, error) {
	return e.stored.Nodes(ctx, refs)
}

// Rehearse returns what Push would do, and writes nothing.
func (e *Editor) Rehearse(ctx context.Context, input resolve.Input) (*resolve.Delta, *Result, error) {
	p := e.pushOf(input)
	before, delta, err := p.rehearse(ctx)
	if err != nil {
		return nil, nil, err
	}
	p.tally.add(delta, before.Digest)
	return delta, p.tally.result(p.inputs), nil
}

// Push makes the input the whole of the source, however much that removes. An
// input without records removes the source.
func (e *Editor) Push(ctx context.Context, input resolve.Input) (*Result, error) {
	p := e.pushOf(input)
	if err := p.run(ctx, e.held); err != nil {
		return nil, err
	}
	return p.tally.result(p.inputs), nil
}

func (e *Editor) pushOf(input resolve.Input) *push {
	options := Options{Remove: len(input.Records) == 0, AllowMassDelete: true}
	return e.store.newPush(options, e.stored, hashed(input))
}
