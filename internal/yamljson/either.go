package yamljson

import (
	"bytes"
	"fmt"

	"gopkg.in/yaml.v3"
)

// Parse reads one document of JSON or YAML that begins on the given line.
func Parse(text []byte, line int) (*yaml.Node, *Fault) {
	return ParseWithin(text, line, usualLimits)
}

// ParseWithin is Parse with other limits.
func ParseWithin(text []byte, line int, limits Limits) (*yaml.Node, *Fault) {
	if len(text) > MaxDocumentSize {
		return nil, TooLarge(line)
	}
	var asJSON *Fault
	if opening := bytes.TrimSpace(text); len(opening) > 0 && (opening[0] == '{' || opening[0] == '[') {
		values, findings := ReadJSONFrom("", text, line)
		if len(findings) > 0 {
			asJSON = &Fault{Line: findings[0].Line, Message: findings[0].Message}
		} else if len(values) == 1 {
			tree := newTree(nodeOf(values[0]), limits)
			return tree.Root, tree.Fault
		}
	}
	trees := Document{Text: text, Line: line}.parseWithin(limits)
	for len(trees) > 1 && trees[len(trees)-1].Fault == nil && Of(trees[len(trees)-1].Root).IsEmpty() {
		trees = trees[:len(trees)-1]
	}
	switch {
	// YAML would take a comment in JSON for part of a key.
	case asJSON != nil && (len(trees) != 1 || trees[0].Fault != nil || !limits.Lenient && opensWithQuotedKey(text)):
		return nil, asJSON
	case len(trees) != 1:
		return nil, &Fault{Line: line, Message: fmt.Sprintf("it must hold one document, and has %d", len(trees))}
	default:
		return trees[0].Root, trees[0].Fault
	}
}

func opensWithQuotedKey(text []byte) bool {
	text = bytes.TrimLeft(text, "{[ \t\r\n")
	return len(text) > 0 && (text[0] == '"' || text[0] == '/')
}
