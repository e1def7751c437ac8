package schema

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// defaultURL is the address of a schema that gives itself none.
const defaultURL = "https://schema.invalid/root"

// document is one schema, read from its root through every local reference.
type document struct {
	raw    any
	digest string
	draft  int
	root   *node
	nodes  []*node
	// avro is set for an Avro schema, whose root then has only the JSON shape of its fields.
	avro *avroType
	// gaps name the references that lead nowhere, and flaws the faults after which nothing can be proved.
	gaps, flaws []string
	// badValues name the keywords that have a bad value.
	badValues []string
	// hasHiddenParts is true when a validator would follow a keyword to subschemas that were not read.
	hasHiddenParts bool
	// pointers holds the steps from the root to each target of a reference.
	pointers [][]string
	// repairs put raw into the form that the validator takes.
	repairs []func()

	named  map[string]place
	byText map[uintptr]*node
}

// place is a subschema with the address that its references start from.
type place struct {
	raw  any
	base *url.URL
}

func readJSONSchema(raw any, text []byte) (*document, error) {
	if !isSchema(raw) {
		return nil, errors.New("a JSON Schema is an object, true or false")
	}
	d := &document{raw: raw, named: map[string]place{}, byText: map[uintptr]*node{}}
	d.digest = fmt.Sprintf("%x", sha256.Sum256(text))
	object, _ := raw.(map[string]any)
	declared := draftNamed(object["$schema"])
	base, _ := url.Parse(defaultURL)
	d.draft, d.named[defaultURL] = declared, place{raw, base}
	if declared == 0 {
		d.draft = 2019
	}
	d.index(place{raw, base}, declared == 0)
	d.root = d.read(place{raw, base})
	d.cutLoops()
	d.settleUnevaluated()
	return d, nil
}

var draftPaths = map[string]int{
	"draft-04/": 4, "draft-06/": 6, "draft-07/": 7, "draft/2019-09/": 2019, "draft/2020-12/": 2020,
}

func draftNamed(value any) int {
	address, _ := value.(string)
	_, path, _ := strings.Cut(address, "://json-schema.org/")
	for start, draft := range draftPaths {
		if strings.HasPrefix(path, start) {
			return draft
		}
	}
	return 0
}

// address returns what a subschema calls itself, or nil.
func (d *document) address(p place) *url.URL {
	object, _ := p.raw.(map[string]any)
	id, _ := object["$id"].(string)
	if d.draft == 4 {
		id, _ = object["id"].(string)
	}
	if id == "" || len(id) > maxPathBytes || d.draft < 2019 && object["$ref"] != nil {
		return nil
	}
	address, _ := p.base.Parse(id)
	return address
}

func withoutFragment(address url.URL) *url.URL {
	address.Fragment, address.RawFragment = "", ""
	return &address
}

// inside returns the address that holds within a subschema.
func (d *document) inside(p place) *url.URL {
	if address := d.address(p); address != nil {
		return withoutFragment(*address)
	}
	return p.base
}

// index records identifiers and anchors. With isGuessing it also takes the draft from the keywords in use.
func (d *document) index(p place, isGuessing bool) {
	object, _ := p.raw.(map[string]any)
	base := d.inside(p)
	if address := d.address(p); address != nil {
		d.named[address.String()] = p
		if isGuessing && address.Fragment != "" && !strings.HasPrefix(address.Fragment, "/") {
			d.draft = 7
		}
	}
	if anchor, ok := object["$anchor"].(string); ok {
		d.named[base.String()+"#"+anchor] = p
	}
	if isGuessing && object["prefixItems"] != nil {
		d.draft = 2020
	}
	for _, keyword := range sortedKeys(object) {
		if f, ok := formOf(keyword); ok && f.fits(object[keyword]) {
			f.mapSubschemas(object[keyword], func(child any) any {
				d.index(place{child, base}, isGuessing)
				return nil
			})
		}
	}
}

