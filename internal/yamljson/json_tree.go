package yamljson

import (
	"bytes"
	"encoding/json"
	"strconv"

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
	decoder := json.NewDecoder(bytes.NewReader(value.Raw()))
	decoder.UseNumber()
	open := []*yaml.Node{{}}
	for line, counted := value.Line(), 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return open[0].Content[0] // The value is valid, so this is its end.
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			continue
		}
		end := int(decoder.InputOffset())
		line, counted = line+bytes.Count(value.Raw()[counted:end], []byte("\n")), end

		node, parent := nodeOfToken(token), open[len(open)-1]
		node.Line, parent.Content = line, append(parent.Content, node)
		if node.Kind != yaml.ScalarNode {
			open = append(open, node)
		}
	}
}

func nodeOfToken(token json.Token) *yaml.Node {
	switch token := token.(type) {
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token}
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Value: token.String()}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(token)}
	case json.Delim:
		if token == '[' {
			return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq"}
		}
		return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
}
