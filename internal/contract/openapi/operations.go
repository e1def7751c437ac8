package openapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	maxAliases = 8
	// maxFields bounds the fields of one body or parameter, of which the deepest go.
	maxFields = 500
	// A definition may list one nested field for so many of its bytes, beyond spareFields.
	bytesPerField = 40
	spareFields   = 1000
)

// lister lists fields, once for each schema.
type lister struct {
	*document
	known    map[pairKey][]schema.Field
	outlines map[*node]*outline
	left     int
	isCut    bool
}

// Operations lists the operations and webhooks. Their aliases are the operationId, and the name with each base path.
func (Format) Operations(ctx context.Context, source definition.Source,
) (operations []definition.Operation, gaps []string, err error) {
	d, err := read(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	l := &lister{document: d, known: map[pairKey][]schema.Field{}, outlines: map[*node]*outline{}, left: spareFields}
	for _, text := range source.Files {
		l.left += len(text) / bytesPerField
	}
	for _, op := range d.parts().children() {
		if d.err == nil {
			operations = append(operations, l.operation(op))
		}
	}
	if d.err != nil {
		return nil, nil, d.err
	}
	if l.isCut {
		gaps = append(gaps, "the schemas have too many fields to list, so the deepest are left out")
	}
	if unread := d.unresolved; len(unread) > 0 {
		const gap = "a $ref is not in the definition's files and is never fetched, at %s:%d (%d in all)"
		gaps = append(gaps, fmt.Sprintf(gap, unread[0].file, unread[0].line, len(unread)))
	}
	return operations, gaps, nil
}

func (l *lister) operation(op *part) definition.Operation {
	prose := cmp.Or(op.node.get("summary").String(), op.node.get("description").String())
	summary, _, _ := strings.Cut(strings.TrimSpace(prose), "\n")
	listed := definition.Operation{
		Name: op.name, Summary: strings.TrimSpace(summary), Deprecated: op.node.get("deprecated").isTrue(),
		File: op.node.file, Line: op.node.line,
	}
	if id := op.node.get("operationId").String(); id != "" {
		listed.Aliases = []string{id}
	}
	for _, server := range l.servers(op) {
		alias := strings.ToUpper(op.in) + " " + server.base + op.path
		hasBase := op.path != "" && server.base != ""
		if hasBase && len(listed.Aliases) < maxAliases && !slices.Contains(listed.Aliases, alias) {
			listed.Aliases = append(listed.Aliases, alias)
		}
	}
	parts := op.children()
	hasSuccess := slices.ContainsFunc(parts, (*part).isSuccess)
	for _, p := range parts {
		switch {
		case p.role == parameterRole:
			whole := schema.Field{Path: p.name, Types: l.outline(p.schema).types, Required: p.required}
			listed.Request = append(listed.Request, whole)
			for _, field := range l.fields(p) {
				field.Path = joinPath(p.name, field.Path)
				listed.Request = append(listed.Request, field)
			}
		case p.role == bodyRole:
			listed.Request = append(listed.Request, l.bodyFields(p)...)
		case p.isSuccess(), !hasSuccess && p.role == statusRole && p.name == "default":
			listed.Response = append(listed.Response, l.bodyFields(p)...)
		}
	}
	listed.Request, listed.Response = distinct(listed.Request), distinct(listed.Response)
	return listed
}

func distinct(fields []schema.Field) []schema.Field {
	slices.SortStableFunc(fields, func(a, b schema.Field) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(fields, func(a, b schema.Field) bool { return a.Path == b.Path })
}

func (l *lister) bodyFields(p *part) (fields []schema.Field) {
	var last *node
	for _, media := range p.children() {
		if media.role == mediaRole && l.skipAliases(media.schema) != last {
			last, fields = l.skipAliases(media.schema), append(fields, l.fields(media)...)
		}
	}
	return fields
}

// outline is a schema with its combinators merged.
type outline struct {
	types    []string
	required map[string]bool
	// holders are the schemas that declare its fields and items.
	holders []*node
	inner   map[bool][]named
}

func (l *lister) outline(schemas ...*node) *outline {
	o := &outline{}
	if len(schemas) == 1 && refOf(schemas[0]) != nil {
		target := l.skipAliases(schemas[0])
		if l.outlines[target] != nil {
			return l.outlines[target]
		}
		l.outlines[target] = o
	}
	var seen []*node
	var visit func(n *node, isBranch bool)
	visit = func(n *node, isBranch bool) {
		if n == nil || slices.Contains(seen, n) || !l.spend(n, len(seen)) || l.follow(n) == nil {
			return
		}
		seen, o.types = append(seen, n), append(o.types, n.get("type").texts()...)
		if isNullable(n) {
			o.types = append(o.types, "null")
		}
		if n.get("properties") != nil || n.get("items") != nil {
			o.holders = append(o.holders, n)
		}
		if n.get("properties") != nil && n.get("type") == nil {
			o.types = append(o.types, "object")
		}
		for _, name := range n.get("required").list() {
			store(&o.required, name.text, o.required[name.text] || !isBranch)
		}
		if ref := refOf(n); ref != nil {
			visit(l.target(ref), isBranch)
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			for _, branch := range n.get(keyword).list() {
				visit(branch, isBranch || keyword != "allOf")
			}
		}
	}
	for _, n := range schemas {
		visit(n, false)
	}
	o.types = sets.Sorted(o.types)
	return o
}

// fields goes breadth first, and lists a recursive type down to the field at which it recurs.
func (l *lister) fields(p *part) []schema.Field {
	type level struct {
		*outline
		path   string
		parent *level
	}
	recurs := func(above *level, o *outline) bool {
		for above != nil && !slices.Equal(above.holders, o.holders) {
			above = above.parent
		}
		return above != nil
	}
	key := pairKey{was: l.skipAliases(p.schema), toClient: p.toClient}
	fields, isKnown := l.known[key]
	if isKnown {
		l.spend(p.node, len(fields))
		return fields
	}
	for queue := []*level{{outline: l.outline(p.schema)}}; len(queue) > 0 && l.err == nil; queue = queue[1:] {
		at := queue[0]
		if len(fields) >= maxFields || l.left <= 0 && len(fields) > 0 {
			l.isCut = true
			break
		}
		inner := l.inside(at.outline, p.toClient)
		for _, field := range inner {
			path := joinPath(at.path, field.name)
			if field.name != "[]" {
				fields = append(fields, schema.Field{Path: path, Types: field.types, Required: at.required[field.name]})
			}
			if l.spend(p.node, len(path)) && len(field.holders) > 0 && !recurs(at, field.outline) {
				queue = append(queue, &level{field.outline, path, at})
			}
		}
		l.left -= len(inner)
	}
	l.known[key] = fields
	return fields
}

type named struct {
	name string
	*outline
}

// inside returns the fields that are sent in a direction, and then the items as "[]".
func (l *lister) inside(o *outline, toClient bool) []named {
	if inner, isKnown := o.inner[toClient]; isKnown || len(o.holders) == 0 {
		return inner
	}
	var inner []named
	declared := map[string][]*node{}
	declare := func(name string, n *node) {
		declared[name] = append(declared[name], n)
		if len(declared[name]) == 1 && (name == "[]" || !l.isHidden(n, toClient)) {
			inner = append(inner, named{name: name})
		}
	}
	for _, holder := range o.holders {
		for name, field := range l.follow(holder.get("properties")).entries() {
			declare(name, field)
		}
		if item := holder.get("items"); item != nil {
			declare("[]", item)
		}
	}
	for i := range inner {
		inner[i].outline = l.outline(declared[inner[i].name]...)
	}
	store(&o.inner, toClient, inner)
	return inner
}