// follow finds the target of a reference within the document, and returns the reference's full address.
func (d *document) follow(base *url.URL, ref string) (target place, full string, ok bool) {
	address, err := base.Parse(ref)
	if err != nil {
		return place{}, ref, false
	}
	full = address.String()
	if !strings.HasPrefix(address.Fragment, "/") {
		target, ok = d.named[full]
		return target, full, ok
	}
	if target, ok = d.named[withoutFragment(*address).String()]; !ok {
		return place{}, full, false
	}
	steps := PointerSteps(address.Fragment)
	for _, step := range steps {
		target = place{stepInto(target.raw, step), d.inside(target)}
	}
	d.pointers = append(d.pointers, steps)
	return target, full, isSchema(target.raw)
}

// PointerEscapes decodes one step of a JSON Pointer.
var PointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// PointerSteps returns the keys and indexes that a JSON Pointer names.
func PointerSteps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = PointerEscapes.Replace(step)
	}
	return steps
}

func stepInto(value any, step string) any {
	if list, ok := value.([]any); ok {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(list) {
			return list[index]
		}
	}
	object, _ := value.(map[string]any)
	return object[step]
}

func (d *document) read(p place) *node {
	object, isObject := p.raw.(map[string]any)
	if !isObject {
		n := &node{source: source{signature: canonical(p.raw)}}
		if p.raw == false {
			n.refused = anyType
		} else if p.raw != true {
			d.flaws = append(d.flaws, "a subschema is neither an object nor true or false")
		}
		return n
	}
	identity := reflect.ValueOf(object).Pointer()
	if n := d.byText[identity]; n != nil {
		return n
	}
	n := &node{}
	if len(d.nodes) == maxSubschemas {
		d.flaws = append(d.flaws, fmt.Sprintf("only the first %d subschemas were read", maxSubschemas))
		return n
	}
	d.byText[identity], d.nodes = n, append(d.nodes, n)
	d.fill(n, object, d.inside(p))
	return n
}

// cutLoops finds schemas that contain themselves for the same value, which have no meaning.
func (d *document) cutLoops() {
	isOpen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if _, seen := isOpen[n]; seen {
			return
		}
		isOpen[n] = true
		for _, part := range append(n.parts(), present(n.not)...) {
			if isOpen[part] {
				d.flaws = append(d.flaws, "a $ref leads back to itself without passing through a field or an item")
				n.all, n.anyOf, n.oneOf, n.conditions, n.not, n.isAlias = nil, nil, nil, nil, nil, false
				break
			}
			visit(part)
		}
		isOpen[n] = false
	}
	for _, n := range d.nodes {
		visit(n)
	}
}

// settleUnevaluated turns unevaluatedProperties into additionalProperties where
// the same names are evaluated for every value: beside allOf and $ref, but no choice.
func (d *document) settleUnevaluated() {
	work := &budget{left: maxSteps}
	for _, n := range d.nodes {
		if n.unevaluated == nil {
			continue
		}
		members := conjuncts(work, n)
		isUncertain := func(m *node) bool {
			hasChoice := len(m.anyOf)+len(m.oneOf)+len(m.unread) > 0 || m.isConditional
			hasOwnRule := m != n && (m.additional != nil || m.unevaluated != nil)
			isExternal := slices.ContainsFunc(m.labels, func(l label) bool { return l.keyword == "$ref" })
			return hasChoice || hasOwnRule || isExternal || !work.spend(len(m.properties)+len(m.patterned))
		}
		if work.isSpent() || slices.ContainsFunc(members, isUncertain) {
			n.unread = append(n.unread, `"unevaluatedProperties" is not understood beside these subschemas`)
			continue
		}
		for _, member := range members[1:] {
			for name, value := range member.properties {
				if n.properties[name] == nil {
					n.properties[name] = value
				}
			}
			n.patterned = append(n.patterned, member.patterned...)
		}
		n.additional = n.unevaluated
	}
}
