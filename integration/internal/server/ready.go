package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/catalog-context-graph/ccg/internal/retry"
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
		if ended := retry.Sleep(ctx, pollInterval); ended != nil {
			return fmt.Errorf("waiting for Neo4j: %w", errors.Join(ended, err))
		}
	}
}

func isUnauthorized(err error) bool {
	failure, ok := errors.AsType[*neo4j.Neo4jError](err)
	return ok && failure.IsAuthenticationFailed()
}

// query runs one statement on a connection of its own, with no retry. An empty
// database is the default one.
func (s *Server) query(
	ctx context.Context, database, statement string, parameters map[string]any,
) (records []*neo4j.Record, err error) {
	driver, err := neo4j.NewDriverWithContext(s.URI, neo4j.BasicAuth(s.Username, s.Password, ""))
	if err != nil {
		return nil, err
	}
	session := driver.NewSession(ctx, neo4j.SessionConfig{DatabaseName: database})
	defer func() { err = errors.Join(err, session.Close(ctx), driver.Close(ctx)) }()
	result, err := session.Run(ctx, statement, parameters)
	return neo4j.CollectWithContext(ctx, result, err)
}

const (
	username = "neo4j"
	// factoryPassword is good for nothing but choosing another.
	factoryPassword = "neo4j"
	passwordFile    = "password"
)

// keptPassword returns the password stored in dir, making both if need be.
func keptPassword(dir string) (string, error) {
	path := filepath.Join(dir, passwordFile)
	kept, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(kept)), err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	password := rand.Text()
	return password, os.WriteFile(path, []byte(password+"\n"), 0o600)
}

// replaceFactoryPassword goes through Bolt, since neo4j-admin would cost a
// second JVM and show the password in the process list.
func (s *Server) replaceFactoryPassword(ctx context.Context) error {
	factory := Server{URI: s.URI, Username: s.Username, Password: factoryPassword}
	_, err := factory.query(ctx, "system", "ALTER CURRENT USER SET PASSWORD FROM $old TO $new",
		map[string]any{"old": factoryPassword, "new": s.Password})
	return err
}
