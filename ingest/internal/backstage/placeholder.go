package backstage

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// maxIncluded bounds what the placeholders of one document bring in.
const maxIncluded = 16 << 20

var (
	errRemote          = errors.New("it is remote, and nothing is fetched over the network")
	errIncludesTooMuch = fmt.Errorf(
		"the placeholders of this entity bring in more than the limit of %d MiB", maxIncluded>>20)
)

// placeholder is a mapping that stands for the content of a file.
type placeholder struct {
	form, target string
	line         int
}

// asPlaceholder ignores placeholders in an entity from the API: a server must not name local files.
func (d *document) asPlaceholder(node yamljson.Value) (placeholder, bool) {
	if d.served != nil || !node.IsMapping() || node.Len() != 1 {
		return placeholder{}, false
	}
	switch form := node.Node.Content[0].Value; form {
	case "$text", "$json", "$yaml", "$openapi", "$asyncapi":
		return placeholder{form, yamljson.Of(node.Node.Content[1]).Scalar(), node.Line()}, true
	default:
		return placeholder{}, false
	}
}

// resolve returns the node, or what it stands for if it is a placeholder.
// When that cannot be read, it reports so with the effect and returns an absent value.
func (d *document) resolve(node yamljson.Value, effect graph.Effect) yamljson.Value {
	p, ok := d.asPlaceholder(node)
	if !ok {
		return node
	}
	content, err := d.include(p)
	if err != nil {
		d.reportPlaceholder(p, effect, err)
	}
	return content
}

// checkPlaceholder is for a value that is not kept, so it reads no file.
func (d *document) checkPlaceholder(node yamljson.Value) {
	if p, ok := d.asPlaceholder(node); ok {
		if _, err := d.findFile(p.target); err != nil {
			d.reportPlaceholder(p, graph.Noted, err)
		}
	}
}

func (d *document) reportPlaceholder(p placeholder, effect graph.Effect, err error) {
	rule := "unresolved-placeholder"
	switch {
	case errors.Is(err, errRemote):
		rule = "remote-placeholder"
	case effect == graph.Ignored:
		// The file would have given relations or messages, and nothing tells which.
		effect = graph.Lost
	}
	d.report(p.line, rule, effect, "%s %s is not read: %v", p.form, redact.Quote(p.target), err)
}

func (d *document) includeText(p placeholder) (text []byte, file files.File, err error) {
	if file, err = d.findFile(p.target); err != nil {
		return nil, file, err
	}
	if d.included <= maxIncluded {
		if text, err = d.roots.ReadAll(file.Path, maxIncluded); err != nil {
			return nil, file, err
		}
	}
	if d.included += len(text); d.included > maxIncluded {
		return nil, file, errIncludesTooMuch
	}
	return d.validText(text, file), file, nil
}

// validText is files.ValidText for a file that the document refers to.
func (d *document) validText(text []byte, file files.File) []byte {
	text, findings := files.ValidText(text, graph.Origin{File: d.roots.Name(file.Path), Line: 1})
	d.findings = append(d.findings, findings...)
	return text
}

func (d *document) include(p placeholder) (yamljson.Value, error) {
	text, file, err := d.includeText(p)
	if err != nil {
		return yamljson.Value{}, err
	}
	if p.form != "$json" && p.form != "$yaml" {
		return yamljson.Of(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(text), Line: p.line}), nil
	}

	name := d.roots.Name(file.Path)
	trees := yamljson.Document{Text: text, Line: 1}.Parse()
	if len(trees) != 1 {
		return yamljson.Value{}, fmt.Errorf("%s:1: it must hold one document, and has %d", name, len(trees))
	}
	if fault := trees[0].Fault; fault != nil {
		return yamljson.Value{}, fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Quoting())
	}
	setLine(trees[0].Root, p.line)
	return yamljson.Of(trees[0].Root), nil
}

// setLine gives included nodes the placeholder's line, as findings and
// references name the entity's file.
func setLine(node *yaml.Node, line int) {
	node.Line = line
	for _, child := range node.Content {
		setLine(child, line)
	}
}

// findFile returns the file that the document refers to.
func (d *document) findFile(target string) (files.File, error) {
	switch {
	case target == "":
		return files.File{}, errors.New("it needs a path")
	case strings.Contains(target, "://"):
		return files.File{}, errRemote
	default:
		return d.roots.FindFile(d.pathTo(target))
	}
}

func (d *document) pathTo(target string) string {
	if target = filepath.FromSlash(target); filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(d.file.path), target)
}
