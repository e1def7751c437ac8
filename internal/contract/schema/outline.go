package schema

import (
	"slices"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// outline reads a schema as people do, with its combinators merged: which fields
// it declares, of what type. It names changes; it proves nothing.
type outline struct {
	*budget
	types     map[*node]typeSet
	projected map[projection]*node
}

type projection struct {
	of   *node
	name string
}

func newOutline(work *budget) *outline {
	return &outline{work, map[*node]typeSet{}, map[projection]*node{}}
}

// members returns n and whatever it combines, each once.
func (o *outline) members(n *node) []*node {
	found, seen := []*node{n}, map[*node]bool{n: true}
	for i := 0; i < len(found); i++ {
		for _, part := range found[i].parts() {
			if o.spend(1) && !seen[part] {
				found, seen[part] = append(found, part), true
			}
		}
	}
	return found
}

func (o *outline) typesOf(n *node) typeSet {
	types, ok := o.types[n]
	if ok {
		return types
	}
	types = only(n.refused)
	for _, set := range n.valueSets() {
		types &= set.types
	}
	for _, part := range n.all {
		types &= o.typesOf(part)
	}
	for _, branches := range [][]*node{n.anyOf, n.oneOf} {
		var offered typeSet
		for _, branch := range branches {
			offered |= o.typesOf(branch)
		}
		if len(branches) > 0 {
			types &= offered
		}
	}
	o.types[n] = types
	return types
}

// fieldNames returns the names under properties.
func (o *outline) fieldNames(n *node) []string {
	members := o.members(n)
	for _, member := range members {
		o.spend(len(member.properties))
	}
	return shape{members: members}.fieldNames()
}

// requiredNames returns the names that every object under n has.
func (o *outline) requiredNames(root *node) map[string]bool {
	known := map[*node]map[string]bool{}
	var visit func(n *node) map[string]bool
	visit = func(n *node) map[string]bool {
		if known[n] != nil {
			return known[n]
		}
		names := map[string]bool{}
		for _, name := range n.required {
			names[name] = o.spend(1)
		}
		groups := [][]*node{n.anyOf, n.oneOf}
		for _, part := range n.all {
			groups = append(groups, []*node{part})
		}
		for _, group := range groups {
			group = sets.Filter(group, func(branch *node) bool { return o.typesOf(branch)&objectType != 0 })
			if len(group) == 0 || !o.spend(len(group)*len(visit(group[0]))) {
				continue
			}
			for name := range visit(group[0]) {
				if sets.All(group, func(branch *node) bool { return visit(branch)[name] }) {
					names[name] = true
				}
			}
		}
		known[n] = names
		return names
	}
	return visit(root)
}

// project rebuilds the combinators of n around what pick takes from each member, and is nil
// if it takes nothing. A branch that has nothing is left out. The name identifies pick.
func (o *outline) project(n *node, name string, pick func(*node) *node) *node {
	key := projection{n, name}
	if found, ok := o.projected[key]; ok || !o.spend(1) {
		return found
	}
	each := func(nodes []*node) (found []*node) {
		for _, part := range nodes {
			found = append(found, o.project(part, name, pick))
		}
		return present(found...)
	}
	parts := slices.Concat(present(pick(n)), each(n.all), present(anyOf(each(n.anyOf)), anyOf(each(n.oneOf))))
	if len(parts) == 0 {
		parts = present(anyOf(each(n.conditions)))
	}
	o.projected[key] = allOf(parts)
	return o.projected[key]
}

func allOf(nodes []*node) *node { return combined(nodes, &node{all: nodes}) }

func anyOf(nodes []*node) *node { return combined(nodes, &node{anyOf: nodes}) }

func combined(nodes []*node, several *node) *node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	return several
}

func (o *outline) field(n *node, name string) *node {
	return o.project(n, "."+name, func(member *node) *node { return member.properties[name] })
}

func (o *outline) item(n *node) *node {
	items := func(member *node) *node { return anyOf(slices.Concat(member.prefix, present(member.items))) }
	return o.project(n, "[]", items)
}
