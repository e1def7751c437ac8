package openapi

import "cmp"

// This file reads what only OpenAPI 2.0 has. The library's conversion loses lines, collection formats and keywords.

// swaggerSchema returns the keywords that stand in a parameter itself.
func swaggerSchema(parameter *node) *node {
	return parameter.without("name", "in", "required", "deprecated", "collectionFormat", "allowEmptyValue",
		"allowReserved", "style", "explode")
}

func (d *document) addSwaggerBody(op *part, body, form *node) {
	if body != nil {
		if len(form.keys) > 0 {
			d.fail(body, "an operation has either a body or form parameters")
		}
		p := op.add(bodyRole, "", "", body)
		p.required = body.get("required").isTrue()
		d.noteRest(p, body, "name", "in", "required", "schema")
		d.addSwaggerContent(p, op, "consumes", cmp.Or(body.get("schema"), body.newObject()))
		return
	}
	first := form.items[0]
	schema, properties, required := first.newObject(), first.newObject(), first.newHere(listKind, "")
	for name, parameter := range form.entries() {
		properties.add(name, swaggerSchema(parameter))
		if parameter.get("required").isTrue() {
			required.items = append(required.items, parameter.get("name").newHere(textKind, name))
		}
	}
	schema.add("type", first.newHere(textKind, "object"))
	schema.add("properties", properties)
	schema.add("required", required)
	p := op.add(bodyRole, "", "", form)
	p.required = len(required.items) > 0
	d.addSwaggerContent(p, op, "consumes", schema)
	for _, media := range p.parts {
		for name, parameter := range form.entries() {
			if !d.spend(parameter, 0) {
				return
			}
			d.noteEncoding(media, name, parameter, parameter)
			if parameter.get("allowEmptyValue").isTrue() {
				media.note("allowEmptyValue", name, "true")
			}
		}
	}
}

// addSwaggerContent gives a schema each media type that the operation consumes or produces.
func (d *document) addSwaggerContent(p, op *part, key string, schema *node) {
	stated := cmp.Or(op.node.get(key), d.root.get(key))
	names := stated.texts()
	switch {
	case len(names) > 0:
	case p.role == bodyRole && p.node.get("in").String() != "body":
		names = []string{"application/x-www-form-urlencoded"}
	default:
		names = []string{"application/json"}
	}
	for _, name := range names {
		if d.spend(schema, len(name)) {
			media := p.addMedia(name)
			media.node, media.schema = cmp.Or(stated, schema), schema
		}
	}
}

func (d *document) swaggerServers(op *part) (servers []server) {
	host, base := d.root.get("host"), d.root.get("basePath")
	stated := cmp.Or(op.node.get("schemes"), d.root.get("schemes"))
	schemes := stated.texts()
	if len(schemes) == 0 {
		schemes = []string{""}
	}
	for _, scheme := range schemes {
		servers = append(servers, newServer(scheme, host.String(), base.String(), cmp.Or(base, host, stated)))
	}
	return servers
}
