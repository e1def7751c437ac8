package schema

import (
	"maps"
	"regexp"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	maxPatterns  = 6
	tooEntangled = "the rules for one object or array interlock in a way that cannot be worked out"
)

// members holds, by name, what the properties of an object must meet beyond the atoms' rules.
type members map[string][]*node

func (m members) with(name string, value *node) members {
	more := maps.Clone(m)
	more[name] = append(slices.Clip(m[name]), value)
	return more
}

func (s *solver) solveProperty(atoms []*node, name string, more ...*node) outcome {
	goal, result := slices.Clone(more), found(nil, 0)
	for _, n := range atoms {
		goal = append(goal, n.forProperty(name)...)
		if s.spend(1+len(n.patterned)) && n.names != nil && !result.and(s.solve(n.names, s.literal(name))) {
			return none
		}
	}
	value := s.solve(goal...)
	value.and(result)
	return value
}

func (s *solver) solveObject(atoms []*node) outcome {
	var size span
	var wanted []*property
	// The latest atoms are the likeliest to contradict the rest.
	for _, n := range slices.Backward(atoms) {
		if len(n.properties) == 1 {
			name := sortedKeys(n.properties)[0]
			isRequired := func(other *node) bool {
				return s.spend(len(other.required)/64) && slices.Contains(other.required, name)
			}
			if slices.ContainsFunc(atoms, isRequired) && s.solveProperty(atoms, name).exists == No {
				return none
			}
		}
		if size = size.meet(n.size); n.someProperty != nil {
			wanted = append(wanted, n.someProperty)
		}
	}
	required := members{}
	for _, n := range atoms {
		for _, name := range n.required {
			required[name] = nil
		}
	}
	if !s.spend(len(required)) || !size.holds(size.least) {
		return none
	}
	result := s.place(atoms, size, required, wanted)
	if result.exists != No || len(wanted) < 2 {
		return result
	}
	// With several wanted, an unlucky choice of name may be what failed.
	for i := range wanted {
		if s.place(atoms, size, required, wanted[i:i+1]).exists == No {
			return none
		}
	}
	return undecided(tooEntangled)
}

// place gives each wanted property a name, and then builds the object.
func (s *solver) place(atoms []*node, size span, held members, wanted []*property) outcome {
	if len(wanted) == 0 {
		return s.buildObject(atoms, size, held)
	}
	return s.eachName(atoms, held, *wanted[0], func(name string) outcome {
		return s.place(atoms, size, held.with(name, wanted[0].value), wanted[1:])
	})
}

// eachName tries the names that a property can have: each that the schemas
// mention, and one more for each combination of their patterns.
func (s *solver) eachName(atoms []*node, held members, wanted property, try func(name string) outcome) outcome {
	names, rules := sortedKeys(held), []*node{wanted.name}
	var patterns []*regexp.Regexp
	for _, n := range atoms {
		names, rules = append(names, sortedKeys(n.properties)...), append(rules, present(n.names)...)
		for _, rule := range n.patterned {
			isSame := func(p *regexp.Regexp) bool { return s.spend(1) && p.String() == rule.pattern.String() }
			if !slices.ContainsFunc(patterns, isSame) {
				patterns = append(patterns, rule.pattern)
			}
		}
	}
	result := none
	attempt := func(named outcome) bool {
		name, _ := named.value.(string)
		if named.exists == Yes {
			named.and(s.solveProperty(atoms, name, append(slices.Clip(held[name]), wanted.value)...))
		}
		if named.exists != Yes {
			return result.or(named)
		}
		return result.or(try(name))
	}
	for _, name := range sets.Sorted(names) {
		if !s.spend(1) || attempt(s.solve(wanted.name, s.literal(name))) {
			return result
		}
	}
	if len(patterns) > maxPatterns {
		patterns, result = patterns[:maxPatterns], undecided(tooEntangled)
	}
	unmentioned := denial{excluded: []*valueSet{newValueSet(names...)}}
	rules = append(rules, &node{refused: only(stringType), denial: unmentioned})
	for combination := range 1 << len(patterns) {
		goal := slices.Clone(rules)
		for i, pattern := range patterns {
			if combination>>i&1 == 1 {
				goal = append(goal, &node{pattern: pattern})
			} else {
				goal = append(goal, &node{denial: denial{notPattern: pattern}})
			}
		}
		if attempt(s.solve(goal...)) {
			break
		}
	}
	return result
}

