package contracts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)

// writer writes compact JSON, with keys in the order of the input.
type writer struct {
	bytes.Buffer
	redacted bool
}

// cleaner returns a string without credentials. The key is the nearest one above it.
type cleaner func(key, text string) string

func byKeyAndShape(key, text string) string {
	if redact.Pair(key, text) {
		return redact.Mark
	}
	return redact.Text(text)
}

func byShape(_, text string) string {
	return redact.Shapes(text)
}

// separate writes a comma, except at the start, after an opening bracket and after a key.
func (w *writer) separate() {
	if n := w.Len(); n > 0 && !strings.ContainsRune("{[:", rune(w.Bytes()[n-1])) {
		w.WriteByte(',')
	}
}

// object writes the members that fill writes, in braces.
func (w *writer) object(fill func()) {
	w.separate()
	w.WriteByte('{')
	fill()
	w.WriteByte('}')
}

func (w *writer) list(node yamljson.Value, write func(item yamljson.Value)) {
	w.separate()
	w.WriteByte('[')
	for item := range node.Items() {
		write(item)
	}
	w.WriteByte(']')
}

// mapping writes each key of a mapping, and has write add its value.
func (w *writer) mapping(node yamljson.Value, write func(key string, value yamljson.Value)) {
	w.object(func() {
		for key, value := range node.Members() {
			w.key(key)
			write(key, value)
		}
	})
}

func (w *writer) string(text string) {
	w.separate()
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	w.Truncate(w.Len() - len("\n"))
}

func (w *writer) cleaned(key, text string, clean cleaner) {
	safe := clean(key, text)
	w.redacted = w.redacted || safe != text
	w.string(safe)
}

func (w *writer) key(name string) {
	w.cleaned("", name, byShape)
	w.WriteByte(':')
}

// data writes a value in which no key has a meaning.
func (w *writer) data(node yamljson.Value, key string, clean cleaner) {
	switch node.Shape() {
	case yamljson.Mapping:
		w.mapping(node, func(name string, value yamljson.Value) { w.data(value, name, clean) })
	case yamljson.List:
		w.list(node, func(item yamljson.Value) { w.data(item, key, clean) })
	default:
		if literal := literalOf(node.Node); literal != "" {
			w.separate()
			w.WriteString(literal)
		} else {
			w.cleaned(key, node.Written(), clean)
		}
	}
}

// literalOf returns null, a boolean or a number as JSON, and "" for a string.
func literalOf(node *yaml.Node) string {
	switch node.Tag {
	case "!!null":
		return "null"
	case "!!bool", "!!int", "!!float":
		if json.Valid([]byte(node.Value)) {
			return node.Value
		}
		// YAML has more spellings, such as True and 0x1F. In YAML 1.2, 1_000 is a string.
		var value any
		if !strings.Contains(node.Value, "_") && node.Decode(&value) == nil {
			text, _ := json.Marshal(value) // Infinity stays a string.
			return string(text)
		}
	}
	return ""
}

// Example returns an example whose payload is a value in a document.
func Example(name, summary string, payload yamljson.Value) (graph.Example, error) {
	var w writer
	w.data(payload, "", byKeyAndShape)
	return newExample(name, summary, w.String())
}

// ExampleFile returns the example in a file. YAML becomes JSON, and anything
// else stays as it is, apart from credentials.
func (r *Reader) ExampleFile(name, summary, path string) (graph.Example, error) {
	opened, err := r.open(path)
	if err != nil {
		return graph.Example{}, err
	}
	isYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
	if isJSON := json.Valid(opened.text); opened.fault == nil && (isJSON || isYAML) {
		var w writer
		if w.data(opened.Top(), "", byKeyAndShape); isJSON && !w.redacted {
			return newExample(name, summary, string(opened.text))
		}
		return newExample(name, summary, w.String())
	}
	return newExample(name, summary, redact.Text(string(opened.text)))
}

func newExample(name, summary, payload string) (graph.Example, error) {
	if len(payload) > MaxSize {
		return graph.Example{}, errTooLarge
	}
	summary = redact.Text(summary)
	return graph.Example{Name: redact.Name(name), Summary: graph.Text(summary), Payload: graph.Text(payload)}, nil
}
