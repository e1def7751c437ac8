// Command neo4j runs the tests' Neo4j in the foreground, for people.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/catalog-context-graph/ccg/integration/internal/server"
	"github.com/catalog-context-graph/ccg/internal/retry"
)

func main() {
	var options server.Options
	flag.IntVar(&options.Port, "port", 0, "Bolt's `port` on 127.0.0.1 (default: a free one)")
	flag.StringVar(&options.Version, "version", server.DefaultVersion, "Neo4j's `version`")
	flag.StringVar(&options.Data, "data", "",
		"`folder` that keeps the database and its password (default: a temporary one)")
	flag.IntVar(&options.HeapMiB, "heap", 1024, "Neo4j's heap, in `MiB`")
	flag.IntVar(&options.PageCacheMiB, "page-cache", 512, "Neo4j's page cache, in `MiB`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "neo4j: unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	if err := run(options); err != nil {
		fmt.Fprintln(os.Stderr, "neo4j:", err)
		os.Exit(1)
	}
}

func run(options server.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go whenOrphaned(cancel)

	fmt.Fprintf(os.Stderr, "Starting Neo4j %s. The first start downloads it.\n", options.Version)
	s, err := server.Start(ctx, options)
	if err != nil {
		return err
	}
	fmt.Printf("NEO4J_URI=%s\nNEO4J_PASSWORD=%s\n", s.URI, s.Password)
	fmt.Fprintln(os.Stderr, "Ready. Ctrl-C stops it.")
	return errors.Join(watch(ctx, s), s.Stop())
}

// watch returns nil when it is time to stop, or an error if the server dies first.
func watch(ctx context.Context, s *server.Server) error {
	for retry.Sleep(ctx, time.Second) == nil {
		if err := s.Crashed(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// whenOrphaned calls stop once the parent process is gone. "go run" passes no
// signal on, so killing it would otherwise leave the server running.
func whenOrphaned(stop func()) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(200 * time.Millisecond)
	}
	stop()
}
