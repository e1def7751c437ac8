package backstage

import (
	"bytes"
	"context"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// ReadText reads YAML that comes from no file, and so may name none. Its catalog
// has no roots, through which alone files are reached. No document is passed
// over without a finding.
func ReadText(ctx context.Context, text files.Whole, keys Keys) graph.Claims {
	var claims Claims
	c, file := newCatalog(keys, nil), &source{name: text.Name, supplied: true}
	// Reading from memory cannot fail.
	_ = yamljson.Split(bytes.NewReader(text.Text), int64(len(text.Text)), func(batch yamljson.Batch, _ bool) bool {
		for _, outcome := range c.readBatch(ctx, file, batch) {
			claims.add(&outcome)
		}
		return true
	})
	return claims.Claims
}

// checkSupplied refuses a supplied document that names a file, or is of a kind that only a file may hold.
func (d *document) checkSupplied(root yamljson.Value) *fault {
	switch {
	case !d.file.supplied:
		return nil
	case strings.EqualFold(root.ScalarAt("kind"), kindLocation):
		return &fault{root.Line(),
			"a Location is not taken here, as no file or URL is read: give the entities themselves"}
	case root.ScalarAt(asyncAPI) != "":
		return &fault{root.Line(), "an AsyncAPI document is not taken here: messages come only from a pipeline's push"}
	default:
		return d.firstPlaceholder(root)
	}
}

func (d *document) firstPlaceholder(node yamljson.Value) *fault {
	if p, found := d.asPlaceholder(node); found {
		return &fault{p.line,
			"the placeholder " + p.form + " is not taken here, as no file or URL is read: write the value itself"}
	}
	for _, child := range node.Node.Content {
		if fault := d.firstPlaceholder(yamljson.Of(child)); fault != nil {
			return fault
		}
	}
	return nil
}
