package openapi

import (
	"cmp"
	"fmt"
	"mime"
	"slices"
	"strconv"
	"strings"
)

func (d *document) addRequest(op *part, item *node) {
	inPath := template().FindAllString(op.path, -1)
	var body *node
	form := op.node.newObject()
	// The operation's own parameters come first, and override those of its path.
	for _, holder := range []*node{op.node, item} {
		for _, written := range d.open(op, holder.get("parameters"), listKind).list() {
			n := d.open(op, written, objectKind)
			in, name := n.get("in").String(), n.get("name").String()
			key := in + " " + name
			switch {
			case n == nil:
				continue
			case in == "" || name == "" && in != "body":
				d.fail(n, `a parameter needs "name" and "in"`)
			case in == "body":
				body = cmp.Or(body, n)
				continue
			case in == "formData":
				form.add(name, n)
				continue
			case in == "header":
				key = strings.ToLower(key)
			case in == "path" && slices.Contains(inPath, "{"+name+"}"):
				key = fmt.Sprint(in, slices.Index(inPath, "{"+name+"}"))
			}
			if op.child(parameterRole, key) == nil {
				d.fillParameter(op.add(parameterRole, key, name, n), in)
			}
		}
	}
	// Clients send a parameter of the path even if it is not declared.
	for i, name := range inPath {
		if key := fmt.Sprint("path", i); op.child(parameterRole, key) == nil {
			n, schema := op.node.newObject(), op.node.newObject()
			schema.add("type", n.newHere(textKind, "string"))
			n.add("schema", schema)
			d.fillParameter(op.add(parameterRole, key, strings.Trim(name, "{}"), n), "path")
		}
	}
	if body != nil || len(form.keys) > 0 {
		d.addSwaggerBody(op, body, form)
	}
	if n := d.open(op, op.node.get("requestBody"), objectKind); n != nil {
		p := op.add(bodyRole, "", "", n)
		p.required = n.get("required").isTrue()
		d.noteRest(p, n, "required", "content")
		d.addContent(p)
	}
}

// fillParameter reads a parameter or a header.
func (d *document) fillParameter(p *part, in string) {
	n := p.node
	p.in, p.required, p.schema = in, in == "path" || n.get("required").isTrue(), n.get("schema")
	if p.schema == nil && n.get("content") == nil {
		p.schema = swaggerSchema(n)
	} else {
		d.noteRest(p, n, "name", "in", "required", "schema", "content", "deprecated", "style", "explode",
			"allowReserved", "allowEmptyValue")
	}
	for _, key := range []string{"allowReserved", "allowEmptyValue"} {
		if n.get(key).isTrue() {
			p.note(key, "", "true")
		}
	}
	p.note("style", "", d.style(n, in, p.schema))
	for name, media := range d.open(p, n.get("content"), objectKind).entries() {
		p.schema = media.get("schema")
		p.note("style", "", mediaKey(name))
	}
}

// style says how a value is written, and is empty for the default however that is said.
func (d *document) style(n *node, in string, schema *node) string {
	usual := "form"
	if in == "path" || in == "header" {
		usual = "simple"
	}
	style := cmp.Or(n.get("style").String(), usual)
	explode := n.get("explode").isTrue() || n.get("explode") == nil && style == "form"
	if d.version == "2.0" {
		format := cmp.Or(n.get("collectionFormat").String(), "csv")
		styles := map[string]string{"csv": style, "multi": style, "ssv": "spaceDelimited", "pipes": "pipeDelimited"}
		style = cmp.Or(styles[format], format)
		explode = format == "multi"
	}
	types := d.follow(schema).get("type").texts()
	if len(types) > 0 && !slices.Contains(types, "array") && !slices.Contains(types, "object") {
		if style == "label" || style == "matrix" {
			return style
		}
		return ""
	}
	if style == usual && explode == (style == "form") {
		return ""
	}
	return style + ", explode " + strconv.FormatBool(explode)
}

func (d *document) addResponses(op *part) {
	for status, written := range d.open(op, op.node.get("responses"), objectKind).entries() {
		if strings.HasPrefix(status, "x-") {
			continue
		}
		p := op.add(statusRole, strings.ToUpper(status), status, nil)
		p.node = d.object(p, written)
		for name, written := range d.open(p, p.node.get("headers"), objectKind).entries() {
			header := p.add(headerRole, strings.ToLower(name), name, nil)
			header.node = d.object(header, written)
			d.fillParameter(header, "header")
		}
		if schema := p.node.get("schema"); d.version == "2.0" && schema != nil {
			d.noteRest(p, p.node, "headers", "schema")
			d.addSwaggerContent(p, op, "produces", schema)
		} else {
			d.noteRest(p, p.node, "headers", "content", "links")
			d.addContent(p)
		}
	}
}

func (d *document) addContent(p *part) {
	for name, written := range d.open(p, p.node.get("content"), objectKind).entries() {
		media := p.addMedia(name)
		media.node = d.object(media, written)
		media.schema = media.node.get("schema")
		d.noteRest(media, media.node, "schema", "encoding")
		for field, encoding := range d.open(media, media.node.get("encoding"), objectKind).entries() {
			d.noteEncoding(media, field, encoding, d.follow(media.schema).get("properties").get(field))
			if rest := d.canonical(encoding.without("style", "explode")); rest != "{}" {
				media.note("encoding", field, rest)
			}
		}
	}
}

func (p *part) addMedia(name string) *part {
	key := mediaKey(name)
	if p.child(mediaRole, key) != nil {
		key = " " + name
	}
	return p.add(mediaRole, key, name, nil)
}

func (d *document) noteEncoding(media *part, field string, encoding, schema *node) {
	if style := d.style(encoding, "query", schema); style != "" {
		media.note("style", field, style)
	}
}

func mediaKey(name string) string {
	base, parameters, err := mime.ParseMediaType(name)
	if err != nil {
		return name
	}
	if strings.EqualFold(parameters["charset"], "utf-8") {
		delete(parameters, "charset")
	}
	return cmp.Or(mime.FormatMediaType(base, parameters), name)
}
