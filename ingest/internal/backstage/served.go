package backstage

import (
	"cmp"
	"context"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// served is what is known of an entity that came from the catalog API, live or
// saved. Backstage has accepted it, by validators that its operator may have
// changed, and has followed its Locations and filled in its placeholders.
type served struct {
	// identity tells the items of pages apart, even those that define nothing.
	identity string
	page     *page
	// stated counts the first references of the definition, which come from the entity's own spec.
	stated int
	// otherTypes holds the types of relation that the graph does not have.
	otherTypes []string
}

// readItem reads JSON as a served entity, or else as a descriptor.
func (d *document) readItem(ctx context.Context, item item) outcome {
	root, tree := yamljson.FromJSON(item.Value)
	certain := item.page != nil && item.page.counted || looksServed(root)
	if !certain && !item.listed {
		return d.read(ctx, tree)
	}

	d.served = &served{identity: identityOf(root, item), page: item.page}
	switch {
	case tree.Fault != nil:
		d.refuse(tree.Fault.Line, tree.Fault.Quoting())
	case !item.IsMapping():
		d.refuse(root.Line(), "this item is not an object, as an entity is")
	case certain:
		d.readServed(ctx, root)
	default:
		if other, isOther := d.classify(root); isOther {
			return other
		}
		d.readServed(ctx, root)
	}
	if certain {
		d.needs = anyFile
	}
	return d.outcome
}

func looksServed(root yamljson.Value) bool {
	metadata := root.Get("metadata")
	return metadata.Exists() && root.Get("kind").Exists() &&
		(root.Get("relations").IsList() || metadata.Get("etag").Exists() && metadata.Get("uid").Exists())
}

// identityOf returns the reference, or the whole of an item that has none.
func identityOf(root yamljson.Value, item item) string {
	metadata := root.Get("metadata")
	kind, name := root.ScalarAt("kind"), metadata.ScalarAt("name")
	if kind == "" || name == "" {
		return string(item.Raw())
	}
	return string(graph.NewRef(kind, metadata.ScalarAt("namespace"), name))
}

func (d *document) readServed(ctx context.Context, root yamljson.Value) {
	if !isBackstageInternal(root.ScalarAt("kind")) {
		d.readEntityOrReport(ctx, root)
	}
	d.checkStatus(root)
	// A server has no lines, and a saved page is often one line.
	metadata := root.Get("metadata")
	if len(d.findings) == 0 || metadata.ScalarAt("name") == "" {
		return
	}
	namespace := cmp.Or(metadata.ScalarAt("namespace"), "default")
	entity := redact.Quote(strings.ToLower(root.ScalarAt("kind") + ":" + namespace + "/" + metadata.ScalarAt("name")))
	for i, finding := range d.findings {
		if finding.Subject != "" {
			d.findings[i].Subject = entity + " " + finding.Subject
		}
		d.findings[i].Message = "in " + entity + ", " + finding.Message
	}
}

// isBackstageInternal is true of the kinds that run Backstage and describe no company.
func isBackstageInternal(kind string) bool {
	return strings.EqualFold(kind, kindLocation) || strings.EqualFold(kind, "Template")
}

// checkStatus reports the first error that Backstage met in processing.
func (d *document) checkStatus(root yamljson.Value) {
	items := root.Get("status").Get("items")
	if !items.IsList() {
		return
	}
	for item := range items.Items() {
		if item.ScalarAt("level") != "error" {
			continue
		}
		// A message is a chain of errors, and the last says what is wrong.
		causes := strings.Split(item.ScalarAt("message"), "; caused by ")
		d.note(item.Line(), "backstage-error",
			"Backstage met an error, so what it serves may be out of date or missing: %s",
			redact.Quote(causes[len(causes)-1]))
		return
	}
}
