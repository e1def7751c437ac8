package schema

import "slices"

// These accept every value and no value. Nothing may change them.
var (
	anything = &node{}
	nothing  = &node{refused: anyType}
)

// not gives the same node each time, so that a goal is known when it recurs.
func (s *solver) not(n *node) *node {
	if n = n.target(); s.negations[n] == nil {
		s.negations[n] = &node{not: n}
	}
	return s.negations[n]
}

func having(name string, value *node) *node {
	return &node{refused: only(objectType), required: []string{name}, properties: map[string]*node{name: value}}
}

func lacking(name string) *node {
	return &node{refused: only(objectType), properties: map[string]*node{name: nothing}}
}

func havingSome(name, value *node) *node {
	return &node{refused: only(objectType), denial: denial{someProperty: &property{name, value}}}
}

func holdingAt(index int, value *node) *node {
	prefix := append(slices.Repeat([]*node{anything}, index), value)
	return &node{refused: only(arrayType), count: span{least: index + 1}, prefix: prefix}
}

func holdingFrom(index int, value *node) *node {
	return &node{refused: only(arrayType), contains: value, denial: denial{containsFrom: index}}
}

// otherNames accepts the names that fall to the additionalProperties of every node.
func otherNames(nodes ...*node) *node {
	names := &node{}
	for _, n := range nodes {
		names.excluded = append(names.excluded, newValueSet(sortedKeys(n.properties)...))
		for _, rule := range n.patterned {
			names.all = append(names.all, &node{denial: denial{notPattern: rule.pattern}})
		}
	}
	return names
}

// outside returns the counts below and above a span.
func (s span) outside() (spans []span) {
	if s.least > 0 {
		spans = append(spans, span{most: s.least - 1, isCapped: true})
	}
	if s.isCapped {
		spans = append(spans, span{least: s.most + 1})
	}
	return spans
}

// waysToFail returns schemas that together accept exactly what n refuses. Those
// that make the plainest payload come first. n has no denial.
func (s *solver) waysToFail(n *node) []*node {
	ways, ok := s.ways[n]
	if ok {
		return ways
	}
	ways = slices.Concat(s.objectFailures(n), s.arrayFailures(n), scalarFailures(n))
	if n.refused != 0 {
		ways = append(ways, &node{refused: only(n.refused)})
	}
	for _, part := range slices.Concat(n.all, n.conditions) {
		ways = append(ways, s.not(part))
	}
	for _, branches := range [][]*node{n.anyOf, n.oneOf} {
		if len(branches) > 0 {
			ways = append(ways, &node{all: s.notEach(branches)})
		}
	}
	for i, others := range s.overlaps(n.oneOf) {
		if len(others) > 0 {
			ways = append(ways, &node{all: n.oneOf[i : i+1], anyOf: others})
		}
	}
	ways = append(ways, present(n.not)...)
	for _, l := range n.labels {
		ways = append(ways, &node{refused: only(l.types()), denial: denial{notLabel: &l}})
	}
	if s.distrustsUnread && len(n.unread) > 0 {
		ways = append(ways, &node{denial: denial{notLabel: &label{unreadLabel, n.unread[0]}}})
	}
	s.spend(len(ways))
	s.ways[n] = ways
	return ways
}

func (s *solver) notEach(nodes []*node) (negated []*node) {
	for _, n := range nodes {
		negated = append(negated, s.not(n))
	}
	return negated
}

func scalarFailures(n *node) (ways []*node) {
	for _, set := range n.valueSets() {
		ways = append(ways, &node{denial: denial{excluded: []*valueSet{set}}})
	}
	for _, b := range n.lower {
		ways = append(ways, &node{refused: only(numberType), upper: []bound{{b.limit, !b.isExclusive}}})
	}
	for _, b := range n.upper {
		ways = append(ways, &node{refused: only(numberType), lower: []bound{{b.limit, !b.isExclusive}}})
	}
	if n.multipleOf != nil {
		ways = append(ways, &node{refused: only(numberType), denial: denial{notMultiple: n.multipleOf}})
	}
	for _, length := range n.length.outside() {
		ways = append(ways, &node{refused: only(stringType), length: length})
	}
	if n.pattern != nil {
		ways = append(ways, &node{refused: only(stringType), denial: denial{notPattern: n.pattern}})
	}
	return ways
}

