package schema

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
)

// typeSet holds the kinds of JSON value. Numbers are split so that "not an integer" is a set too.
type typeSet uint8

const (
	stringType typeSet = 1 << iota
	integerType
	fractionType
	booleanType
	objectType
	arrayType
	nullType
	numberType = integerType | fractionType
	anyType    = nullType<<1 - 1
)

var typesByName = map[string]typeSet{
	"array": arrayType, "boolean": booleanType, "integer": integerType, "null": nullType,
	"number": numberType, "object": objectType, "string": stringType,
}

// names has "number" only with fractions, and then leaves out "integer".
func (t typeSet) names() (names []string) {
	unfit := "number"
	if t&fractionType != 0 {
		unfit = "integer"
	}
	for _, name := range sortedKeys(typesByName) {
		if t&typesByName[name] != 0 && name != unfit {
			names = append(names, name)
		}
	}
	return names
}

func typeOf(value any) typeSet {
	switch value := value.(type) {
	case string:
		return stringType
	case json.Number:
		if rational(value).IsInt() {
			return integerType
		}
		return fractionType
	case bool:
		return booleanType
	case map[string]any:
		return objectType
	case []any:
		return arrayType
	}
	return nullType
}

// node is a JSON Schema with the differences between drafts removed. The zero node allows everything.
type node struct {
	refused  typeSet
	enum     *valueSet
	constant *valueSet

	lower, upper []bound
	multipleOf   *big.Rat

	length  span
	pattern *regexp.Regexp
	labels  []label

	size       span
	required   []string
	properties map[string]*node
	patterned  []patterned
	additional *node
	names      *node

	count    span
	prefix   []*node
	items    *node
	isUnique bool
	contains *node

	// all also holds the target of $ref.
	all, anyOf, oneOf []*node
	not               *node
	// conditions are if/then/else and dependencies, spelled with anyOf and not.
	conditions []*node

	denial
	source
}

// denial holds the negations of keywords, which JSON Schema cannot write. Only the solver sets them.
type denial struct {
	excluded     []*valueSet
	notMultiple  *big.Rat
	notPattern   *regexp.Regexp
	notLabel     *label
	hasDuplicate bool
	// containsFrom is the first index at which an item counts for contains.
	containsFrom int
	someProperty *property
}

// source is what a node keeps of its text.
type source struct {
	// signature and children say the whole of what is asserted: the keywords without, and the subschemas in order.
	signature string
	children  []*node
	// notes holds the annotations, each in canonical form.
	notes map[string]string
	// unread says which keywords are not understood. They may change the meaning of their neighbours.
	unread []string
	// foreign holds the keywords that no proof covers, each with its value.
	foreign []string
	// unevaluated is unevaluatedProperties. What it covers depends on the value when isConditional.
	unevaluated   *node
	isConditional bool
	// isAlias is true of a $ref that has nothing but annotations beside it.
	isAlias bool
}

type property struct{ name, value *node }

type patterned struct {
	pattern *regexp.Regexp
	value   *node
}

type bound struct {
	limit       *big.Rat
	isExclusive bool
}

// span is a range of counts, with no upper end unless isCapped.
type span struct {
	least, most int
	isCapped    bool
}

func (s span) holds(count int) bool { return count >= s.least && (!s.isCapped || count <= s.most) }

func (s span) meet(other span) span {
	s.least = max(s.least, other.least)
	if other.isCapped && (!s.isCapped || other.most < s.most) {
		s.most, s.isCapped = other.most, true
	}
	return s
}

// label is a constraint that is known by its name and is independent of its neighbours:
// a format, a content type, a reference that is not followed, or a pattern that Go cannot run.
type label struct{ keyword, value string }

type valueSet struct {
	values []any
	has    map[string]bool
	types  typeSet
	// nested holds the values that are objects or arrays.
	nested []any
}

func newValueSet[T any](values ...T) *valueSet {
	set := &valueSet{has: map[string]bool{}}
	for _, value := range values {
		if key := canonical(value); !set.has[key] {
			set.values, set.has[key] = append(set.values, value), true
			if set.types |= typeOf(value); typeOf(value)&(objectType|arrayType) != 0 {
				set.nested = append(set.nested, value)
			}
		}
	}
	return set
}

func only(types typeSet) typeSet { return anyType &^ types }

func present(nodes ...*node) []*node {
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}

// parts are the subschemas that describe the same value as n.
func (n *node) parts() []*node { return slices.Concat(n.all, n.anyOf, n.oneOf, n.conditions) }

// declaresParts reports whether n itself has fields or items.
func (n *node) declaresParts() bool { return len(n.properties)+len(n.prefix) > 0 || n.items != nil }

// target follows plain references. Their loops are cut when a document is read.
func (n *node) target() *node {
	for n.isAlias {
		n = n.all[0]
	}
	return n
}

// forProperty returns the subschemas that the value of a property must pass.
func (n *node) forProperty(name string) []*node {
	found := present(n.properties[name])
	for _, rule := range n.patterned {
		if rule.pattern.MatchString(name) {
			found = append(found, rule.value)
		}
	}
	if len(found) == 0 {
		return present(n.additional)
	}
	return found
}

// forItem is nil where any item will do.
func (n *node) forItem(index int) *node {
	if index < len(n.prefix) {
		return n.prefix[index]
	}
	return n.items
}
