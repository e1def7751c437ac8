package openapi

import (
	"cmp"
	"path"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// subtypesOf returns, by name, the named schemas that take one in through allOf, at any depth.
func (d *document) subtypesOf(parent *node) *node {
	if d.subtypes == nil {
		d.subtypes = map[*node]*node{}
		for name, subtype := range d.namedSchemas().entries() {
			subtype = d.follow(subtype)
			d.anyInherited(subtype, func(above *node) bool {
				if above != subtype && above.get("discriminator") != nil {
					d.subtypes[above] = cmp.Or(d.subtypes[above], above.newObject())
					d.subtypes[above].add(name, subtype)
				}
				return false
			})
		}
	}
	return d.subtypes[parent]
}

// addVariants notes which schema each value of a discriminator chooses. It reports whether it could.
func (s *pathState) addVariants(n *node, how nesting) bool {
	discriminator, branches := n.get("discriminator"), cmp.Or(n.get("oneOf"), n.get("anyOf"))
	property := cmp.Or(discriminator.get("propertyName"), discriminator).text
	if property == "" || s.isWhole {
		return false
	}
	if s.variants[property] == nil {
		store(&s.variants, property, map[string]*node{})
	}
	if how.isParent && branches == nil {
		// A subtype inherits the discriminator, but is never sent as one of its siblings.
		return true
	}
	isMapped := map[*node]bool{}
	add := func(value string, target *node) {
		if earlier := s.variants[property][value]; earlier != nil && earlier != target {
			value += "'"
		}
		s.spend(target, len(value))
		s.variants[property][value] = target
	}
	for value, ref := range discriminator.get("mapping").entries() {
		target := s.namedSchemas().get(ref.text)
		if target == nil {
			target = ref.newObject()
			target.add("$ref", ref)
		}
		add(value, target)
		isMapped[s.follow(target)] = true
	}
	for _, branch := range branches.list() {
		if ref := refOf(branch); ref != nil && !isMapped[s.follow(branch)] {
			name := path.Base(ref.text)
			if !strings.Contains(ref.text, "#") {
				name = strings.TrimSuffix(name, path.Ext(name))
			}
			add(name, branch)
		}
	}
	if branches == nil {
		for name, subtype := range s.subtypesOf(n).entries() {
			if !isMapped[subtype] {
				value := cmp.Or(subtype.get("x-discriminator-value").String(),
					subtype.get("x-ms-discriminator-value").String())
				add(cmp.Or(value, name), subtype)
			}
		}
	}
	return true
}

func (t *translation) compareDiscriminators(path string, was, is *pathState) {
	// Losing a variant breaks a request, and gaining one breaks a response.
	note := func(isBreak bool, message string) {
		class := schema.Additive
		if isBreak {
			class = schema.Breaking
		}
		t.note(class, "discriminator-changed", path, message)
	}
	for _, property := range sets.Keys(was.variants, is.variants) {
		olds, news := was.variants[property], is.variants[property]
		switch {
		case olds == nil:
			note(!t.pair.toClient || len(news) > 0 && !is.isUnion, "the discriminator "+quote(property)+" was added")
			continue
		case news == nil:
			note(t.pair.toClient || len(olds) > 0 && !was.isUnion, "the discriminator "+quote(property)+" was removed")
			continue
		}
		for _, value := range sets.Keys(olds, news) {
			switch {
			case olds[value] == nil:
				note(t.pair.toClient, "the discriminator's value "+quote(value)+" was added")
			case news[value] == nil:
				note(!t.pair.toClient, "the discriminator's value "+quote(value)+" was removed")
			default:
				t.link(path, olds[value], news[value])
			}
		}
	}
}
