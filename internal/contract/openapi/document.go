// Package openapi reads and compares OpenAPI 2.0, 3.0 and 3.1. Oasdiff judges the parts of an operation that come and
// go, and package schema what they carry. A difference that no rule explains makes the verdict unknown.
package openapi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// Format fulfils definition.Format.
type Format struct{}

const (
	maxHops       = 64
	maxExpansions = 10_000
	// maxWork bounds what references may multiply. It is in bytes, and a step counts as stepWork of them.
	maxWork  = 100 << 20
	stepWork = 64
)

// document is a definition whose files are parsed as they are needed. After its first error it does no more work.
type document struct {
	ctx    context.Context
	source definition.Source
	root   *node
	// version is "2.0", "3.0" or "3.1".
	version string
	files   map[string]*node
	targets map[[2]string]*node
	// addresses says of each target where it is, in a way that is the same on both sides of a change.
	addresses map[*node]address
	// unresolved holds the references that lead nowhere.
	unresolved []*node
	subtypes   map[*node]*node
	digest     string
	work       int
	err        error
}

// address has no file within the main one.
type address struct{ file, pointer string }

var versions = lazy.Regexp(`^(2\.0|3\.0|3\.1)($|[.-])`)

func read(ctx context.Context, source definition.Source) (*document, error) {
	if source.Size() > definition.MaxBytes {
		return nil, fmt.Errorf("%s: the definition is larger than %d MiB", source.Main, definition.MaxBytes>>20)
	}
	root, err := parse(source.Main, source.Files[source.Main])
	if err != nil {
		return nil, err
	}
	d := &document{
		ctx: ctx, source: source, root: root,
		files: map[string]*node{source.Main: root}, targets: map[[2]string]*node{}, addresses: map[*node]address{},
	}
	stated := cmp.Or(root.get("openapi"), root.get("swagger"))
	if stated == nil {
		d.fail(root, `it has neither "openapi" nor "swagger", so it is no OpenAPI definition`)
	} else if found := versions().FindStringSubmatch(stated.text + ".0"); found == nil {
		d.fail(stated, "OpenAPI %.20q cannot be read; the versions are 2.0, 3.0 and 3.1", stated.text)
	} else {
		d.version = found[1]
	}
	d.spend(root, 0)
	return d, d.err
}

func (d *document) fail(at *node, format string, values ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s:%d: %s", at.file, at.line, fmt.Sprintf(format, values...))
	}
}

// spend adds a step and some bytes to the work done, and reports whether work may go on.
func (d *document) spend(at *node, bytes int) bool {
	if d.work += stepWork + bytes; d.work > maxWork {
		d.fail(cmp.Or(at, d.root), "its $refs expand to more than %d MiB", maxWork>>20)
	}
	d.err = cmp.Or(d.err, d.ctx.Err())
	return d.err == nil
}

// canonical is the same text for values that differ only in prose and the order of keys.
func (d *document) canonical(n *node) string {
	if n == nil || !d.spend(n, n.size()) {
		return ""
	}
	// A node's value always encodes.
	text, _ := json.Marshal(n.value(isProse))
	return string(text)
}

var remote = lazy.Regexp(`^([a-zA-Z][\w+.-]*:|//)`)

