package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// This file reads every version of OpenAPI into one tree of parts, with inheritance and defaults applied.

type role uint8

const (
	definitionRole role = iota
	operationRole
	parameterRole
	bodyRole
	statusRole
	headerRole
	mediaRole
)

// part is a piece of a definition that a change can add or remove.
type part struct {
	role role
	// key is equal for what is the same on the wire.
	key string
	// name is an operation's, a parameter's, a status or a media type.
	name string
	// in is where a parameter goes, or an operation's method.
	in       string
	node     *node
	parent   *part
	parts    map[string]*part
	required bool
	// toClient is true of what the API sends: a response, or the request of a webhook or callback.
	toClient bool
	schema   *node
	// facts holds the values of all other keys that may matter, so that any difference in them is reported.
	facts map[fact]string

	// An operation that clients call has a path and servers.
	path              string
	servers, security *node
}

// fact names a key of a part, or of one field of a form.
type fact struct{ key, field string }

// unresolvedKey marks the fact that a $ref leads nowhere. Its field is the reference's identity.
const unresolvedKey = "$ref"

func (p *part) add(r role, key, name string, n *node) *part {
	key = partKey(r, key)
	child := &part{role: r, key: key, name: name, node: n, parent: p, toClient: p.toClient != (r == statusRole)}
	store(&p.parts, key, child)
	return child
}

func partKey(r role, key string) string { return string('0'+rune(r)) + key }

func (p *part) child(r role, key string) *part { return p.parts[partKey(r, key)] }

// children returns the parts by role and key.
func (p *part) children() []*part {
	return slices.SortedFunc(maps.Values(p.parts), func(a, b *part) int { return cmp.Compare(a.key, b.key) })
}

func (p *part) isSuccess() bool { return p.role == statusRole && strings.HasPrefix(p.name, "2") }

func (p *part) note(key, field, value string) { store(&p.facts, fact{key, field}, value) }

// noteRest makes facts of the keys that nothing reads.
func (d *document) noteRest(p *part, n *node, known ...string) {
	for key, value := range n.entries() {
		if d.spend(n, len(key)) && !isProse(key) && !slices.Contains(known, key) {
			p.note(key, "", p.facts[fact{key: key}]+d.canonical(value))
		}
	}
}

// open follows references to a list or an object. It is nil for one that is absent, empty or out of reach.
func (d *document) open(p *part, n *node, want kind) *node {
	switch n = d.follow(n); {
	case n == nil || !d.spend(n, 0):
	case refOf(n) != nil:
		p.note(unresolvedKey, d.identity(refOf(n)), "unresolved")
	case n.kind == want:
		return n
	case n.text != "" || len(n.items) > 0:
		d.fail(n, "expected %s here", map[kind]string{listKind: "a list", objectKind: "an object"}[want])
	}
	return nil
}

// object is like open, but returns an empty object in place of nil.
func (d *document) object(p *part, n *node) *node {
	return cmp.Or(d.open(p, n, objectKind), n.newObject())
}

func (d *document) parts() *part {
	top := &part{node: d.root}
	d.noteRest(top, d.root, "openapi", "swagger", "info", "servers", "paths", "webhooks", "components", "security",
		"host", "basePath", "schemes", "consumes", "produces", "definitions", "parameters", "responses",
		"securityDefinitions")
	servers := d.root.get("servers")
	for path, written := range d.open(top, d.root.get("paths"), objectKind).entries() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		d.addOperations(top, path, written, func(op *part, item *node) {
			op.path, op.security = path, cmp.Or(op.security, d.root.get("security"))
			for _, stated := range []*node{servers, item.get("servers"), op.node.get("servers")} {
				if stated = d.open(op, stated, listKind); len(stated.list()) > 0 {
					op.servers = stated
				}
			}
		})
	}
	webhooks := cmp.Or(d.root.get("webhooks"), d.root.get("x-webhooks"))
	for name, written := range d.open(top, webhooks, objectKind).entries() {
		d.addOperations(top, "webhook:"+name, written, func(op *part, _ *node) {
			op.toClient, op.security = true, cmp.Or(op.security, d.root.get("security"))
		})
	}
	return top
}

var (
	methods  = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}
	itemKeys = slices.Concat(methods, []string{"parameters", "servers", "$ref"})
	template = lazy.Regexp(`\{[^{}]*\}`)
)

// pathItem joins what stands beside a $ref with its target.
func (d *document) pathItem(parent *part, written *node) *node {
	item := d.open(parent, written, objectKind)
	if refOf(written) == nil || d.err != nil {
		return item
	}
	joined := written.newObject()
	for ; written != nil; written = d.target(refOf(written)) {
		for key, value := range written.entries() {
			d.spend(value, 0)
			joined.add(key, value)
		}
		if refOf(written) == nil {
			break
		}
	}
	return joined
}

func (d *document) addOperations(parent *part, path string, written *node, place func(op *part, item *node)) {
	item := d.pathItem(parent, written)
	for _, method := range methods {
		if item.get(method) == nil || !d.spend(item, len(path)) {
			continue
		}
		name := strings.ToUpper(method) + " " + path
		op := parent.add(operationRole, name, name, nil)
		op.in, op.node = method, d.object(op, item.get(method))
		op.security = op.node.get("security")
		place(op, item)
		d.noteRest(op, item, itemKeys...)
		d.noteRest(op, op.node, "operationId", "deprecated", "parameters", "requestBody", "responses", "callbacks",
			"security", "servers", "consumes", "produces", "schemes")
		d.addRequest(op, item)
		d.addResponses(op)
		d.addCallbacks(op)
	}
	if !slices.ContainsFunc(methods, func(m string) bool { return item.get(m) != nil }) {
		d.noteRest(parent, item, itemKeys...)
	}
}

func (d *document) addCallbacks(op *part) {
	// A callback may name itself.
	for above := op.parent; above != nil; above = above.parent {
		if above.node == op.node {
			return
		}
	}
	reverse := func(callback *part, _ *node) { callback.toClient = !op.toClient }
	for _, callback := range d.open(op, op.node.get("callbacks"), objectKind).entries() {
		for expression, item := range d.open(op, callback, objectKind).entries() {
			if !strings.HasPrefix(expression, "x-") {
				for op.hasCallback(expression) && d.spend(item, len(expression)) {
					expression += "'"
				}
				d.addOperations(op, expression, item, reverse)
			}
		}
	}
}

// hasCallback is needed as several callbacks may go to one address.
func (p *part) hasCallback(expression string) bool {
	return slices.ContainsFunc(methods, func(method string) bool {
		return p.child(operationRole, strings.ToUpper(method)+" "+expression) != nil
	})
}
