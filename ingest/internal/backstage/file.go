package backstage

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const maxFileSize = 2 << 30

// fileReader fills in the parts of one source.
type fileReader struct {
	*catalog
	file    *source
	workers *errgroup.Group
}

func (r fileReader) read(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	text, err := r.roots.Open(r.file.path, maxFileSize)
	if err == nil {
		defer text.Close()
		err = r.readText(ctx, text)
	}
	if err != nil {
		r.file.add(outcome{findings: []graph.Finding{files.Unreadable(r.file.name, err)}})
	}
}

func (r fileReader) readText(ctx context.Context, text *files.Text) error {
	const shortest, usual = 256, 4 << 10
	window := int64(usual)
	// Most JSON in a folder is other tools'.
	doubtful := !r.file.named && hasExtension(r.file.path, ".json") && !r.file.isCalledCatalog()
	if doubtful {
		window = yamljson.LargeDocument
	}
	stream := bufio.NewReaderSize(text, int(min(max(text.Size, shortest), window)))
	opening, err := stream.Peek(stream.Size())
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case doubtful && !mayHoldEntities(opening):
		r.file.add(passedOver(graph.Origin{File: r.file.name, Line: 1}, namedFile, notAnEntity))
		return nil
	case opensLikeJSON(opening) && text.Size > maxJSONSize:
		return errJSONTooLarge
	case opensLikeJSON(opening):
		return r.readJSON(ctx, stream)
	default:
		return r.readYAML(ctx, stream, text.Size)
	}
}

func (r fileReader) readYAML(ctx context.Context, stream io.Reader, size int64) error {
	return yamljson.Split(stream, size, func(batch yamljson.Batch, last bool) bool {
		r.readPart(last, func() []outcome { return r.recallBatch(ctx, r.file, batch) })
		return ctx.Err() == nil
	})
}

// readPart adds the next outcomes, on another core if one is free and this one
// has more to do.
func (r fileReader) readPart(last bool, read func() []outcome) {
	part := new([]outcome)
	r.file.parts = append(r.file.parts, part)
	fill := func() error {
		*part = read()
		return nil
	}
	// When all workers are busy, this goroutine does the work itself, which bounds the text in memory.
	if last || !r.workers.TryGo(fill) {
		_ = fill()
	}
}

func (c *catalog) readBatch(ctx context.Context, file *source, batch yamljson.Batch) (outcomes []outcome) {
	reused, _ := c.scratches.Get().(*scratch)
	defer c.scratches.Put(reused)

	outcomes = make([]outcome, 0, batch.Len())
	for written := range batch.Documents {
		d := document{catalog: c, scratch: reused, file: file, written: written}
		outcomes = d.appendOutcomes(ctx, outcomes)
	}
	return outcomes
}

func (d *document) appendOutcomes(ctx context.Context, outcomes []outcome) []outcome {
	if isForeign(d.written.Text) {
		return append(outcomes, d.passOver(d.written.FirstLine(), catalogFile, notAnEntity))
	}
	d.written.Text, d.findings = files.ValidText(d.written.Text, d.origin(d.written.Line))
	for _, tree := range d.written.Parse() {
		each := *d
		outcomes = append(outcomes, each.read(ctx, tree))
		d.findings = nil
	}
	return outcomes
}

// isForeign reports whether a document is large or is OpenAPI, and cannot be an entity. It need not be parsed.
func isForeign(text []byte) bool {
	has := func(key string) bool {
		return bytes.HasPrefix(text, []byte(key+":")) || bytes.Contains(text, []byte("\n"+key+":"))
	}
	isCostly := len(text) > yamljson.LargeDocument || (has("openapi") || has("swagger")) && !has("kind") && !has("spec")
	return isCostly && !has(asyncAPI) &&
		!bytes.Contains(text, []byte("\nmetadata:")) && !bytes.Contains(text, []byte("backstage.io/"))
}

// hintAtOddSpace adds to the findings a likely cause that no editor shows.
func (d *document) hintAtOddSpace() {
	if len(d.findings) == 0 {
		return
	}
	line := d.written.OddSpaceLine()
	for i := range d.findings {
		if finding := &d.findings[i]; line > 0 && (finding.Line == line || finding.Effect == graph.Lost) {
			finding.Message += fmt.Sprintf("; line %d has %s", line, textfile.OddSpace)
		}
	}
}
