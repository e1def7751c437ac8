package yamljson

import (
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// FromJSON returns JSON as nodes, within the limits of a YAML document. The root
// is there even if the tree has a fault, unless the value is too large.
func FromJSON(value Value) (Value, Tree) {
	if len(value.Raw()) > MaxDocumentSize {
		return Value{}, Tree{Fault: TooLarge(value.Line())}
	}
	root := nodeOf(value)
	return Of(root), newTree(root, usualLimits)
}

// nodeOf stands in for the YAML parser, which refuses some JSON, such as
// escaped emoji.
func nodeOf(value Value) *yaml.Node {
	at := &cursor{text: value.In.json[:value.raw.end], offset: int(value.raw.start), line: value.Line(), in: value.In}
	open := []*yaml.Node{{}}
	for at.more() {
		first := at.text[at.offset]
		if first == '}' || first == ']' {
			open, at.offset = open[:len(open)-1], at.offset+1
			continue
		}
		node, parent := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Line: at.line}, open[len(open)-1]
		parent.Content = append(parent.Content, node)
		switch first {
		case '{':
			node.Kind, node.Tag = yaml.MappingNode, "!!map"
		case '[':
			node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		case '"':
			node.Tag = "!!str"
		case 't', 'f':
			node.Tag = "!!bool"
		case 'n':
			node.Tag = "!!null"
		}
		if node.Kind != yaml.ScalarNode {
			open, at.offset = append(open, node), at.offset+1
		} else if node.Value = at.next().Scalar(); !utf8.ValidString(node.Value) {
			node.Value = string([]rune(node.Value)) // This replaces each invalid byte, as encoding/json does.
		}
	}
	return open[0].Content[0]
}
