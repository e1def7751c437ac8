package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

const (
	startTimeout = 5 * time.Minute
	stopTimeout  = 2 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// awaitReady polls with a real query, because Bolt accepts connections before
// the database is available.
func (s *Server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		_, err := s.query(ctx, "", "RETURN 1", nil)
		if err == nil {
			return nil
		}
		if isUnauthorized(err) {
			if err = s.replaceFactoryPassword(ctx); isUnauthorized(err) {
				return fmt.Errorf("the database's password is not the one in its %q file: %w", passwordFile, err)
			}
		}
		if crash := s.runner.crashed(ctx); crash != nil {
			return crash
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for Neo4j: %w", errors.Join(ctx.Err(), err))
		case <-time.After(pollInterval):
		}
	}
}

func isUnauthorized(err error) bool {
	failure, ok := errors.AsType[*neo4j.Neo4jError](err)
	return ok && failure.IsAuthenticationFailed()
}

// query runs one statement on a connection of its own, with no retry. An empty
// database is the default one.
func (s *Server) query(ctx context.Context, database, statement string, parameters map[string]any) (records []*neo4j.Record, err error) {
	driver, err := neo4j.NewDriverWithContext(s.URI, neo4j.BasicAuth(s.Username, s.Password, ""))
	if err != nil {
		return nil, err
	}
	session := driver.NewSession(ctx, neo4j.SessionConfig{DatabaseName: database})
	defer func() { err = errors.Join(err, session.Close(ctx), driver.Close(ctx)) }()
	result, err := session.Run(ctx, statement, parameters)
	return neo4j.CollectWithContext(ctx, result, err)
}
