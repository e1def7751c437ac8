// Package export writes and reads the export format. An export shows the
// resolved graph, for people and programs, and holds the sources' claims, from
// which the graph is restored.
package export

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

const format = "ccg-graph/v1"

// ErrChanged means that a push changed the graph while it was being exported.
var ErrChanged = errors.New("a push changed the graph during the export")

// Contents is a store that can list all that it holds.
type Contents interface {
	Status(ctx context.Context) (graph.Status, error)
	// Inputs is sorted by source name. Its records are not used.
	Inputs(ctx context.Context) ([]resolve.Input, error)
	EachNode(ctx context.Context, visit func(*resolve.Node) error) error
	// EachEdge visits the edges of some relations, or all if none is given.
	EachEdge(ctx context.Context, visit func(*resolve.Edge) error, only ...graph.Relation) error
	EachRecord(ctx context.Context, visit func(*resolve.Record) error) error
}

// Store is a graph that can be read whole.
type Store interface {
	graph.Reader
	Contents
}

type exportedSource struct {
	graph.Source
	Findings []graph.Finding `json:"findings,omitempty"`
}

// Write streams an export, one item a line. Its only times are those of pushes, so
// equal files give equal bytes. After an error the output is not valid JSON.
func Write(ctx context.Context, to io.Writer, contents Contents) error {
	out := &lists{to: bufio.NewWriterSize(to, 1<<16)}
	if err := analysis.ReadOnce(ctx, contents, ErrChanged, func(before graph.Status) error {
		if before.Writing > 0 {
			return ErrChanged
		}
		incomplete := before.Damage != "" || slices.ContainsFunc(before.Sources, graph.Source.Incomplete)
		out.text(fmt.Sprintf(`{"format":%q,"revision":%q,"complete":%t`, format, before.Revision, !incomplete))
		return writeLists(ctx, out, contents, before.Store == "neo4j")
	}); err != nil {
		return err
	}
	out.text("}\n")
	return out.to.Flush()
}

func writeLists(ctx context.Context, out *lists, contents Contents, pushed bool) error {
	inputs, err := contents.Inputs(ctx)
	if err != nil {
		return err
	}
	out.list("entities", func() error {
		return contents.EachNode(ctx, func(node *resolve.Node) error { return out.item(node.Entity()) })
	})
	out.list("relations", func() error {
		return contents.EachEdge(ctx, func(edge *resolve.Edge) error { return out.item(edge.Public()) })
	})
	out.list("sources", func() error {
		for _, input := range inputs {
			if timeOfPush := input.Source.AgeKept || pushed && !input.Source.Restored; !timeOfPush {
				input.Source.Time = time.Time{}
			}
			input.Source.Restored, input.Source.AgeKept, input.Source.Inputs = false, false, nil
			// The reach is valid only together with the other sources of this database.
			input.Source.Reach = nil
			if err := out.item(exportedSource{input.Source, input.Findings}); err != nil {
				return err
			}
		}
		return nil
	})
	out.list("claims", func() error {
		return contents.EachRecord(ctx, func(record *resolve.Record) error { return out.item(record) })
	})
	return out.err
}

// lists writes the fields of an object that are lists, until one fails.
type lists struct {
	to *bufio.Writer
	// begun is true once the list has an item.
	begun bool
	err   error
	// waiting holds the items that are not yet being encoded, and encoding the batches that are, in order.
	waiting  []any
	encoding []chan batch
	spare    []*bytes.Buffer
}

// batch is some items, each after a comma and a line feed.
type batch struct {
	text *bytes.Buffer
	err  error
}

// batchItems is enough work to pay for handing it to another core.
const batchItems = 256

// text ignores a failure, as bufio.Writer reports it again at the next write or the flush.
func (l *lists) text(text string) {
	_, _ = l.to.WriteString(text)
}

func (l *lists) list(name string, items func() error) {
	if l.err != nil {
		return
	}
	l.text(",\n\"" + name + "\":[")
	l.begun = false
	if l.err = items(); l.err == nil {
		l.encodeWaiting()
		l.err = l.writeEncoded(0)
	}
	l.text("]")
}

// item queues a value, which the caller must not change afterwards.
func (l *lists) item(value any) error {
	if l.waiting = append(l.waiting, value); len(l.waiting) < batchItems {
		return nil
	}
	l.encodeWaiting()
	return l.writeEncoded(2 * runtime.GOMAXPROCS(0))
}

func (l *lists) encodeWaiting() {
	items, done, text := l.waiting, make(chan batch, 1), new(bytes.Buffer)
	if last := len(l.spare) - 1; last >= 0 {
		text, l.spare = l.spare[last], l.spare[:last]
	}
	l.waiting, l.encoding = make([]any, 0, batchItems), append(l.encoding, done)
	go func() { done <- batch{text, encodeItems(text, items)} }()
}

func encodeItems(text *bytes.Buffer, items []any) error {
	text.Reset()
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		text.WriteString(",\n")
		if err := encoder.Encode(item); err != nil {
			return err
		}
		text.Truncate(text.Len() - len("\n"))
	}
	return nil
}

// writeEncoded writes the oldest batches, until at most left are still being encoded.
func (l *lists) writeEncoded(left int) error {
	for ; len(l.encoding) > left; l.encoding = l.encoding[1:] {
		encoded := <-l.encoding[0]
		if encoded.err != nil {
			return encoded.err
		}
		if !l.begun {
			encoded.text.Next(len(","))
		}
		if _, err := l.to.Write(encoded.text.Bytes()); err != nil {
			return err
		}
		l.begun, l.spare = true, append(l.spare, encoded.text)
	}
	return nil
}

// List returns all entities and edges, in the order of an export.
func List(ctx context.Context, store Contents) (entities []graph.Entity, edges []graph.Edge, err error) {
	if err := store.EachNode(ctx, func(node *resolve.Node) error {
		entities = append(entities, node.Entity())
		return nil
	}); err != nil {
		return nil, nil, err
	}
	err = store.EachEdge(ctx, func(edge *resolve.Edge) error {
		edges = append(edges, edge.Public())
		return nil
	})
	return entities, edges, err
}

// Lock runs work while no push can write.
type Lock func(work func(context.Context) error) error

// Spool gives use a whole export of a database. It goes through a temporary file, since a push can invalidate
// an export at any point. If that happens, it starts again under the lock.
func Spool(ctx context.Context, database Contents, lock Lock, use func(io.Reader) error) error {
	spool, err := os.CreateTemp("", "ccg-export-")
	if err != nil {
		return err
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()
	write := func(ctx context.Context) error {
		if _, err := spool.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return errors.Join(spool.Truncate(0), Write(ctx, spool, database))
	}
	if err = write(ctx); errors.Is(err, ErrChanged) {
		if err = lock(write); err != nil {
			err = fmt.Errorf("%w, and holding pushes back failed (it needs a user who may write): %w", ErrChanged, err)
		}
	}
	if err != nil {
		return err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return use(spool)
}
