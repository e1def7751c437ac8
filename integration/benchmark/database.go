package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/integration/internal/server"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// database is a Neo4j with ccg's way to it, and the comparators'.
type database struct {
	server  *server.Server
	store   *neo4j.Store
	service *tools.Service
	driver  bolt.DriverWithContext
}

type parameters = map[string]any

func startDatabase(ctx context.Context, options server.Options) (*database, error) {
	started, err := server.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	db := &database{server: started}
	if db.store, err = neo4j.Open(db.config()); err != nil {
		return nil, errors.Join(err, started.Stop())
	}
	db.service = &tools.Service{Reader: func() graph.Reader { return db.store }}
	auth := bolt.BasicAuth(started.Username, started.Password, "")
	db.driver, err = bolt.NewDriverWithContext(started.URI, auth, func(c *config.Config) {
		c.FetchSize, c.TelemetryDisabled, c.NotificationsMinSeverity = bolt.FetchAll, true, notifications.DisabledLevel
	})
	if err != nil {
		return nil, errors.Join(err, started.Stop())
	}
	return db, nil
}

// withDatabase does some work on a server that it starts and stops.
func withDatabase(ctx context.Context, options server.Options, work func(db *database) error) error {
	db, err := startDatabase(ctx, options)
	if err != nil {
		return err
	}
	return errors.Join(work(db), db.stop())
}

func (db *database) config() cypher.Config {
	s := db.server
	return cypher.Config{URI: s.URI, Username: s.Username, Password: s.Password, Database: "neo4j"}
}

// askPatiently calls a tool with a deadline long enough to measure by how much it misses the usual one.
func (db *database) askPatiently(ctx context.Context, tool string, arguments parameters) (json.RawMessage, error) {
	return (&tools.Service{Reader: db.service.Reader, Timeout: 5 * time.Minute}).Call(ctx, tool, arguments)
}

func (db *database) stop() error {
	if db == nil {
		return nil
	}
	return errors.Join(db.store.Close(), db.driver.Close(context.Background()), db.server.Stop())
}

// stream runs any Cypher in the driver's fastest way, which is one round trip.
func (db *database) stream(ctx context.Context, text string, given parameters, visit func(row []any)) error {
	session := db.driver.NewSession(ctx, bolt.SessionConfig{DatabaseName: "neo4j"})
	defer func() { _ = session.Close(ctx) }()
	result, err := session.Run(ctx, text, given)
	if err != nil {
		return err
	}
	for result.Next(ctx) {
		visit(result.Record().Values)
	}
	return result.Err()
}

func (db *database) execute(ctx context.Context, text string) error {
	return db.stream(ctx, text, nil, func([]any) {})
}
