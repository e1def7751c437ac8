package cypher

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/catalog-context-graph/ccg/allowlist"
	"github.com/catalog-context-graph/ccg/graph"
)

// Error is a failure that Neo4j or the network reported. It matches
// graph.ErrTemporary when a second try may succeed.
type Error struct {
	// Code is Neo4j's status code, and empty when the server gave no answer.
	Code      string
	message   string
	temporary bool
	// outage is true when there was no server, or no leader.
	outage bool
}

func (e *Error) Error() string {
	return e.message
}

// Is lets errors.Is find graph.ErrTemporary.
func (e *Error) Is(target error) bool {
	return e.temporary && target == graph.ErrTemporary
}

// HasCode reports whether Neo4j refused something with a status code that contains the text.
func HasCode(err error, text string) bool {
	failure, failed := errors.AsType[*Error](err)
	return failed && strings.Contains(failure.Code, text)
}

// explain turns the driver's error into one that says what to do.
func (db *DB) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	server := "Neo4j at " + db.config.URI
	// The driver reports a deadline as a broken connection, at times just before the context notices it.
	if deadline, _ := ctx.Deadline(); !time.Now().Before(deadline) {
		return fmt.Errorf("waiting for %s: %w", server, context.DeadlineExceeded)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if refusal, refused := errors.AsType[*neo4j.Neo4jError](err); refused {
		db.answered.Store(true)
		return db.explainRefusal(server, refusal)
	}
	// Of a failed handshake or a refused routing table, the driver keeps only the text.
	if strings.Contains(err.Error(), "signed by unknown authority") {
		return &Error{message: fmt.Sprintf("cannot trust %s; give its CA with --neo4j-ca: %v", server, err)}
	}
	if strings.Contains(err.Error(), "Neo.TransientError.") {
		db.answered.Store(true)
	}
	failure := &Error{message: fmt.Sprintf("cannot reach %s: %v", server, err)}
	if !neo4j.IsUsageError(err) {
		db.noteOutage(failure)
	}
	return failure
}

func (db *DB) explainRefusal(server string, refusal *neo4j.Neo4jError) error {
	failure := &Error{Code: refusal.Code, message: fmt.Sprintf("%s: %s (%s)", server, refusal.Msg, refusal.Code)}
	switch refusal.Code[strings.LastIndex(refusal.Code, ".")+1:] {
	case "Unauthorized", "AuthenticationRateLimit", "CredentialsExpired":
		failure.message = fmt.Sprintf("%s refused the password of user %q: "+
			"check NEO4J_USERNAME and NEO4J_PASSWORD (%s)", server, db.config.Username, refusal.Code)
		if db.config.Password == "" {
			failure.message = server + " wants a password, and NEO4J_PASSWORD is not set"
		}
	case "DatabaseNotFound":
		failure.message = fmt.Sprintf("%s has no database %q: check NEO4J_DATABASE", server, db.config.Database)
	case "TransactionTimedOut", "TransactionTimedOutClientConfiguration":
		return fmt.Errorf("in %s: %w", server, context.DeadlineExceeded)
	case "EntityNotFound", "EquivalentSchemaRuleAlreadyExists":
		// Another transaction deleted or created the thing first.
		failure.temporary = true
	case "NotALeader", "NoLeaderAvailable", "LeaderSwitch", "ReplicationFailure", "DatabaseUnavailable":
		db.noteOutage(failure)
	default:
		failure.temporary = refusal.IsRetriable()
	}
	return failure
}

const (
	// PushPatience is how long a push waits for a reply or a leader. A cluster
	// takes up to 23 seconds just to notice that its leader is gone.
	PushPatience = 45 * time.Second
	outagePause  = 250 * time.Millisecond
)

// Outages counts the statements that found no server or no leader.
func (db *DB) Outages() int64 {
	return db.outages.Load()
}

func (db *DB) noteOutage(failure *Error) {
	failure.outage, failure.temporary = true, true
	db.outages.Add(1)
}

// outlastOutage repeats a push's statement while there is no server or no leader.
// An address that has never answered is more likely wrong, and fails at once.
func (db *DB) outlastOutage(ctx context.Context, try func() error) error {
	giveUp := time.Now().Add(PushPatience)
	for {
		err := try()
		failure, failed := errors.AsType[*Error](err)
		if !failed || !failure.outage || db.role != allowlist.Push || !db.answered.Load() || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", err, context.Cause(ctx))
		case <-time.After(outagePause):
		}
	}
}
