package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// object is a JSON object that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

func (o object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

func (o object) has(name string) bool {
	return o.index(name) >= 0
}

func (o object) get(name string) any {
	if at := o.index(name); at >= 0 {
		return o[at].value
	}
	return nil
}

// text returns a member on one line, or "" if there is none.
func (o object) text(name string) string {
	if !o.has(name) {
		return ""
	}
	return inline(o.get(name))
}

// take removes a member, and leaves copies of the object as they are.
func (o *object) take(name string) any {
	value := o.get(name)
	o.drop(name)
	return value
}

func (o *object) drop(names ...string) {
	*o = sets.Filter(*o, func(m member) bool { return !slices.Contains(names, m.name) })
}

// takeText takes a member to put it into a sentence, and returns "" if there is none.
func (o *object) takeText(name string) string {
	if value := o.take(name); value != nil {
		return highlighted(name, inline(value))
	}
	return ""
}

func (o *object) takeStrong(name string) string {
	return paint(strong, o.takeText(name))
}

// textsOf returns each item of a list on one line.
func textsOf(value any) (texts []string) {
	items, _ := value.([]any)
	for _, item := range items {
		texts = append(texts, inline(item))
	}
	return texts
}

func numberOf(value any) int {
	if counted, isInt := value.(int); isInt {
		return counted
	}
	number, _ := value.(json.Number)
	whole, _ := number.Int64() // What is no number counts nothing.
	return int(whole)
}

// rowsOf returns the objects of a list, unless it holds anything else.
func rowsOf(value any) (rows []object) {
	items, _ := value.([]any)
	for _, item := range items {
		row, isRow := item.(object)
		if !isRow {
			return nil
		}
		rows = append(rows, row)
	}
	return rows
}

// code holds lines that people copy, which are never wrapped, and prose those of a document.
type (
	code  []string
	prose []string
)

// These fields hold JSON or text of many lines, which a table would garble.
var (
	codeFields  = []string{"schema", "schema_text", "payload", "payload_text", "mermaid", "yaml", "front_matter"}
	proseFields = []string{"text", "markdown"}
)

// shortJSON is how many bytes of JSON stay on one line.
const shortJSON = 60

// decode returns an object, a []any, code, prose or a scalar. Every text in it is printable.
func decode(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	if text, isText := token.(string); isText {
		return render.Printable(text), nil
	} else if token != json.Delim('{') && token != json.Delim('[') {
		return token, err
	}
	members, items := object{}, []any{}
	for decoder.More() {
		item, err := decode(decoder)
		if name, _ := item.(string); err == nil && token == json.Delim('{') {
			item, err = decodeField(decoder, name)
			members = append(members, member{name, item})
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || token == json.Delim('[') {
		return items, err
	}
	return members, nil
}

func decodeField(decoder *json.Decoder, name string) (any, error) {
	isCode := slices.Contains(codeFields, name)
	if !isCode && !slices.Contains(proseFields, name) {
		return decode(decoder)
	}
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil || string(raw) == "null" {
		return nil, err
	}
	text := string(raw)
	if json.Unmarshal(raw, &text) != nil && len(raw) > shortJSON {
		var indented bytes.Buffer
		_ = json.Indent(&indented, raw, "", "  ") // The decoder has passed it.
		text = indented.String()
	}
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\t", "    ")) {
		lines = append(lines, render.Printable(strings.TrimRight(line, "\r\n")))
	}
	switch {
	case isCode && len(lines) > 0:
		return code(lines), nil
	case len(lines) > 1:
		return prose(lines), nil
	default:
		return strings.Join(lines, ""), nil
	}
}

// merged joins the members that people read as one: a list and the count of its rest, a file and its line.
func merged(o object) object {
	for _, m := range o {
		items, isList := m.value.([]any)
		origin, _ := m.value.(object)
		var joined any
		switch {
		case isList && numberOf(o.get(m.name+"_omitted")) > 0:
			joined = append(slices.Clip(items), rest(numberOf(o.take(m.name+"_omitted"))))
		case m.name == "file" && numberOf(o.get("line")) > 0:
			joined = inline(m.value) + ":" + inline(o.take("line"))
		case m.name == "impact" && o.get("by_default") == true:
			o.drop("by_default")
			joined = highlighted(m.name, inline(m.value)) + noBreak + "(assumed)"
		case m.name == "origin" && origin.has("file"):
			// The source matters only if it was named.
			if origin = merged(origin); origin.get("source") == "default" {
				origin.drop("source")
			}
			if joined = inline(origin.take("file")); len(origin) > 0 {
				joined = fmt.Sprintf("%s (%s)", joined, inline(origin))
			}
		default:
			continue
		}
		o = slices.Clone(o)
		o[o.index(m.name)].value = joined
	}
	return o
}

// rest ends a list that was cut, and counts what is missing.
type rest int

// inline writes any value on one line.
func inline(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case bool:
		return map[bool]string{true: "yes", false: "no"}[value]
	case rest:
		return unbreakable(paint(doubt, fmt.Sprintf("and %d more", value)))
	case code:
		return strings.Join(value, " ")
	case prose:
		return strings.Join(value, " ")
	case []any:
		for _, item := range value {
			parts = append(parts, inline(item))
		}
	case object:
		for _, m := range merged(value) {
			parts = append(parts, m.name+noBreak+highlighted(m.name, inline(m.value)))
		}
	default:
		return fmt.Sprint(value)
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}