func (s *solver) buildObject(atoms []*node, size span, held members) outcome {
	if size.isCapped && len(held) > size.most {
		return none
	}
	object, total, result := map[string]any{}, 2, found(nil, 0)
	for _, name := range sortedKeys(held) {
		value := s.solveProperty(atoms, name, held[name]...)
		if !result.and(value) {
			return none
		}
		object[name], total = value.value, total+len(name)+value.size+4
	}
	for result.exists == Yes && len(object) < size.least {
		taken := members{}
		for name := range object {
			taken[name] = []*node{nothing}
		}
		result.and(s.eachName(atoms, taken, property{anything, anything}, func(name string) outcome {
			value := s.solveProperty(atoms, name)
			if value.exists == Yes {
				object[name], total = value.value, total+len(name)+value.size+4
			}
			return value
		}))
	}
	if result.exists != Yes {
		return result
	}
	return found(object, total)
}

// arrayGoal is what the atoms ask of an array.
type arrayGoal struct {
	atoms                  []*node
	count                  span
	isUnique, hasDuplicate bool
	// tail is the index from which all items have the same rules.
	tail int
	// wanted holds the atoms with contains, and placed what those ask by index.
	wanted []*node
	placed map[int][]*node
}

func (g *arrayGoal) item(index int) []*node {
	goal := slices.Clone(g.placed[index])
	for _, n := range g.atoms {
		goal = append(goal, present(n.forItem(index))...)
	}
	return goal
}

func (s *solver) solveArray(atoms []*node) outcome {
	g := &arrayGoal{atoms: atoms, placed: map[int][]*node{}}
	for _, n := range atoms {
		g.count, g.tail = g.count.meet(n.count), max(g.tail, len(n.prefix), n.containsFrom)
		g.isUnique, g.hasDuplicate = g.isUnique || n.isUnique, g.hasDuplicate || n.hasDuplicate
		if n.contains != nil {
			g.wanted = append(g.wanted, n)
		}
	}
	if g.isUnique && g.hasDuplicate {
		return none
	}
	return s.placeItems(g, 0, g.count.least)
}

// placeItems gives an index to each wanted item from next on.
func (s *solver) placeItems(g *arrayGoal, next, length int) outcome {
	if !g.count.holds(length) {
		return none
	}
	if next == len(g.wanted) {
		return s.buildArray(g, length)
	}
	result := none
	for index := g.wanted[next].containsFrom; index <= g.tail+next && result.exists != Yes && !s.isSpent(); index++ {
		before := g.placed[index]
		g.placed[index] = append(slices.Clip(before), g.wanted[next].contains)
		if s.solve(g.item(index)...).exists != No {
			result.or(s.placeItems(g, next+1, max(length, index+1)))
		}
		g.placed[index] = before
	}
	return result
}

func (s *solver) buildArray(g *arrayGoal, length int) outcome {
	items, total, result := []any{}, 2, found(nil, 0)
	for index := 0; index < length && (result.exists == Yes || index <= g.tail+len(g.wanted)); index++ {
		goal := g.item(index)
		item := s.solve(goal...)
		if item.exists == No {
			return none
		}
		if g.hasDuplicate && index < 2 {
			item = s.solve(append(g.item(0), g.item(1)...)...)
		} else if g.isUnique && index > 0 && result.exists == Yes && s.spend(total) {
			item = s.solve(append(goal, &node{denial: denial{excluded: []*valueSet{newValueSet(items...)}}})...)
		}
		if item.exists == No {
			item = undecided(tooEntangled)
		}
		items, total = append(items, item.value), total+item.size+1
		result.and(item)
		result.and(found(nil, total))
	}
	if result.exists != Yes {
		return result
	}
	return found(items, total)
}
