package cypher

import (
	"context"
	"fmt"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/catalog-context-graph/ccg/allowlist"
)

// Parameters are the values of a statement's $names.
type Parameters = map[string]any

// Read runs a statement in a read transaction of its own and returns its first
// row, or nil. Statements return lists in one row, which the driver reads
// several times faster than many rows. Neo4j enforces the context's deadline too.
func (db *DB) Read(ctx context.Context, statement Statement, parameters map[string]any) ([]any, error) {
	return db.runOne(ctx, neo4j.AccessModeRead, statement, parameters)
}

// Write is like Read, in a write transaction.
func (db *DB) Write(ctx context.Context, statement Statement, parameters map[string]any) ([]any, error) {
	return db.runOne(ctx, neo4j.AccessModeWrite, statement, parameters)
}

func (db *DB) runOne(ctx context.Context, mode neo4j.AccessMode, statement Statement, given Parameters) ([]any, error) {
	var row []any
	err := db.outlastOutage(ctx, func() error {
		return db.inSession(ctx, mode, func(ctx context.Context, session neo4j.SessionWithContext) (err error) {
			row, err = db.run(ctx, autoCommit{session}, statement, given)
			return err
		})
	})
	return row, err
}

// Run runs a statement inside a transaction, and returns its first row or nil.
type Run func(statement Statement, parameters map[string]any) ([]any, error)

// Transaction commits what work runs, unless it fails. The tag is the
// transaction's ccg metadata, by which another process can find and end it.
func (db *DB) Transaction(ctx context.Context, tag string, work func(run Run) error) error {
	return db.inSession(ctx, neo4j.AccessModeWrite, func(ctx context.Context, session neo4j.SessionWithContext) error {
		// Closing the session rolls back a transaction that is still open.
		transaction, err := session.BeginTransaction(ctx, timeoutOf(ctx), neo4j.WithTxMetadata(Parameters{"ccg": tag}))
		if err != nil {
			return db.explain(ctx, err)
		}
		err = work(func(statement Statement, parameters map[string]any) ([]any, error) {
			return db.run(ctx, transaction, statement, parameters)
		})
		if err != nil {
			return err
		}
		return db.explain(ctx, transaction.Commit(ctx))
	})
}

func (db *DB) inSession(
	ctx context.Context, mode neo4j.AccessMode, work func(context.Context, neo4j.SessionWithContext) error,
) error {
	if mode != neo4j.AccessModeRead && db.role != allowlist.Push {
		return fmt.Errorf("a %s may not write to Neo4j", db.role)
	}
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, longestRun)
		defer cancel()
	}
	session := db.driver.NewSession(ctx, neo4j.SessionConfig{
		AccessMode: mode, DatabaseName: db.config.Database, BookmarkManager: db.config.Bookmarks.current.Load(),
	})
	defer func() { _ = session.Close(ctx) }()
	return work(ctx, session)
}

// runner is what the driver offers for sending text.
type runner interface {
	Run(ctx context.Context, text string, parameters map[string]any) (neo4j.ResultWithContext, error)
}

// autoCommit runs each statement as a transaction, in a single round trip.
type autoCommit struct {
	session neo4j.SessionWithContext
}

func (a autoCommit) Run(ctx context.Context, text string, parameters map[string]any) (neo4j.ResultWithContext, error) {
	return a.session.Run(ctx, text, parameters, timeoutOf(ctx))
}

// run is the one place where text goes to the driver.
func (db *DB) run(ctx context.Context, to runner, statement Statement, parameters map[string]any) ([]any, error) {
	text, allowed := db.texts[statement]
	if !allowed {
		return nil, fmt.Errorf("the statement %q is not on the allowlist of a %s", statement.name, db.role)
	}
	if db.config.OnRun != nil {
		db.config.OnRun(statement.name, parameters)
	}
	result, err := to.Run(ctx, text, parameters)
	if err != nil {
		return nil, db.explain(ctx, err)
	}
	db.answered.Store(true)
	records, err := result.Collect(ctx)
	if err != nil || len(records) == 0 {
		return nil, db.explain(ctx, err)
	}
	return records[0].Values, nil
}

// timeoutOf tells Neo4j the context's deadline, which the driver does not.
func timeoutOf(ctx context.Context) func(*neo4j.TransactionConfig) {
	deadline, _ := ctx.Deadline()
	return neo4j.WithTxTimeout(max(time.Until(deadline).Truncate(time.Millisecond), time.Millisecond))
}
