package backstage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// largeDocument is the size above which parsing costs enough to avoid it.
const largeDocument = 256 << 10

func (c *catalog) readBatch(ctx context.Context, file *source, documents batch) []outcome {
	reused, _ := c.scratches.Get().(*scratch)
	defer c.scratches.Put(reused)

	parsed := documents.parseTogether()
	outcomes := make([]outcome, 0, len(documents.spans))
	for i, span := range documents.spans {
		d := document{
			catalog: c, scratch: reused, file: file,
			text: documents.text[span.start:span.end], textLine: span.line, lineOffset: span.line - 1,
		}
		// yaml.v3 lets an alias reach into an earlier document of its stream.
		if parsed == nil || hasAlias(parsed[i]) {
			outcomes = append(outcomes, d.readAlone(ctx, span.oversize)...)
			continue
		}
		if i > 0 {
			d.lineOffset = span.line - parsed[i].Line
		}
		outcomes = append(outcomes, d.read(ctx, parsed[i].Content[0]))
	}
	return outcomes
}

// parseTogether returns a node for each span, or nil if they need a parser
// each. Starting a parser costs much of what a small document does.
func (b batch) parseTogether() []*yaml.Node {
	if len(b.spans) == 1 || len(b.text) > largeDocument || slices.ContainsFunc(b.spans, func(s span) bool { return s.oversize }) {
		return nil
	}
	parsed, err := parse(b.text)
	if err != nil || len(parsed) != len(b.spans) {
		return nil
	}
	return parsed
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}

// readAlone parses the document's own text. That holds several documents
// only where its lines end in something other than a line feed.
func (d document) readAlone(ctx context.Context, oversize bool) []outcome {
	start := graph.Origin{File: d.file.name, Line: d.textLine}
	firstLine := 1
	if hasMarker(d.text, "---") {
		firstLine++
	}
	if len(d.text) > largeDocument && !bytes.Contains(d.text, []byte("\nmetadata:")) && !bytes.Contains(d.text, []byte("backstage.io/")) {
		return []outcome{d.passOver(firstLine, catalogFile, notAnEntity)}
	}
	if oversize {
		return []outcome{d.refuse(firstLine, fmt.Sprintf("this document is larger than the limit of %d MiB", maxDocumentSize>>20))}
	}
	d.text, d.findings = files.ValidText(d.text, start)
	parsed, err := parse(d.text)
	if err != nil {
		return []outcome{d.refuse(explain(d.text, err))}
	}
	outcomes := make([]outcome, len(parsed))
	for i, node := range parsed {
		each := d
		outcomes[i] = each.read(ctx, node.Content[0])
		d.findings = nil
	}
	return outcomes
}

// parse returns the document nodes of a stream.
func parse(text []byte) (documents []*yaml.Node, err error) {
	defer func() {
		// The parser has had panics before, and a server reloads what it is given.
		if recover() != nil {
			documents, err = nil, errors.New("the parser failed")
		}
	}()
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		node := new(yaml.Node)
		if err := decoder.Decode(node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, node)
	}
}
