package openapi

import (
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// skipAliases follows the references that have no constraining keyword beside them.
func (d *document) skipAliases(n *node) *node {
	isAliasKey := func(key string) bool { return key == "$ref" || isInert(key) }
	for d.follow(n) != nil && refOf(n) != nil && d.target(refOf(n)) != nil && sets.All(n.keys, isAliasKey) {
		n = d.target(refOf(n))
	}
	return n
}

// anyInherited reports whether a test is true of a schema or of one that it takes in by $ref or allOf.
func (d *document) anyInherited(n *node, test func(*node) bool) bool {
	queue := []*node{n}
	for i := 0; i < min(len(queue), maxHops) && d.spend(n, 0); i++ {
		if test(queue[i]) {
			return true
		}
		if ref := refOf(queue[i]); ref != nil {
			queue = append(queue, d.target(ref))
		}
		parents := queue[i].get("allOf").list()
		queue = append(queue, parents[:min(len(parents), maxHops)]...)
	}
	return false
}

func (s *pathState) refer(ref *node, into object, how nesting) {
	out, target := object{}, s.skipAliases(s.target(ref))
	require(into, out)
	switch {
	case target == nil:
		out["$ref"] = "urn:unresolved:" + s.identity(ref)
	case how.isAlone && s.anyInherited(target, isObject):
		s.objects = append(s.objects, slot{target, out})
	default:
		s.expand(slot{target, out}, how)
	}
}

// expand writes a target under $defs, unless it is there.
func (s *pathState) expand(target slot, how nesting) {
	name := s.made[target.node]
	switch {
	case slices.Contains(s.open, target.node):
		// A parent that lists its subtypes, each of which takes it in, adds nothing the second time.
		return
	case len(s.open) > maxHops:
		s.fail(target.node, "a $ref leads through more than %d others", maxHops)
		return
	case len(s.defs) > maxExpansions:
		s.fail(target.node, "the $refs of one schema expand to more than %d schemas", maxExpansions)
		return
	case name != "":
	case !s.isWhole && s.above[target.node] != "":
		name, s.isShared = s.above[target.node], true
	default:
		out := object{}
		name = strconv.Itoa(len(s.defs))
		store(&s.made, target.node, name)
		s.defs[name], s.open = out, append(s.open, target.node)
		s.write(slot{target.node, out}, how)
		s.open = s.open[:len(s.open)-1]
	}
	target.out["$ref"] = "#/$defs/" + name
}
