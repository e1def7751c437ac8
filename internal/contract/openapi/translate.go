package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file walks the two sides of a pair together, and writes each as a JSON Schema that stands alone. A field that
// refers to an object on both sides becomes a pair of its own, and here a stand-in. That is sound, as an object allows
// more only if its fields do, and it keeps the work in proportion to the definition.

// standIn begins the name of a field that only one stand-in has.
const standIn = "\x00"

type object = map[string]any

type translation struct {
	*comparison
	pair     *pair
	sides    [2]*side
	standIns int
}

type side struct {
	*document
	toClient, hasXML bool
	root, defs       object
	// above names the targets that were written for the paths which hold this one, and whole those without stand-ins.
	above, whole map[*node]string
	// places holds for each path the schema as written, and what that refers to.
	places map[string][2]*node
}

// slot is a schema that is yet to be written.
type slot struct {
	node *node
	out  object
}

func translate(c *comparison, p *pair) *translation {
	t := &translation{comparison: c, pair: p}
	var states [2]*pathState
	for i, root := range []*node{p.was, p.is} {
		s := &side{
			document: []*document{c.before, c.after}[i], toClient: p.toClient, hasXML: c.hasXML, defs: object{},
			above: map[*node]string{}, whole: map[*node]string{}, places: map[string][2]*node{"": {root, root}},
		}
		s.root = object{"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": s.defs}
		t.sides[i], states[i] = s, &pathState{side: s, isDeclared: true}
		states[i].expand(slot{root, s.root}, nesting{isAlone: true})
	}
	t.finishPath("", states, 0)
	return t
}

// finishPath writes the value at one path, and goes on to its fields and items.
func (t *translation) finishPath(path string, states [2]*pathState, depth int) {
	was, is := states[0], states[1]
	if depth > maxNesting {
		t.after.fail(t.pair.is, "its schemas are nested more than %d deep", maxNesting)
	}
	for len(was.objects)+len(is.objects) > 0 && t.err() == nil {
		t.pairObjects(path, was, is)
	}
	if was.isDeclared && is.isDeclared {
		t.compareOthers(path, was, is)
		t.compareFormats(path, was, is)
		t.compareDiscriminators(path, was, is)
	}
	for _, s := range states {
		s.unrequireHidden()
		maps.Copy(s.above, s.made)
	}
	for _, name := range sets.Keys(was.fields, is.fields) {
		if t.err() != nil || !t.after.spend(nil, len(path)) {
			return
		}
		var below [2]*pathState
		inner := joinPath(path, name)
		for i, s := range states {
			below[i] = &pathState{side: s.side, isDeclared: len(s.fields[name]) > 0}
			for _, field := range s.fields[name] {
				if _, isPlaced := s.places[inner]; !isPlaced {
					s.places[inner] = [2]*node{field.node, s.follow(field.node)}
				}
				below[i].write(field, nesting{isAlone: true})
			}
		}
		t.finishPath(inner, below, depth+1)
	}
	for _, s := range states {
		for target := range s.made {
			delete(s.above, target)
		}
	}
}

// pairObjects puts stand-ins for the references that have a partner, or that the other side has no field for.
// It expands the rest.
func (t *translation) pairObjects(path string, was, is *pathState) {
	olds, news := was.objects, is.objects
	was.objects, is.objects = nil, nil
	byAddress, tokens := map[address]*node{}, map[*node]string{}
	for _, ref := range news {
		byAddress[t.after.addresses[ref.node]] = ref.node
	}
	for _, ref := range olds {
		partner := byAddress[t.before.addresses[ref.node]]
		if len(olds) == 1 && len(news) == 1 && len(was.fields)+len(is.fields) == 0 {
			partner = news[0].node
		}
		if partner != nil && tokens[ref.node] == "" {
			tokens[ref.node] = t.newToken()
			tokens[partner] = tokens[ref.node]
			t.link(path, ref.node, partner)
		}
	}
	for i, refs := range [][]slot{olds, news} {
		for _, ref := range refs {
			token := tokens[ref.node]
			if token == "" && was.isDeclared && is.isDeclared {
				[]*pathState{was, is}[i].expand(ref, nesting{isAlone: true})
				continue
			}
			ref.out["type"], ref.out["required"] = "object", []string{cmp.Or(token, t.newToken())}
		}
	}
}

func (t *translation) newToken() string {
	t.standIns++
	return standIn + strconv.Itoa(t.standIns)
}

// link makes a field's two schemas a pair of their own, which leads back to this one by the path.
func (t *translation) link(path string, was, is *node) {
	field := t.pairOf(was, is, t.pair.toClient)
	field.holders = append(field.holders, link{t.pair, path})
}

func (t *translation) note(class schema.Class, rule, path, message string) {
	t.add(schema.Finding{Class: class, Rule: rule, Path: path, Message: message})
}

// add records a finding at the schemas of its path, or of the nearest path above it.
func (t *translation) add(finding schema.Finding) {
	which := 1
	if strings.HasPrefix(finding.Rule, "field-") {
		which = 0
	}
	found := located{Finding: finding}
	for path := finding.Path; found.was == nil && found.is == nil; {
		was, is := t.sides[0].places[path], t.sides[1].places[path]
		found.was, found.is = cmp.Or(was[which], was[0]), cmp.Or(is[which], is[0])
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	t.pair.findings = append(t.pair.findings, found)
}

func (t *translation) compareOthers(path string, was, is *pathState) {
	for _, keyword := range sets.Keys(was.others, is.others) {
		slices.Sort(was.others[keyword])
		slices.Sort(is.others[keyword])
		if !slices.Equal(was.others[keyword], is.others[keyword]) {
			t.note(schema.Suspicious, notUnderstood, path, quote(keyword)+hasNoRule)
		}
	}
}

// wider holds the formats of numbers, of which JSON Schema knows nothing.
var wider = map[string]string{"int32": "int64", "float": "double"}

// compareFormats takes out a format that is unchanged or changed safely, since no proof could cover it.
func (t *translation) compareFormats(path string, was, is *pathState) {
	if len(was.formats) != 1 || len(is.formats) != 1 || was.isUnion || is.isUnion || was.isShared || is.isShared {
		return
	}
	old, _ := was.formats[0]["format"].(string)
	now, _ := is.formats[0]["format"].(string)
	switch {
	case old == now:
	case !t.pair.toClient && wider[old] == now:
		t.note(schema.Additive, "format-loosened", path, "format changed from "+old+" to "+now)
	case t.pair.toClient && wider[now] == old:
		t.note(schema.Additive, "format-tightened", path, "format changed from "+old+" to "+now)
	default:
		return
	}
	delete(was.formats[0], "format")
	delete(is.formats[0], "format")
}
