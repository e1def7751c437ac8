package yamljson

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/redact"
)

// Limits says which documents are refused.
type Limits struct {
	Nesting int
	// Expansion bounds the bytes that aliases add to a document. A node counts as its text and NodeSize.
	Expansion, NodeSize int
	// Lenient takes faulty JSON that is valid YAML, and ignores a merge of anything but mappings.
	Lenient bool
}

var usualLimits = Limits{Nesting: 200, Expansion: 1 << 20, NodeSize: 1}

// normalizer rewrites a tree so that it has no aliases and no merge keys. It
// refuses repeated keys, and trees that would cost too much to read.
type normalizer struct {
	limits    Limits
	expansion int
	// merges holds the line of each merge key.
	merges []int
}

func (n *normalizer) visit(node *yaml.Node, depth int, aliased bool) *Fault {
	if depth > n.limits.Nesting {
		const message = "this document is nested more than %d levels deep, or an alias contains itself"
		return &Fault{Line: node.Line, Message: fmt.Sprintf(message, n.limits.Nesting)}
	}
	if node.Kind == yaml.AliasNode {
		line := node.Line
		*node = *node.Alias
		node.Line, node.Alias = line, node
	}
	// A replaced alias keeps a pointer, to count again when it is met again.
	if aliased = aliased || node.Alias != nil; aliased {
		if n.expansion += n.limits.NodeSize + len(node.Value); n.expansion > n.limits.Expansion {
			const message = "the aliases in this document expand to more than the limit of %d MiB"
			return &Fault{Line: node.Line, Message: fmt.Sprintf(message, n.limits.Expansion>>20)}
		}
	}
	for _, child := range node.Content {
		if fault := n.visit(child, depth+1, aliased); fault != nil {
			return fault
		}
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	if slices.ContainsFunc(node.Content, isMergeKey) {
		if fault := n.merge(node); fault != nil {
			return fault
		}
	}
	if key := repeatedKey(node); key != nil {
		hint := "keep one"
		if depth == 0 {
			hint = `keep one, or put "---" between two documents`
		}
		return &Fault{
			Line: key.Line, Message: "the key on this line is repeated: " + hint,
			quoting: fmt.Sprintf("the key %s is repeated: %s", redact.Quote(key.Value), hint),
		}
	}
	return nil
}

func isMergeKey(node *yaml.Node) bool {
	return node.Tag == "!!merge"
}

// merge replaces a mapping's merge keys by the entries that it lacks.
func (n *normalizer) merge(mapping *yaml.Node) *Fault {
	var content, bases []*yaml.Node
	present := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		if !isMergeKey(key) {
			content, present[key.Value] = append(content, key, value), true
			continue
		}
		n.merges = append(n.merges, key.Line)
		if value.Kind == yaml.SequenceNode {
			bases = append(bases, value.Content...)
		} else {
			bases = append(bases, value)
		}
	}
	for _, base := range bases {
		if base.Kind != yaml.MappingNode {
			if n.limits.Lenient {
				continue
			}
			return &Fault{Line: base.Line, Message: `"<<" can merge only mappings`}
		}
		for pair := range slices.Chunk(base.Content, 2) {
			key, value := pair[0], pair[1]
			if !present[key.Value] {
				content, present[key.Value] = append(content, key, value), true
			}
		}
	}
	mapping.Content = content
	return nil
}

func repeatedKey(mapping *yaml.Node) *yaml.Node {
	present := make(map[string]bool, len(mapping.Content)/2)
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		if key.Kind == yaml.ScalarNode && present[key.Value] {
			return key
		}
		present[key.Value] = true
	}
	return nil
}
