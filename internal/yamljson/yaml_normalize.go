package yamljson

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/redact"
)

const (
	maxNesting = 200
	// maxExpansion bounds the nodes and bytes that aliases add to a document.
	maxExpansion = 1 << 20
)

// normalizer rewrites a tree so that it has no aliases and no merge keys. It
// refuses repeated keys, and trees that would cost too much to read.
type normalizer struct {
	expansion int
	// merges holds the line of each merge key.
	merges []int
}

func (n *normalizer) visit(node *yaml.Node, depth int, aliased bool) *Fault {
	if depth > maxNesting {
		return &Fault{Line: node.Line, Message: fmt.Sprintf("this document is nested more than %d levels deep, or an alias contains itself", maxNesting)}
	}
	if node.Kind == yaml.AliasNode {
		line := node.Line
		*node = *node.Alias
		node.Line, node.Alias = line, node
	}
	// A replaced alias keeps a pointer, to count again when it is met again.
	if aliased = aliased || node.Alias != nil; aliased {
		if n.expansion += 1 + len(node.Value); n.expansion > maxExpansion {
			return &Fault{Line: node.Line, Message: fmt.Sprintf("the aliases in this document expand to more than the limit of %d MiB", maxExpansion>>20)}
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
	present := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		if key.Kind == yaml.ScalarNode && present[key.Value] {
			return key
		}
		present[key.Value] = true
	}
	return nil
}
