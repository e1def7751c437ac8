// Package shape defines how ccg's data is stored in Neo4j. The reader and the
// push share it. A change here needs a new Version, once this one is released.
package shape

import (
	"errors"
	"fmt"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Version is the version of the stored shape that this program writes.
const Version = 2

// ErrEmpty means that nothing was ever pushed to the database.
var ErrEmpty = errors.New("the Neo4j database is empty: it holds no ccg graph; " +
	"load one with ccg neo4j-push, or check NEO4J_DATABASE")

// ErrLoading means that a bulk load runs or has died. It is an ErrEmpty, as nothing that it wrote counts yet.
var ErrLoading error = loadingError{}

type loadingError struct{}

func (loadingError) Error() string {
	return "the Neo4j database holds no ccg graph yet: its first push is unfinished; if that has stopped, run any push"
}

func (loadingError) Unwrap() error { return ErrEmpty }

// Loading is the ledger's migrating property during a bulk load, which is a migration from nothing.
const Loading = "from nothing"

// ErrOldFormat means that an earlier release wrote the database, or that its migration is unfinished.
var ErrOldFormat = errors.New("run ccg neo4j-push --uri URI --migrate, or any push")

// RepairAdvice says how to mend damage.
const RepairAdvice = "run ccg neo4j-push --uri URI --repair"

// ErrDamaged means that something stored is missing or unreadable, or that a reader saw half of a commit.
var ErrDamaged = errors.New("if this lasts, " + RepairAdvice)

// damagedf returns an ErrDamaged. It counts as temporary, since a push may just be deleting what was read.
func damagedf(format string, values ...any) error {
	return fmt.Errorf("%w: %w; %w", graph.ErrTemporary, fmt.Errorf(format, values...), ErrDamaged)
}

// Ledger is the stored summary of the whole graph.
type Ledger struct {
	Digest      resolve.Digest `json:"digest"`
	Counts      graph.Counts   `json:"counts"`
	HistoryFrom time.Time      `json:"history_from"`
	// Recounts is the part of Digest that comes from new counts of known calls. Digest^Recounts ignores those.
	Recounts resolve.Digest `json:"recounts,omitempty"`
	// LogPosition is the weight of all updates ever logged.
	LogPosition int `json:"log_position"`
	// CallLogPosition and CallHistoryFrom are the same for the log's part on observed calls.
	CallLogPosition int       `json:"call_log_position,omitempty"`
	CallHistoryFrom time.Time `json:"call_history_from,omitzero"`
	// Claims and Names count the nodes labelled CcgClaim and CcgName.
	Claims int `json:"claims"`
	Names  int `json:"names"`
	// Repairing is true while a repair runs, or after it died.
	Repairing bool `json:"repairing,omitempty"`
}

// Count brings the counts up to date with a change.
func (l *Ledger) Count(delta *resolve.Delta) {
	l.Counts = delta.Count(l.Counts)
	for _, diff := range delta.Records {
		if diff.Before == nil {
			l.Claims++
		} else if diff.After == nil {
			l.Claims--
		}
	}
	for _, diff := range delta.Names {
		if diff.Before == nil {
			l.Names += len(diff.After.Handles())
		} else if diff.After == nil {
			l.Names -= len(diff.Before.Handles())
		}
	}
}

// CheckFormat returns an error unless the ledger's format and migrating properties show the current format.
func CheckFormat(stored, migrating any) error {
	const holds = "the Neo4j database holds format version %v"
	switch {
	case stored == nil:
		return ErrEmpty
	case Number(stored) > Version:
		return fmt.Errorf(holds+", and this ccg knows only up to %d: upgrade ccg", stored, Version)
	case Number(stored) < 1:
		return fmt.Errorf(holds+", which no ccg writes", stored)
	case Number(stored) < Version:
		return fmt.Errorf(holds+", which must be migrated to %d: %w", stored, Version, ErrOldFormat)
	case migrating == Loading:
		return ErrLoading
	case migrating == true:
		return fmt.Errorf("the Neo4j database is being migrated to format version %d; if that has stopped, %w",
			Version, ErrOldFormat)
	}
	return nil
}