func (s *solver) objectFailures(n *node) (ways []*node) {
	for _, name := range n.required {
		ways = append(ways, lacking(name))
	}
	for _, name := range sortedKeys(n.properties) {
		ways = append(ways, having(name, s.not(n.properties[name])))
	}
	for _, rule := range n.patterned {
		ways = append(ways, havingSome(&node{pattern: rule.pattern}, s.not(rule.value)))
	}
	if n.additional != nil {
		ways = append(ways, havingSome(otherNames(n), s.not(n.additional)))
	}
	if n.names != nil {
		ways = append(ways, havingSome(s.not(n.names), anything))
	}
	for _, size := range n.size.outside() {
		ways = append(ways, &node{refused: only(objectType), size: size})
	}
	return ways
}

func (s *solver) arrayFailures(n *node) (ways []*node) {
	for i := 0; i < len(n.prefix) && s.spend(i); i++ {
		ways = append(ways, holdingAt(i, s.not(n.prefix[i])))
	}
	if n.items != nil {
		ways = append(ways, holdingFrom(len(n.prefix), s.not(n.items)))
	}
	if n.contains != nil {
		ways = append(ways, &node{refused: only(arrayType), items: s.not(n.contains)})
	}
	if n.isUnique {
		ways = append(ways, &node{refused: only(arrayType), count: span{least: 2}, denial: denial{hasDuplicate: true}})
	}
	for _, count := range n.count.outside() {
		ways = append(ways, &node{refused: only(arrayType), count: count})
	}
	return ways
}

// overlaps returns, for each branch, the others that may accept the same value.
func (s *solver) overlaps(branches []*node) [][]*node {
	tags, others := make([]tag, len(branches)), make([][]*node, len(branches))
	for i := 0; i < len(branches) && s.spend(i); i++ {
		tags[i] = s.tagOf(conjuncts(s.budget, branches[i]))
		for j := range i {
			if s.distrustsUnread || !s.apart(tags[i], tags[j]) {
				others[i], others[j] = append(others[i], branches[j]), append(others[j], branches[i])
			}
		}
	}
	return others
}

// exclusive spells oneOf as anyOf.
func (s *solver) exclusive(n *node) []*node {
	if s.exclusives[n] == nil {
		for i, others := range s.overlaps(n.oneOf) {
			s.exclusives[n] = append(s.exclusives[n], allOf(append(s.notEach(others), n.oneOf[i])))
		}
	}
	return s.exclusives[n]
}

// literalRules gives the objects and arrays that n lists or excludes as schemas.
func (s *solver) literalRules(n *node) (more []*node) {
	for _, set := range n.valueSets() {
		if len(set.nested) > 0 {
			options := []*node{{refused: objectType | arrayType}}
			for _, value := range set.nested {
				options = append(options, s.literal(value))
			}
			more = append(more, anyOf(options))
		}
	}
	for _, set := range n.excluded {
		for _, value := range set.nested {
			more = append(more, s.not(s.literal(value)))
		}
	}
	return more
}

// literal accepts one value.
func (s *solver) literal(value any) *node {
	key := canonical(value)
	if s.spend(1 + len(key)/16); s.literals[key] != nil {
		return s.literals[key]
	}
	n := &node{refused: only(typeOf(value))}
	switch value := value.(type) {
	case map[string]any:
		n.required, n.properties, n.additional = sortedKeys(value), map[string]*node{}, nothing
		for _, name := range n.required {
			n.properties[name] = s.literal(value[name])
		}
	case []any:
		n.count = span{len(value), len(value), true}
		for _, item := range value {
			n.prefix = append(n.prefix, s.literal(item))
		}
	default:
		n = &node{constant: newValueSet(value)}
	}
	s.literals[key] = n
	return n
}
