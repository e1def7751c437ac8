package backstage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/asyncapi"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// document is the state of reading one YAML document, or one item of JSON.
type document struct {
	*catalog
	*scratch
	outcome
	file    *source
	written yamljson.Document
	// included counts the bytes that placeholders have brought in.
	included int
}

// fault is why an entity cannot be read.
type fault struct {
	line    int
	message string
}

func (d *document) read(ctx context.Context, tree yamljson.Tree) outcome {
	if tree.Fault != nil {
		return d.refuse(tree.Fault.Line, tree.Fault.Quoting())
	}
	root := yamljson.Of(tree.Root)
	if root.IsEmpty() {
		return outcome{}
	}
	if fault := d.checkSupplied(root); fault != nil {
		return d.refuse(fault.line, fault.message)
	}
	if other, isOther := d.classify(root); isOther {
		return other
	}
	for _, line := range tree.Merges {
		d.note(line, "merge-key",
			`"<<" was merged, but Backstage does that only under "%%YAML 1.1": write the fields out`)
	}
	d.readEntityOrReport(ctx, root)
	d.hintAtOddSpace()
	slices.SortStableFunc(d.findings, func(a, b graph.Finding) int { return cmp.Compare(a.Line, b.Line) })
	return d.outcome
}

func (d *document) readEntityOrReport(ctx context.Context, root yamljson.Value) {
	if fault := d.readEntity(ctx, root); fault != nil {
		d.report(fault.line, "invalid-document", graph.Lost, "%s", fault.message)
		return
	}
	// An AsyncAPI definition that is given but does not parse counts as a lost document.
	written := root.Get("spec").Get("definition")
	if !d.definition.Entity.IsAsyncAPI() || d.specified != nil || d.definitionFile == "" && written.IsEmpty() {
		return
	}
	for i, finding := range d.findings {
		if finding.Rule == asyncapi.InvalidDefinition {
			d.findings[i].Effect = graph.Lost
		}
	}
}

func (d *document) origin(line int) graph.Origin {
	if d.file.remote {
		line = 0
	}
	return graph.Origin{File: d.file.name, Line: line}
}

func (d *document) report(line int, rule string, effect graph.Effect, format string, values ...any) {
	d.findings = append(d.findings, graph.Finding{
		Rule: rule, Effect: effect, Origin: d.origin(line),
		Message: fmt.Sprintf(format, values...), Subject: words.Subject(format, values...),
	})
}

// note reports something that cost no entity and no relation.
func (d *document) note(line int, rule, format string, values ...any) {
	d.report(line, rule, graph.Noted, format, values...)
}

// ignore reports a relation that was written but made no edge.
func (d *document) ignore(line int, rule, format string, values ...any) {
	d.report(line, rule, graph.Ignored, format, values...)
}

// noteRejection reports something that was read although Backstage rejects it.
func (d *document) noteRejection(node yamljson.Value, format string, values ...any) {
	if d.served == nil {
		d.note(node.Line(), "backstage-rejects", "Backstage rejects this entity: "+format, values...)
	}
}

// leaveOut reports a value that is no relation and could not be read.
func (d *document) leaveOut(node yamljson.Value, format string, values ...any) {
	d.note(node.Line(), "invalid-field", format, values...)
}

// present resolves a placeholder, and returns an absent value for a null one.
// A placeholder that cannot be resolved is reported with the effect.
func (d *document) present(node yamljson.Value, field string, effect graph.Effect) yamljson.Value {
	if node = d.resolve(node, effect); node.Exists() && node.IsNull() {
		d.noteRejection(node, "%s is empty: give it a value or remove it", field)
		return yamljson.Value{}
	}
	return node
}

// string returns a single value as written, or "".
func (d *document) string(node yamljson.Value, field string) string {
	if node = d.present(node, field, graph.Noted); !node.Exists() {
		return ""
	}
	if !node.IsScalar() {
		d.leaveOut(node, "%s must be a single value, so it is left out", field)
		return ""
	}
	if !isString(node) {
		d.noteRejection(node, "%s must be a string: put the value in quotes", field)
	}
	return node.Written()
}

// isString follows YAML 1.2, as Backstage does. Unlike yaml.v3, that takes
// 1_000 and 2024-01-02 for strings.
func isString(node yamljson.Value) bool {
	switch node.Node.Tag {
	case "!!int", "!!float":
		return strings.Contains(node.Written(), "_")
	case "!!bool":
		return false
	default:
		return true
	}
}

// freeText returns free text, without credentials.
func (d *document) freeText(node yamljson.Value, field string) graph.Text {
	return graph.Text(redact.Text(d.string(node, field)))
}

// term returns a short value that entities are looked up by.
func (d *document) term(node yamljson.Value, field string) string {
	return d.bounded(node, field, redact.Text(d.string(node, field)))
}

func (d *document) bounded(node yamljson.Value, field, value string) string {
	if len(value) > graph.MaxRefLength {
		d.leaveOut(node, "%s is left out: %v", field, refs.ErrTooLong)
		return ""
	}
	return d.intern(value)
}

// list returns the items of a list, or a lone value as the only item.
func (d *document) list(node yamljson.Value, field string, effect graph.Effect) []yamljson.Value {
	if node = d.present(node, field, effect); !node.Exists() {
		return nil
	}
	if node.IsList() {
		return slices.Collect(node.Items())
	}
	d.noteRejection(node, "%s must be a list: put the value in [brackets]", field)
	return []yamljson.Value{node}
}
