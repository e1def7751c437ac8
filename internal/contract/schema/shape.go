package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// shape is a subschema with one branch of each of its unions chosen.
type shape struct {
	members []*node
	// branches are the chosen ones, and node requires every member.
	branches []*node
	node     *node
	tag
}

func unionsOf(members []*node) (unions [][]*node) {
	for _, member := range members {
		unions = append(unions, member.anyOf, member.oneOf)
	}
	return slices.DeleteFunc(unions, func(union []*node) bool { return len(union) == 0 })
}

// shapes does not split a union that is one of several and that other has too, as their combinations multiply.
func (d *differ) shapes(n, other *node) (shapes []shape) {
	own, others := unionsOf(conjuncts(d.budget, n)), unionsOf(conjuncts(d.budget, other))
	isUnchanged := map[*node]bool{}
	for _, union := range own {
		isSame := func(other []*node) bool {
			return d.spend(1) && slices.EqualFunc(union, other, d.equalityWithNotes.same)
		}
		isUnchanged[union[0]] = max(len(own), len(others)) > 1 && slices.ContainsFunc(others, isSame)
	}
	var expand func(branches []*node)
	expand = func(branches []*node) {
		// A branch's members follow the earlier ones, so that the unions keep their order.
		members := conjuncts(d.budget, n)
		for _, branch := range branches {
			for _, member := range conjuncts(d.budget, branch) {
				if d.spend(len(members)/16) && !slices.Contains(members, member) {
					members = append(members, member)
				}
			}
		}
		unions := slices.DeleteFunc(unionsOf(members), func(union []*node) bool { return isUnchanged[union[0]] })
		if len(branches) >= len(unions) || d.isSpent() {
			shapes = append(shapes, shape{members, branches, allOf(append([]*node{n}, branches...)), d.tagOf(members)})
			return
		}
		for _, branch := range unions[len(branches)] {
			if d.isSpent() && len(shapes) > 0 {
				return
			}
			expand(append(slices.Clip(branches), branch))
		}
	}
	expand(nil)
	return shapes
}

// withoutNull leaves null to the comparison of types.
func withoutNull(shapes []shape) []shape {
	if rest := sets.Filter(shapes, func(s shape) bool { return s.types&^nullType != 0 }); len(rest) > 0 {
		return rest
	}
	return shapes[:1]
}

// declaredTypes takes an enum of numbers to be of the type that is written beside it.
func declaredTypes(shapes ...shape) (types typeSet) {
	for _, s := range shapes {
		var refused typeSet
		for _, member := range s.members {
			refused |= member.refused
		}
		isWrittenAsNumber := s.types&integerType != 0 && refused != 0 && refused&fractionType == 0
		if types |= s.types; s.types&fractionType != 0 || isWrittenAsNumber {
			types |= numberType
		}
	}
	return types
}

func references(shapes ...shape) (addresses []string) {
	for _, s := range shapes {
		for _, member := range s.members {
			for _, l := range member.labels {
				if l.keyword == "$ref" {
					addresses = append(addresses, l.value)
				}
			}
		}
	}
	return sets.Sorted(addresses)
}

// hasExternalPart is true when part of the shape is in another document.
func (s shape) hasExternalPart() bool { return len(references(s)) > 0 }

// gather requires whatever pick takes from the members, and is nil if it takes nothing.
func (s shape) gather(pick func(*node) *node) *node {
	var picked []*node
	for _, member := range s.members {
		picked = append(picked, pick(member))
	}
	return allOf(present(picked...))
}

func (s shape) holders() []*node {
	return sets.Filter(s.members, func(n *node) bool {
		return n.declaresParts() || len(n.required)+len(n.patterned) > 0 || n.additional != nil
	})
}

func (s shape) notes() map[string]string {
	each := map[string][]string{}
	for _, member := range s.members {
		for keyword, value := range member.notes {
			each[keyword] = append(each[keyword], value)
		}
	}
	notes := map[string]string{}
	for keyword, values := range each {
		notes[keyword] = strings.Join(sets.Sorted(values), "")
	}
	return notes
}

// title tells a branch from its neighbours, if its tag does.
func (s shape) title() string {
	if s.values != nil {
		return " for " + listSome(sortedKeys(s.values.has))
	}
	for _, name := range sortedKeys(s.fields) {
		if len(s.fields[name].values) == 1 {
			return fmt.Sprintf(" with %.80s %s", name, listSome(sortedKeys(s.fields[name].has)))
		}
	}
	return " of type " + s.types.words()
}

// pairShapes gives, by the index of an old branch, that of the new one which continues it. Taken holds the latter.
func (d *differ) pairShapes(olds, news []shape) (partners map[int]int, taken map[int]bool) {
	if len(olds) == 1 && len(news) == 1 {
		return map[int]int{0: 0}, map[int]bool{0: true}
	}
	type match struct{ from, to, score int }
	var matches []match
	for i, old := range olds {
		for j := 0; j < len(news) && d.spend(1); j++ {
			if d.apart(old.tag, news[j].tag) {
				continue
			}
			score := d.resemblance(old, news[j])
			if slices.EqualFunc(old.branches, news[j].branches, d.equality.same) {
				score += 1000
			}
			matches = append(matches, match{i, j, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	partners, taken = map[int]int{}, map[int]bool{}
	for _, m := range matches {
		if _, isPaired := partners[m.from]; !isPaired && !taken[m.to] {
			partners[m.from], taken[m.to] = m.to, true
		}
	}
	return partners, taken
}

// resemblance is the percentage of field names and keywords that two shapes share.
func (d *differ) resemblance(a, b shape) int {
	traits := func(s shape) []string {
		names := append(s.types.names(), s.fieldNames()...)
		for _, member := range s.members {
			names = append(names, member.signature)
		}
		d.spend(len(names))
		return sets.Sorted(names)
	}
	these, those := traits(a), traits(b)
	either := len(sets.Sorted(slices.Concat(these, those)))
	return 100 * (len(these) + len(those) - either) / either
}
