package cypher

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"github.com/catalog-context-graph/ccg/allowlist"
)

const (
	connectTimeout = 3 * time.Second
	// longestRun bounds work whose context has no deadline. The driver ignores
	// the cancellation of such a context.
	longestRun = 10 * time.Minute
)

// Config says how to reach a database.
type Config struct {
	URI, Username, Password string
	// Database is empty for the user's home database.
	Database string
	// CAFile holds the PEM certificates to trust in place of the system's.
	CAFile string
	// Bookmarks, unless nil, are shared with other pools, so that each reads what the others wrote.
	Bookmarks *Bookmarks
	// OnRun, unless nil, is told of each statement before it is sent, at times from several goroutines.
	OnRun func(name string, parameters map[string]any)
}

// DB is a pool of connections with a role. It is safe for concurrent use.
type DB struct {
	driver neo4j.DriverWithContext
	config Config
	role   allowlist.Role
	texts  map[Statement]string
	// answered is true once Neo4j has replied to anything.
	answered atomic.Bool
	outages  atomic.Int64
}

// Open checks the configuration. It connects only when a statement runs.
func Open(settings Config, role allowlist.Role) (*DB, error) {
	texts, err := textsOf(role)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(settings.URI)
	if strings.Contains(settings.URI, "@") {
		return nil, errors.New("the Neo4j URI holds credentials: put them in NEO4J_USERNAME and NEO4J_PASSWORD")
	}
	if err != nil || address.Host == "" ||
		!strings.HasPrefix(address.Scheme, "bolt") && !strings.HasPrefix(address.Scheme, "neo4j") {
		return nil, fmt.Errorf("%q is not a Neo4j URI, such as neo4j+s://host or bolt://localhost:7687", settings.URI)
	}
	trust, err := trusting(settings.CAFile, address.Scheme)
	if err != nil {
		return nil, err
	}
	auth := neo4j.NoAuth()
	if settings.Password != "" {
		auth = neo4j.BasicAuth(settings.Username, settings.Password, "")
	}
	driver, err := neo4j.NewDriverWithContext(settings.URI, auth, func(c *config.Config) {
		c.TlsConfig = trust
		c.SocketConnectTimeout = connectTimeout
		c.ConnectionAcquisitionTimeout = 2 * connectTimeout
		if role == allowlist.Push {
			// This covers signing in, at which a cold server is slow.
			c.ConnectionAcquisitionTimeout = PushPatience
		}
		c.TelemetryDisabled = true
		c.NotificationsMinSeverity = notifications.DisabledLevel
		c.UserAgent = "ccg"
		// With one PULL, a statement outside a transaction commits without
		// waiting for this process, so a stalled process holds no lock.
		c.FetchSize = neo4j.FetchAll
	})
	if err != nil {
		return nil, fmt.Errorf("the Neo4j URI %s: %w", settings.URI, err)
	}
	settings.Bookmarks = cmp.Or(settings.Bookmarks, NewBookmarks())
	return &DB{driver: driver, config: settings, role: role, texts: texts}, nil
}

func trusting(caFile, scheme string) (*tls.Config, error) {
	settings := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile == "" {
		return settings, nil
	}
	if !strings.HasSuffix(scheme, "+s") {
		return nil, fmt.Errorf("a CA file needs a neo4j+s:// or bolt+s:// URI, and %s:// would ignore it", scheme)
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("the CA file: %w", err)
	}
	settings.RootCAs = x509.NewCertPool()
	if !settings.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("the CA file %s holds no PEM certificate", caFile)
	}
	return settings, nil
}

// Close ends all connections.
func (db *DB) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	return db.driver.Close(ctx)
}
