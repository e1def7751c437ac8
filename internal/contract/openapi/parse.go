package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const maxNesting = 256

// parse allows a large definition more aliases than a catalog's document has.
func parse(file, text string) (*node, error) {
	decoded := textfile.Decode([]byte(text))
	limits := yamljson.Limits{Nesting: maxNesting, Expansion: 4<<20 + 2*len(decoded), NodeSize: 8, Lenient: true}
	root, fault := yamljson.ParseWithin(decoded, 1, limits)
	if fault != nil {
		return nil, fmt.Errorf("%s:%d: %s", file, fault.Line, fault.Quoting())
	}
	return fromYAML(file, root)
}

// fromYAML makes a node of its own for each use of an alias, as places are told apart by their nodes.
func fromYAML(file string, y *yaml.Node) (n *node, err error) {
	n = &node{file: file, line: y.Line}
	switch y.Kind {
	case yaml.SequenceNode:
		n.kind, n.items = listKind, make([]*node, len(y.Content))
		for i, item := range y.Content {
			if n.items[i], err = fromYAML(file, item); err != nil {
				return nil, err
			}
		}
	case yaml.MappingNode:
		n.kind, n.keys, n.items = objectKind, make([]string, 0, len(y.Content)/2), make([]*node, 0, len(y.Content)/2)
		for pair := range slices.Chunk(y.Content, 2) {
			key := pair[0]
			if key.Kind != yaml.ScalarNode {
				return nil, fmt.Errorf("%s:%d: a key is not text", file, key.Line)
			}
			value, err := fromYAML(file, pair[1])
			if err != nil {
				return nil, err
			}
			value.line = key.Line
			n.add(key.Value, value)
		}
	default:
		n.kind, n.text = scalar(y)
	}
	return n, nil
}

func scalar(y *yaml.Node) (kind, string) {
	switch y.ShortTag() {
	case "!!null":
		return nullKind, ""
	case "!!bool":
		return flagKind, y.Value
	case "!!int", "!!float":
		// JSON may have a number that no float holds.
		_, err := json.Number(y.Value).Float64()
		if !errors.Is(err, strconv.ErrSyntax) && json.Valid([]byte(y.Value)) {
			return numberKind, y.Value
		}
		var number float64
		if y.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return numberKind, strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return textKind, y.Value
}
