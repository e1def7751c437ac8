package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const (
	maxNesting = 256
	// maxAliased is the bytes that YAML aliases may repeat, besides twice the file's.
	maxAliased = 4 << 20
)

// parser gives each value its key's line and its file, and allows a large definition more aliases than yamljson does.
type parser struct {
	file string
	err  error
	// aliased is the bytes that aliases may still repeat.
	aliased int
	// rest is the JSON after the lines that have been counted.
	rest         string
	offset, line int
}

func parse(file, text string) (*node, error) {
	text = textfile.Decode(text)
	p := &parser{file: file, aliased: maxAliased + 2*len(text), rest: text, line: 1}
	// YAML refuses some of JSON's escapes, and is slower.
	if strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text)) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		return p.fromJSON(decoder, 0), p.err
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s:1: the file is empty", file)
	} else if err != nil {
		return nil, syntaxError(file, err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
		return nil, fmt.Errorf("%s:%d: a second YAML document follows", file, second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(file, err)
	}
	return p.fromYAML(first.Content[0], 0, false), p.err
}

var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxError(file string, err error) error {
	parts := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	return fmt.Errorf("%s:%d: it is neither YAML nor JSON: %.200s", file, max(line, 1), parts[2])
}

func (p *parser) fail(line int, format string, values ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.file, line, fmt.Sprintf(format, values...))
	}
}

func (p *parser) start(line, depth int) *node {
	if depth > maxNesting {
		p.fail(line, "it is nested more than %d deep", maxNesting)
	}
	return &node{file: p.file, line: line}
}

func (p *parser) add(object *node, key string, line int, value *node) {
	if object.get(key) != nil {
		p.fail(line, "the key %.80q is given twice", key)
	}
	value.line = line
	object.add(key, value)
}

// token reads JSON that is known to be valid.
func (p *parser) token(decoder *json.Decoder) (json.Token, int) {
	token, _ := decoder.Token()
	read := int(decoder.InputOffset()) - p.offset
	p.line, p.rest, p.offset = p.line+strings.Count(p.rest[:read], "\n"), p.rest[read:], p.offset+read
	return token, p.line
}

func (p *parser) fromJSON(decoder *json.Decoder, depth int) *node {
	token, line := p.token(decoder)
	n := p.start(line, depth)
	switch token := token.(type) {
	case string:
		n.kind, n.text = textKind, token
	case json.Number:
		n.kind, n.text = numberKind, string(token)
	case bool:
		n.kind, n.text = flagKind, strconv.FormatBool(token)
	case json.Delim:
		if n.kind = listKind; token == '{' {
			n.kind = objectKind
		}
		for p.err == nil && decoder.More() {
			if n.kind == listKind {
				n.items = append(n.items, p.fromJSON(decoder, depth+1))
				continue
			}
			key, line := p.token(decoder)
			name, _ := key.(string)
			p.add(n, name, line, p.fromJSON(decoder, depth+1))
		}
		p.token(decoder)
	}
	return n
}

func (p *parser) fromYAML(y *yaml.Node, depth int, isAliased bool) *node {
	if y.Kind == yaml.AliasNode {
		return p.fromYAML(y.Alias, depth, true)
	}
	n := p.start(y.Line, depth)
	if isAliased {
		if p.aliased -= 16 + len(y.Value); p.aliased < 0 {
			p.fail(y.Line, "its aliases repeat too much")
		}
	}
	switch {
	case p.err != nil:
	case y.Kind == yaml.SequenceNode:
		n.kind = listKind
		for _, item := range y.Content {
			n.items = append(n.items, p.fromYAML(item, depth+1, isAliased))
		}
	case y.Kind == yaml.MappingNode:
		p.fillObject(n, y, depth, isAliased)
	default:
		n.kind, n.text = scalar(y)
	}
	return n
}

func (p *parser) fillObject(n *node, y *yaml.Node, depth int, isAliased bool) {
	n.kind, n.keys, n.items = objectKind, make([]string, 0, len(y.Content)/2), make([]*node, 0, len(y.Content)/2)
	var merged []*node
	for i := 0; i < len(y.Content) && p.err == nil; i += 2 {
		key, value := y.Content[i], p.fromYAML(y.Content[i+1], depth+1, isAliased)
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if isAliased || key != y.Content[i] {
			p.aliased -= len(key.Value)
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			p.fail(key.Line, "a key is not text")
		case key.ShortTag() == "!!merge":
			merged = append(append(merged, value), value.list()...)
		default:
			p.add(n, key.Value, key.Line, value)
		}
	}
	for _, other := range merged {
		for key, value := range other.entries() {
			n.add(key, value)
		}
	}
}

func scalar(y *yaml.Node) (kind, string) {
	switch y.ShortTag() {
	case "!!null":
		return nullKind, ""
	case "!!bool":
		return flagKind, y.Value
	case "!!int", "!!float":
		if _, err := json.Number(y.Value).Float64(); err == nil && json.Valid([]byte(y.Value)) {
			return numberKind, y.Value
		}
		var number float64
		if y.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return numberKind, strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return textKind, y.Value
}