// fileOf returns the file that a reference names, or nothing for a URL.
func fileOf(from, name string) string {
	switch {
	case name == "":
		return from
	case remote().MatchString(name):
		return ""
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(path.Dir(from), definition.Unescape(name))
}

// target returns what the value of a $ref points at, or nil.
func (d *document) target(ref *node) *node {
	key := [2]string{ref.file, ref.text}
	found, isKnown := d.targets[key]
	if isKnown {
		return found
	}
	name, pointer, _ := strings.Cut(ref.text, "#")
	at := address{fileOf(ref.file, name), strings.TrimSuffix(definition.Unescape(pointer), "/")}
	if at.pointer == "" || at.pointer[0] == '/' {
		found = d.file(at.file)
	}
	for _, step := range schema.PointerSteps(at.pointer) {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(found.list()) {
			found = found.items[index]
		} else {
			found = found.get(step)
		}
	}
	if at.file == d.source.Main {
		at.file = ""
	}
	if d.targets[key] = found; found == nil {
		d.unresolved = append(d.unresolved, ref)
	} else {
		d.addresses[found] = at
	}
	return found
}

func (d *document) file(name string) *node {
	if text, isGiven := d.source.Files[name]; isGiven && d.files[name] == nil && d.err == nil {
		d.files[name], d.err = parse(name, text)
	}
	return d.files[name]
}

// components returns a section of the components, or the top-level one in which OpenAPI 2.0 has the same.
func (d *document) components(section, inSwagger string) *node {
	return d.follow(cmp.Or(d.follow(d.root.get("components")).get(section), d.root.get(inSwagger)))
}

func (d *document) schemes() *node { return d.components("securitySchemes", "securityDefinitions") }

func (d *document) namedSchemas() *node { return d.components("schemas", "definitions") }

// refOf is nil for a property that is named $ref.
func refOf(n *node) *node {
	if ref := n.get("$ref"); ref.is(textKind) {
		return ref
	}
	return nil
}

// follow returns the end of a chain of references, which still has a $ref if that leads nowhere.
func (d *document) follow(n *node) *node {
	for hops := 0; refOf(n) != nil && d.target(refOf(n)) != nil; hops++ {
		if hops == maxHops {
			d.fail(n, "a $ref leads back to itself, or through more than %d others", maxHops)
			return nil
		}
		n = d.target(refOf(n))
	}
	return n
}

// identity returns a hash that is equal for unresolved references to one target. A URL itself may hold a token.
func (d *document) identity(ref *node) string {
	name, pointer, _ := strings.Cut(ref.text, "#")
	if d.digest == "" {
		d.digest = "-"
		if d.mentions("$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor") {
			d.digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, slices.Sorted(maps.Values(d.source.Files)))))
		}
	}
	if name != "" {
		name = cmp.Or(fileOf(ref.file, name), name)
	}
	// With $id or anchors the target may be in these very files, so any edit may change it.
	return fmt.Sprintf("%x", sha256.Sum256([]byte(name+"#"+pointer+d.digest)))
}

// mentions reports whether any of the files holds one of the words.
func (d *document) mentions(words ...string) bool {
	for _, text := range d.source.Files {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			return true
		}
	}
	return false
}

// eachRef visits the values of $ref and of discriminators' mappings under a node.
func eachRef(n *node, visit func(ref *node)) {
	if ref := refOf(n); ref != nil {
		visit(ref)
	}
	for _, target := range n.get("discriminator").get("mapping").entries() {
		if isRef(target.text) {
			visit(target)
		}
	}
	for _, item := range n.items {
		eachRef(item, visit)
	}
}

// isRef tells a reference in a mapping from the name of a schema.
func isRef(text string) bool {
	return strings.ContainsAny(text, "#/") || slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(text))
}

var localRef = lazy.Regexp(`^["']?\s*:\s*["']?#`)

// References parses only a text that may name another document.
func (Format) References(file, text string) (found []definition.Reference) {
	mayRefer := strings.Contains(text, "mapping") && (strings.Contains(text, ".y") || strings.Contains(text, ".json"))
	for _, rest := range strings.Split(text, "$ref")[1:] {
		mayRefer = mayRefer || !localRef().MatchString(rest[:min(len(rest), 16)])
	}
	if !mayRefer {
		return nil
	}
	root, err := parse(file, text)
	if err != nil {
		return nil
	}
	seen := map[string]bool{"": true}
	eachRef(root, func(ref *node) {
		if name, _, _ := strings.Cut(ref.text, "#"); !seen[name] {
			seen[name], found = true, append(found, definition.Reference{Name: name})
			if target := fileOf(file, name); target != "" {
				found[len(found)-1].Paths = []string{target}
			}
		}
	})
	return found
}
