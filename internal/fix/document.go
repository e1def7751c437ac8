package fix

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// document is the lines of one YAML document, each with its ending.
type document struct {
	lines   []string
	newline string
}

// insertion is text to put at a byte of a line. Both count from zero.
type insertion struct {
	line, at int
	text     string
}

var errLayout = errors.New("its layout is one that ccg does not edit, such as an alias, a merge key or a placeholder")

// with returns the document with the addition. An edit counts only if the result
// reads as before, but for the new item.
func (d document) with(added Addition) (document, error) {
	var root yaml.Node
	var want map[string]any
	if yaml.Unmarshal([]byte(d.text()), &root) != nil || root.Decode(&want) != nil || len(want) == 0 {
		return d, errors.New("its definition is no YAML document of its own that reads without fault")
	}
	if name := valueOf(valueOf(root.Content[0], "metadata"), "name"); name == nil || name.Value != added.Name {
		return d, errors.New("its definition is no longer at that line")
	}
	spec, isMapping := want["spec"].(map[string]any)
	if !isMapping {
		return d, errors.New("it has no spec")
	}
	items, isList := spec[added.Field].([]any)
	if !isList && spec[added.Field] != nil {
		items = []any{spec[added.Field]}
	}
	if slices.Contains(items, any(added.Item)) {
		return d, errors.New("the file lists it already, so the graph has another definition of the caller")
	}
	specNode := valueOf(root.Content[0], "spec")
	if list := valueOf(specNode, added.Field); list != nil && list.Tag == "!!null" && list.Value != "" {
		return d, fmt.Errorf("its %s is %s, and ccg only inserts: remove that word", added.Field, list.Value)
	}
	spec[added.Field] = append(slices.Clone(items), added.Item)
	for _, edit := range d.edits(specNode, added) {
		var got map[string]any
		edited := d.edited(edit)
		if yaml.Unmarshal([]byte(edited.text()), &got) == nil && reflect.DeepEqual(got, want) {
			return edited, nil
		}
	}
	return d, errLayout
}

// edits returns the ways to add the item, the most natural first.
func (d document) edits(spec *yaml.Node, added Addition) [][]insertion {
	if spec == nil || spec.Kind != yaml.MappingNode || len(spec.Content) == 0 {
		return nil
	}
	key, list := entry(spec, added.Field)
	switch {
	case key == nil:
		return d.newField(spec, added)
	case list.Kind == yaml.SequenceNode && len(list.Content) == 0:
		return [][]insertion{{d.before(list, 1, added.withQuotes(quoteOf(key)))}}
	case list.Kind == yaml.SequenceNode:
		return d.afterItem(list, added)
	case list.Kind == yaml.ScalarNode && list.Value == "":
		return [][]insertion{{d.lineAfter(key.Line, d.indentOf(key)+"  - "+added.withQuotes(""))}}
	case list.Kind == yaml.ScalarNode:
		return [][]insertion{{d.behind(list, ", "+added.withQuotes(quoteOf(list))+"]"), d.before(list, 0, "[")}}
	default:
		return nil
	}
}

func (d document) afterItem(list *yaml.Node, added Addition) [][]insertion {
	last := list.Content[len(list.Content)-1]
	item := added.withQuotes(quoteOf(last))
	if list.Style&yaml.FlowStyle == 0 {
		return [][]insertion{{d.lineAfter(lastLine(last), d.startOf(last)+item)}}
	}
	beside := []insertion{d.behind(last, d.commaFor(last)+item)}
	if start := d.startOf(last); strings.TrimSpace(start) == "" {
		// A line of its own leaves a comment with the item that it is about.
		return [][]insertion{
			{d.lineAfter(last.Line, start+item+",")}, {d.lineAfter(last.Line, start+item), d.behind(last, ",")}, beside,
		}
	}
	return [][]insertion{beside}
}

func (d document) newField(spec *yaml.Node, added Addition) [][]insertion {
	first := spec.Content[0]
	if quote := quoteOf(first); spec.Style&yaml.FlowStyle != 0 {
		field := quote + added.Field + quote + ": [" + added.withQuotes(quote) + "]"
		return [][]insertion{{d.before(first, 0, field+d.commaFor(first))}}
	}
	indent := d.indentOf(first)
	field := indent + added.Field + ":" + d.newline + indent + indent + "- " + added.withQuotes("")
	// The last value may be text of several lines, whose end the parser does not give.
	return [][]insertion{{d.lineAfter(lastLine(spec), field)}, {d.lineAfter(first.Line-1, field)}}
}

// edited takes the insertions of one line from right to left.
func (d document) edited(edit []insertion) document {
	lines := slices.Clone(d.lines)
	for _, inserted := range edit {
		if inserted.line >= 0 && inserted.line < len(lines) && inserted.at <= len(lines[inserted.line]) {
			line := lines[inserted.line]
			lines[inserted.line] = line[:inserted.at] + inserted.text + line[inserted.at:]
		}
	}
	return document{slices.Collect(strings.Lines(strings.Join(lines, ""))), d.newline}
}

func (d document) text() string {
	return strings.Join(d.lines, "")
}

// startOf returns the node's line up to the node. The parser's columns count characters.
func (d document) startOf(node *yaml.Node) string {
	line := []rune(d.line(node.Line))
	return string(line[:min(node.Column-1, len(line))])
}

func (d document) line(number int) string {
	if number < 1 || number > len(d.lines) {
		return ""
	}
	return d.lines[number-1]
}

func (d document) indentOf(node *yaml.Node) string {
	return strings.Repeat(" ", node.Column-1)
}

// commaFor separates a node from a neighbour, with a new line if it has a line to itself.
func (d document) commaFor(node *yaml.Node) string {
	if start := d.startOf(node); strings.TrimSpace(start) == "" {
		return "," + d.newline + start
	}
	return ", "
}

func (d document) before(node *yaml.Node, skip int, text string) insertion {
	return insertion{node.Line - 1, len(d.startOf(node)) + skip, text}
}

func (d document) behind(scalar *yaml.Node, text string) insertion {
	return d.before(scalar, len(scalar.Value)+2*len(quoteOf(scalar)), text)
}

// lineAfter goes before the line's ending, which the last line may lack.
func (d document) lineAfter(number int, text string) insertion {
	return insertion{number - 1, len(strings.TrimRight(d.line(number), "\r\n")), d.newline + text}
}

func quoteOf(node *yaml.Node) string {
	return map[yaml.Style]string{yaml.DoubleQuotedStyle: `"`, yaml.SingleQuotedStyle: "'"}[node.Style]
}

func lastLine(node *yaml.Node) int {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return node.Line
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

func valueOf(mapping *yaml.Node, name string) *yaml.Node {
	_, value := entry(mapping, name)
	return value
}
