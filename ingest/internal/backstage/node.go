package backstage

import (
	"iter"
	"strings"

	"gopkg.in/yaml.v3"
)

// entries yields the keys and values of a mapping, and nothing for any other
// node or for nil.
func entries(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if !isMapping(node) {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// child returns the value of a key, or nil.
func child(mapping *yaml.Node, name string) *yaml.Node {
	for key, value := range entries(mapping) {
		if key.Value == name {
			return value
		}
	}
	return nil
}

// scalar returns a single value as written, and "" for anything else.
func scalar(node *yaml.Node) string {
	if node == nil || node.Kind != yaml.ScalarNode || isNull(node) {
		return ""
	}
	return node.Value
}

func isMapping(node *yaml.Node) bool {
	return node != nil && node.Kind == yaml.MappingNode
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

// isEmpty is true of a missing value, null, "", [] and {}.
func isEmpty(node *yaml.Node) bool {
	return node == nil || scalar(node) == "" && len(node.Content) == 0
}

// isString follows YAML 1.2, as Backstage does. Unlike yaml.v3, that takes
// 1_000 and 2024-01-02 for strings.
func isString(node *yaml.Node) bool {
	switch node.Tag {
	case "!!int", "!!float":
		return strings.Contains(node.Value, "_")
	case "!!bool":
		return false
	default:
		return true
	}
}
