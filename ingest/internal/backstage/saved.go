package backstage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	maxJSONSize = 512 << 20
	// itemsInBatch is enough work to pay for handing it to another core.
	itemsInBatch = 64
)

var (
	errJSONTooLarge = fmt.Errorf("it is larger than the limit of %d MiB for JSON", maxJSONSize>>20)
	errSavedError   = errors.New(
		"this is an error that Backstage answered, and no page: check the token and the URL, and save it again")
)

// Text that does not parse is judged by its opening.
var (
	savedAnswer = lazy.Regexp(
		`^\s*(?:\[\s*\{|\{\s*"(?:items|totalItems|pageInfo)")|"(?:targetRef|etag)"\s*:\s*"`)
	catalogJSON = lazy.Regexp(
		`"apiVersion"\s*:\s*"backstage\.io|"(?:targetRef|backstage\.io/managed-by-location)"\s*:\s*"`)
)

// item is a JSON value that may be an entity.
type item struct {
	yamljson.Value
	// listed is false for a value that stands alone.
	listed bool
	page   *page
}

func opensLikeJSON(opening []byte) bool {
	opening = bytes.TrimSpace(opening)
	return bytes.HasPrefix(opening, []byte("{")) || bytes.HasPrefix(opening, []byte("["))
}

// mayHoldEntities judges JSON by its opening, so that other tools' files need not be read to the end.
func mayHoldEntities(opening []byte) bool {
	has := func(word string) bool { return bytes.Contains(opening, []byte(`"`+word+`"`)) }
	return has(asyncAPI) && has("info") || has("kind") && has("metadata") &&
		(bytes.Contains(opening, []byte(backstageGroup)) || has("relations") || has("owner") ||
			slices.ContainsFunc(builtInKinds, has))
}

// readJSON reads a file that opens like JSON, as YAML may too.
func (r fileReader) readJSON(ctx context.Context, stream io.Reader) error {
	written, err := io.ReadAll(io.LimitReader(stream, maxJSONSize+1))
	if err != nil {
		return err
	}
	if len(written) > maxJSONSize {
		return errJSONTooLarge
	}
	text, findings := files.ValidText(written, graph.Origin{File: r.file.name, Line: 1})
	values, faults := yamljson.ReadJSON(r.file.name, text)
	whole := yamljson.Document{Text: text}
	if len(faults) > 0 && r.shouldRetryAsYAML(whole) {
		return r.readYAML(ctx, bytes.NewReader(written), int64(len(written)))
	}

	var items []item
	for _, value := range values {
		items = r.appendItems(items, value)
	}
	for batch := range slices.Chunk(items, itemsInBatch) {
		r.readPart(len(items) <= itemsInBatch, func() []outcome { return r.readItems(ctx, r.file, batch) })
	}
	if findings = append(findings, faults...); len(findings) > 0 {
		needs := catalogFile
		if catalogJSON().Match(whole.Opening()) {
			needs = anyFile
		}
		r.file.add(outcome{needs: needs, findings: findings})
	}
	return nil
}

// shouldRetryAsYAML judges a text that is not JSON. Backstage reads every
// descriptor as YAML, so one called .json may have a comma too many.
func (r fileReader) shouldRetryAsYAML(whole yamljson.Document) bool {
	if savedAnswer().Match(whole.Opening()) {
		return false
	}
	return !hasExtension(r.file.path, ".json") || len(whole.Text) <= yamljson.LargeDocument &&
		!slices.ContainsFunc(whole.Parse(), func(tree yamljson.Tree) bool { return tree.Fault != nil })
}

// appendItems opens a page, a list of entities or of pages, or a lone value.
func (r fileReader) appendItems(items []item, value yamljson.Value) []item {
	before := len(items)
	page, list := asPage(value)
	switch {
	case page != nil:
		items = appendPage(items, page, list)
	case value.IsList():
		for entry := range value.Items() {
			if page, list := asPage(entry); page != nil {
				items = appendPage(items, page, list)
			} else if entry.Present() {
				items = append(items, item{Value: entry, listed: true})
			}
		}
	case value.Member("error", "message").Present() && value.Member("response", "statusCode").Present():
		finding := files.Lost("invalid-document", value.Origin(), errSavedError)
		r.file.add(outcome{needs: catalogFile, findings: []graph.Finding{finding}})
		return items
	default:
		return append(items, item{Value: value})
	}
	if len(items) == before {
		r.file.add(passedOver(value.Origin(), namedFile, "this list holds no entity"))
	}
	return items
}

func appendPage(items []item, page *page, list yamljson.Value) []item {
	for entry := range list.Items() {
		// by-refs answers null for an entity that does not exist.
		if entry.Present() {
			items = append(items, item{Value: entry, listed: true, page: page})
		}
	}
	return items
}

func (c *catalog) readItems(ctx context.Context, file *source, items []item) []outcome {
	reused, _ := c.scratches.Get().(*scratch)
	defer c.scratches.Put(reused)

	outcomes := make([]outcome, 0, len(items))
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		written := yamljson.Document{Text: item.Raw(), Line: item.Line()}
		d := document{catalog: c, scratch: reused, file: file, written: written}
		outcomes = append(outcomes, d.readItem(ctx, item))
	}
	return outcomes
}
