package yamljson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"gopkg.in/yaml.v3"
)

// LargeDocument is the size above which parsing costs enough to avoid it.
const LargeDocument = 256 << 10

// Document is the text of one document.
type Document struct {
	Text []byte
	// Line is the line of the file on which Text begins.
	Line int

	oversize bool
	// parsed is nil unless the document was parsed with its batch.
	parsed *yaml.Node
}

// Tree is a parsed document. It has a Root or a Fault.
type Tree struct {
	// Root has no aliases and no merge keys, and its lines are the file's.
	Root *yaml.Node
	// Merges holds the lines on which a merge key was, in order.
	Merges []int
	Fault  *Fault
}

// Fault is why a document cannot be read.
type Fault struct {
	Line int
	// Message holds no text of the document.
	Message string
	quoting string
}

// TooLarge returns the fault of a document beyond MaxDocumentSize.
func TooLarge(line int) *Fault {
	const message = "this document is larger than the limit of %d MiB"
	return &Fault{Line: line, Message: fmt.Sprintf(message, MaxDocumentSize>>20)}
}

// Quoting is Message for files that are no secret: it may quote a key.
func (f *Fault) Quoting() string {
	return cmp.Or(f.quoting, f.Message)
}

// Documents yields the documents of the batch. Each may be parsed once.
func (b Batch) Documents(yield func(Document) bool) {
	parsed := b.parseTogether()
	for i, span := range b.spans {
		document := Document{Text: b.text[span.start:span.end], Line: span.line, oversize: span.oversize}
		// yaml.v3 lets an alias reach into an earlier document of its stream.
		if parsed != nil && !hasAlias(parsed[i]) {
			document.parsed = parsed[i]
			offset := span.line - 1
			if i > 0 {
				offset = span.line - parsed[i].Line
			}
			shiftLines(document.parsed, offset)
		}
		if !yield(document) {
			return
		}
	}
}

// parseTogether returns a node for each span, or nil if they need a parser
// each. Starting a parser costs much of what a small document does.
func (b Batch) parseTogether() []*yaml.Node {
	isOversize := func(s span) bool { return s.oversize }
	if len(b.spans) == 1 || len(b.text) > LargeDocument || slices.ContainsFunc(b.spans, isOversize) {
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

func shiftLines(node *yaml.Node, offset int) {
	node.Line += offset
	for _, child := range node.Content {
		shiftLines(child, offset)
	}
}

// Parse returns one tree as a rule. There is none for comments alone, and there
// are several where Split did not cut, as when lines end in no line feed.
func (d Document) Parse() []Tree {
	return d.parseWithin(usualLimits)
}

func (d Document) parseWithin(limits Limits) []Tree {
	if d.parsed != nil {
		return []Tree{newTree(d.parsed.Content[0], limits)}
	}
	if d.oversize {
		return []Tree{{Fault: TooLarge(d.FirstLine())}}
	}
	parsed, err := parse(d.Text)
	if err != nil {
		line, message := explain(d.Text, err)
		return []Tree{{Fault: &Fault{Line: d.Line + line - 1, Message: message}}}
	}
	trees := make([]Tree, len(parsed))
	for i, node := range parsed {
		if d.Line != 1 {
			shiftLines(node, d.Line-1)
		}
		trees[i] = newTree(node.Content[0], limits)
	}
	return trees
}

// newTree rewrites a node into a Root, unless it passes a limit or repeats a key.
func newTree(root *yaml.Node, limits Limits) Tree {
	normal := normalizer{limits: limits}
	if fault := normal.visit(root, 0, false); fault != nil {
		return Tree{Fault: fault}
	}
	slices.Sort(normal.merges)
	return Tree{Root: root, Merges: slices.Compact(normal.merges)}
}

// FirstLine returns the document's first line after any "---".
func (d Document) FirstLine() int {
	if hasMarker(d.Text, "---") {
		return d.Line + 1
	}
	return d.Line
}

// Opening returns as much of the text as is worth searching.
func (d Document) Opening() []byte {
	return d.Text[:min(len(d.Text), LargeDocument)]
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
