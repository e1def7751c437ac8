package schema

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Field is one path into a payload, such as "customer.id" or "items[].sku".
type Field struct {
	Path string
	// Types holds sorted JSON type names, for Avro too. It is empty when the schema allows any type.
	Types []string
	// Required is true when every object that can hold the field does.
	Required bool
}

// TooManyPaths is the gap of a schema whose fields pass MaxPaths.
var TooManyPaths = fmt.Sprintf("the schema is too large to list every field; the limit is %d paths", MaxPaths)

// Fields flattens a schema into its fields, sorted by path, with combinators and unions merged.
// A recursive type is listed down to the field at which it recurs. Gaps are sorted
// sentences on what was left out: references to other documents, bad values, and limits.
func Fields(format Format, text []byte) (fields []Field, gaps []string, err error) {
	d, err := readDocument(format, text)
	if err != nil {
		return nil, nil, err
	}
	f := flattener{newOutline(&budget{left: maxSteps}), map[string]Field{}, slices.Concat(d.gaps, d.flaws, d.badValues)}
	// Breadth first, so that a limit cuts the deepest paths.
	for queue := []*level{{node: d.root}}; len(queue) > 0 && !f.isSpent(); queue = queue[1:] {
		queue = append(queue, f.expand(queue[0])...)
	}
	if f.isSpent() {
		f.gaps = append(f.gaps, TooManyPaths)
	}
	for _, path := range sortedKeys(f.found) {
		fields = append(fields, f.found[path])
	}
	return fields, sets.Sorted(f.gaps), nil
}

type flattener struct {
	*outline
	found map[string]Field
	gaps  []string
}

// level is a value somewhere in a payload.
type level struct {
	node   *node
	path   string
	depth  int
	parent *level
	// holders are the subschemas that declare its fields and items.
	holders []*node
}

func joinPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func (f *flattener) recurs(at *level) bool {
	at.holders = sets.Filter(f.members(at.node), (*node).declaresParts)
	above := map[*node]bool{}
	for parent := at.parent; parent != nil && f.spend(len(parent.holders)); parent = parent.parent {
		for _, holder := range parent.holders {
			above[holder] = true
		}
	}
	return sets.All(at.holders, func(n *node) bool { return above[n] })
}

func (f *flattener) expand(at *level) (below []*level) {
	if f.recurs(at) {
		return nil
	}
	if at.depth == maxPathDepth || len(at.path) > maxPathBytes {
		const gap = "fields more than %d levels or %d bytes deep are not listed"
		f.gaps = append(f.gaps, fmt.Sprintf(gap, maxPathDepth, maxPathBytes))
		return nil
	}
	required := f.requiredNames(at.node)
	for _, name := range f.fieldNames(at.node) {
		child, path := f.field(at.node, name), joinPath(at.path, name)
		if len(f.found) == MaxPaths {
			f.left = -1
		}
		if f.isSpent() {
			return nil
		}
		f.found[path] = Field{path, sets.Sorted(append(f.typeNames(child), f.found[path].Types...)), required[name]}
		below = append(below, &level{node: child, path: path, depth: at.depth + 1, parent: at})
	}
	if item := f.item(at.node); item != nil {
		below = append(below, &level{node: item, path: at.path + "[]", depth: at.depth + 1, parent: at})
	}
	return below
}

// typeNames takes a schema with properties and no type for an object, as its author does.
func (f *flattener) typeNames(n *node) []string {
	types := f.typesOf(n)
	if types != anyType {
		return types.names()
	}
	types = 0
	if len(f.fieldNames(n)) > 0 {
		types |= objectType
	}
	if f.item(n) != nil {
		types |= arrayType
	}
	return types.names()
}
