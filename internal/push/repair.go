package push

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

const (
	// repairBatch is how many nodes, edges or names one statement of a repair reads or writes.
	repairBatch = 2000
	// maxDamageListed bounds Report.Damage.
	maxDamageListed = 100
)

// Report says how the stored graph differed from what its claims resolve to.
type Report struct {
	DryRun bool `json:"dry_run,omitempty"`
	// Total counts the differences, and Damage describes the first of them.
	Total  int      `json:"damage_total"`
	Damage []string `json:"damage,omitempty"`
	// PushAgain lists the sources whose claims were damaged, which only their own push can mend.
	PushAgain []string `json:"push_again,omitempty"`
}

// Repair makes the graph equal to what the stored claims resolve to. It writes only
// what differs, so an interrupted repair can simply be run again.
func (s *Database) Repair(ctx context.Context, turn Turn, dryRun bool) (*Report, error) {
	// This refuses a newer format before anything is written.
	_, err := s.Status(ctx)
	if err != nil && !errors.Is(err, shape.ErrDamaged) && !errors.Is(err, shape.ErrOldFormat) {
		return nil, err
	}
	indexes, err := s.missingIndexes(ctx)
	if err != nil {
		return nil, err
	}
	var found *survey
	if dryRun {
		found, err = s.surveyBesidePushes(ctx, turn)
	} else if err = s.ensureSchema(ctx); err == nil {
		err = s.withLeaseDespiteOutages(ctx, "(repair)", turn, func(ctx context.Context, held *lease) (err error) {
			found, err = surveyOf(ctx, s.write)
			if err != nil || found.Total == 0 {
				return err
			}
			return found.repair(ctx, held)
		})
	}
	if err != nil {
		return nil, err
	}
	for _, name := range indexes {
		found.notef("the index ccg_%s is missing", name)
	}
	found.DryRun = dryRun
	slices.Sort(found.Damage)
	return &found.Report, nil
}

// Migrate brings a database of an older format to the current one, and reports whether there was anything
// to do. It is a repair that keeps readers out, so an interrupted migration can simply be run again.
func (s *Database) Migrate(ctx context.Context, turn Turn) (migrated bool, err error) {
	if _, err := s.Status(ctx); !errors.Is(err, shape.ErrOldFormat) {
		return false, err
	}
	if err := s.ensureSchema(ctx); err != nil {
		return false, err
	}
	err = s.withLeaseDespiteOutages(ctx, "(migration)", turn, func(ctx context.Context, held *lease) error {
		// Another push may have migrated while this one waited.
		if _, err := s.Status(ctx); !errors.Is(err, shape.ErrOldFormat) {
			return err
		}
		found, err := surveyOf(ctx, s.write)
		if err = cmp.Or(err, found.unreadable); err != nil {
			return err
		}
		migrated = true
		return found.repair(ctx, held)
	})
	return migrated, err
}

// surveyBesidePushes first tries without the lease, and takes it only if a push overlapped that try.
func (s *Database) surveyBesidePushes(ctx context.Context, turn Turn) (found *survey, err error) {
	nothingKnown := cypher.Parameters{"known": nil, "renewals": nil}
	before, err := s.Read(ctx, "status", nothingKnown)
	if err != nil {
		return nil, err
	}
	found, err = surveyOf(ctx, s.Read)
	after, statusErr := s.Read(ctx, "status", nothingKnown)
	// The row starts with the stamp, and the age of a commit that is under way.
	if statusErr != nil || before[0] == after[0] && before[1] == nil {
		return found, errors.Join(err, statusErr)
	}
	err = s.WithoutPushes(ctx, turn, func(ctx context.Context) (err error) {
		found, err = surveyOf(ctx, s.write)
		return err
	})
	return found, err
}

// repair writes what a survey found. It first marks the ledger, to warn readers, and clears
// the mark at the end. It creates nodes before their edges, and deletes them after their edges.
func (s *survey) repair(ctx context.Context, held *lease) error {
	marked := s.ledger
	marked.Repairing = true
	begin := func(run cypher.Run) error { return writeLedger(run, marked, s.sources) }
	if s.oldFormat {
		begin = keepingReadersOut(true)
	}
	if err := held.commit(ctx, begin); err != nil {
		return err
	}
	err := held.commitEach(ctx, writer{ids: elementIDs{}, notes: s.notes}, slices.Concat(
		rowBatches("repair_properties", s.properties),
		rowBatches("repair_labels", s.labels),
		repairBatches(s.missing.Nodes, (*writer).createNodes),
		rowBatches("repair_edges", s.edges),
		repairBatches(s.missing.Edges, (*writer).writeEdges),
		repairBatches(s.surplus, (*writer).deleteNodes),
		repairBatches(s.names, func(w *writer, rows []any) {
			w.add("write_names", len(rows), cypher.Parameters{"gone": []any{}, "rows": rows})
		}),
	), func() {})
	if err != nil {
		return err
	}
	return held.commit(ctx, func(run cypher.Run) error { return writeLedger(run, s.ledger, s.sources) })
}

func repairBatches[T any](items []T, write func(*writer, []T)) []batch {
	return inBatches(items, repairBatch, weighing[T](1), write)
}

func rowBatches(name string, rows []any) []batch {
	return repairBatches(rows, func(w *writer, rows []any) { w.add(name, len(rows), cypher.Parameters{"rows": rows}) })
}
