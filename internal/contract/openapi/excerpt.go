package openapi

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// included is the key under which an excerpt holds what is no component of the main file.
const included = "x-included"

// Excerpt returns a definition in YAML that has one operation and stands alone.
func (Format) Excerpt(ctx context.Context, source definition.Source, operation string) (string, error) {
	d, err := read(ctx, source)
	if err != nil {
		return "", err
	}
	top := d.parts()
	op := top.child(operationRole, operation)
	if op == nil || d.err != nil {
		return "", cmp.Or(d.err, fmt.Errorf("%s has no operation %s", source.Main, quote(operation)))
	}
	out := d.root.newObject()
	const common = "openapi swagger info servers host basePath schemes consumes produces security"
	for key := range strings.FieldsSeq(common) {
		if value := d.root.get(key); key == "info" && value != nil {
			out.add(key, value.without("description"))
		} else {
			out.add(key, value)
		}
	}
	section, name := "paths", op.path
	if op.toClient {
		_, name, _ = strings.Cut(op.name, " webhook:")
		if section = "webhooks"; d.root.get(section) == nil {
			section = "x-webhooks"
		}
	}
	others := append(sets.Without(methods, []string{op.in}), "$ref")
	put(out, d.pathItem(top, d.follow(d.root.get(section)).get(name)).without(others...), section, name)
	for _, requirement := range op.security.list() {
		for name := range requirement.entries() {
			put(out, d.root.get("securityDefinitions").get(name), "securityDefinitions", name)
			schemes := d.follow(d.follow(d.root.get("components")).get("securitySchemes"))
			put(out, schemes.get(name), "components", "securitySchemes", name)
		}
	}
	pointers := d.include(out)
	if d.err != nil {
		return "", d.err
	}
	return textfile.YAML(toYAML(out, pointers))
}

// put sets a value under objects that it makes as needed.
func put(into, value *node, keys ...string) {
	if value == nil {
		return
	}
	for _, key := range keys[:len(keys)-1] {
		into.add(key, into.newObject())
		into = into.get(key)
	}
	into.add(keys[len(keys)-1], value)
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1", "%", "%25")

// include adds all that an excerpt refers to, and returns what each reference becomes.
func (d *document) include(out *node) map[*node]string {
	pointers, placed := map[*node]string{}, map[*node]string{}
	queue := []*node{out}
	place := func(target *node, at address) {
		steps := schema.PointerSteps(at.pointer)
		isComponent := len(steps) == 3 && steps[0] == "components" ||
			len(steps) == 2 && slices.Contains([]string{"definitions", "parameters", "responses"}, steps[0])
		if at.file != "" || !isComponent {
			steps = []string{included, fmt.Sprintf("%s-%d", path.Base(at.file+at.pointer), len(placed))}
		}
		put(out, target, steps...)
		placed[target], queue = "#", append(queue, target)
		for _, step := range steps {
			placed[target] += "/" + pointerEscaper.Replace(step)
		}
	}
	placeNamed := func(name string) {
		at := address{pointer: "/components/schemas/" + name}
		if d.version == "2.0" {
			at.pointer = "/definitions/" + name
		}
		if target := d.namedSchemas().get(name); target != nil && placed[target] == "" {
			place(target, at)
		}
	}
	for ; len(queue) > 0 && d.spend(queue[0], queue[0].size()); queue = queue[1:] {
		var refs []*node
		eachRef(queue[0], func(ref *node) { refs = append(refs, ref) })
		for _, ref := range refs {
			if target := d.target(ref); target != nil {
				if placed[target] == "" {
					place(target, d.addresses[target])
				}
				pointers[ref] = placed[target]
			}
		}
		// A discriminator chooses schemas by their names.
		for _, name := range queue[0].get("discriminator").get("mapping").entries() {
			placeNamed(name.text)
		}
		for name := range d.subtypesOf(queue[0]).entries() {
			placeNamed(name)
		}
	}
	return pointers
}

func toYAML(n *node, pointers map[*node]string) *yaml.Node {
	text := func(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value} }
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.text}
	switch n.kind {
	case textKind:
		return text(cmp.Or(pointers[n], n.text))
	case nullKind:
		y.Value = "null"
	case listKind:
		y.Kind = yaml.SequenceNode
	case objectKind:
		y.Kind = yaml.MappingNode
	}
	for i, item := range n.items {
		if n.kind == objectKind {
			y.Content = append(y.Content, text(n.keys[i]))
		}
		y.Content = append(y.Content, toYAML(item, pointers))
	}
	return y
}
