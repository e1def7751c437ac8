// Package server runs a real Neo4j for tests, benchmarks and people: in a
// container where Docker runs, and otherwise from Neo4j's own Maven artifacts.
// It runs Keycloak from Maven too.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
)

// DefaultVersion is the release that runs unless another is asked for.
const DefaultVersion = "5.26.30"

// ErrUnavailable means that this machine has no way to run Neo4j. The error
// that wraps it says what to install.
var ErrUnavailable = errors.New("no way to run Neo4j")

var errNotOurs = errors.New("only a server from Start can be killed or restarted, and only until Stop")

// Options describes a server. The zero value is a small, disposable one.
type Options struct {
	// Version defaults to DefaultVersion.
	Version string
	// Port is Bolt's port on 127.0.0.1, by default a free one.
	Port int
	// Data is the folder that keeps the database and its password. By default
	// it is a temporary one, which Stop removes.
	Data string
	// HeapMiB defaults to 1024 and PageCacheMiB to 512.
	HeapMiB, PageCacheMiB int
	// CertDir, if set, holds private.key (PKCS #8) and public.crt, both in
	// PEM. Bolt then accepts TLS as well as plain connections.
	CertDir string
	// ShortLived tunes the server for a few minutes of small queries, at the cost of its peak speed.
	ShortLived bool
}

// Server is a Neo4j that answers queries. Its methods are not safe for
// concurrent use.
type Server struct {
	URI, Username, Password string

	runner    runner // nil for somebody else's server, and after Stop
	temporary string // the folder that Stop removes, if any
}

// runner is one way to run Neo4j. Every method may be called in any state,
// except that start needs a server that is not running.
type runner interface {
	// start returns before the server is ready.
	start(ctx context.Context) error
	// crashed returns nil while the server runs, and else why it does not.
	crashed(ctx context.Context) error
	shutDown() error
	kill() error
	// release frees what remains of a server that will not start again.
	release() error
}

// Start runs a server and waits until it answers. The context bounds only that
// wait; the caller ends the server with Stop.
func Start(ctx context.Context, options Options) (*Server, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	s := &Server{URI: "bolt://" + loopback(options.Port), Username: username}
	if options.Data == "" {
		if s.temporary, err = os.MkdirTemp("", "ccg-neo4j-"); err != nil {
			return nil, err
		}
		options.Data = s.temporary
	}
	if err := s.launch(ctx, options); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Server) launch(ctx context.Context, options Options) error {
	version, err := parseVersion(options.Version)
	if err != nil {
		return err
	}
	if s.Password, err = keptPassword(options.Data); err != nil {
		return err
	}
	if dockerRuns(ctx) {
		s.runner, err = newContainer(ctx, version, options)
	} else {
		s.runner, err = newJVM(ctx, version, options)
	}
	if err != nil {
		return err
	}
	return s.start(ctx)
}

func (s *Server) start(ctx context.Context) error {
	if err := s.runner.start(ctx); err != nil {
		return fmt.Errorf("starting Neo4j: %w", err)
	}
	return s.awaitReady(ctx)
}

// Stop ends the server, and removes its data unless Options.Data named a
// folder. It does nothing to a server that was already running, or a second time.
func (s *Server) Stop() error {
	var errs []error
	if s.runner != nil {
		end := s.runner.shutDown
		if s.temporary != "" {
			end = s.runner.kill // a checkpoint of doomed data is not worth its seconds
		}
		errs = append(errs, end(), s.runner.release())
		s.runner = nil
	}
	if s.temporary != "" {
		errs = append(errs, os.RemoveAll(s.temporary))
		s.temporary = ""
	}
	return errors.Join(errs...)
}

// CanRestart reports whether Kill, Restart and Crashed work on this server.
func (s *Server) CanRestart() bool {
	return s.runner != nil
}

// Kill ends the server with SIGKILL and keeps its data for Restart.
func (s *Server) Kill() error {
	if !s.CanRestart() {
		return errNotOurs
	}
	return s.runner.kill()
}

// Restart starts the server again with the same port, data and password. One
// that still runs is first shut down cleanly.
func (s *Server) Restart(ctx context.Context) error {
	if !s.CanRestart() {
		return errNotOurs
	}
	if err := s.runner.shutDown(); err != nil {
		return err
	}
	return s.start(ctx)
}

// Crashed returns nil while the server runs, and else an error with its last output.
func (s *Server) Crashed(ctx context.Context) error {
	if !s.CanRestart() {
		return errNotOurs
	}
	return s.runner.crashed(ctx)
}

func (o Options) withDefaults() (Options, error) {
	o.Version = cmp.Or(o.Version, DefaultVersion)
	o.HeapMiB = cmp.Or(o.HeapMiB, 1024)
	o.PageCacheMiB = cmp.Or(o.PageCacheMiB, 512)
	var err error
	for _, dir := range []*string{&o.Data, &o.CertDir} {
		if *dir == "" {
			continue
		}
		if *dir, err = filepath.Abs(*dir); err != nil {
			return o, err
		}
	}
	o.Port, err = freePort(o.Port)
	return o, err
}

// freePort picks a port when given zero. It checks any other, because another
// Neo4j that listens there must not be taken for ours.
func freePort(port int) (int, error) {
	listener, err := net.Listen("tcp", loopback(port))
	if err != nil {
		return 0, fmt.Errorf("no port for the server: %w", err)
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func loopback(port int) string {
	return "127.0.0.1:" + strconv.Itoa(port)
}

// ForTests returns a server with an empty database: the one at
// CCG_TEST_NEO4J_URI if that is set, signed in to with CCG_TEST_NEO4J_USERNAME
// and CCG_TEST_NEO4J_PASSWORD, or else a new one of CCG_TEST_NEO4J_VERSION
// with the options. It ignores NEO4J_URI, which may name a database that matters.
func ForTests(ctx context.Context, options Options) (*Server, error) {
	uri := os.Getenv("CCG_TEST_NEO4J_URI")
	if uri == "" {
		options.Version, options.ShortLived = os.Getenv("CCG_TEST_NEO4J_VERSION"), true
		return Start(ctx, options)
	}
	s := &Server{
		URI:      uri,
		Username: cmp.Or(os.Getenv("CCG_TEST_NEO4J_USERNAME"), username),
		Password: os.Getenv("CCG_TEST_NEO4J_PASSWORD"),
	}
	nodes, err := s.query(ctx, "", "MATCH (n) RETURN 1 LIMIT 1", nil)
	if err != nil {
		return nil, fmt.Errorf("the server at CCG_TEST_NEO4J_URI: %w", err)
	}
	if len(nodes) > 0 {
		return nil, errNotEmpty
	}
	return s, nil
}

var errNotEmpty = errors.New("the database at CCG_TEST_NEO4J_URI holds data, which the tests would destroy: " +
	"name an empty one, or unset the variable")
