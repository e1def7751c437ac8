package contracts

import (
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file takes credentials out of a definition, and leaves its syntax and its lines as they are.
// Redacting it as plain text would not: in "token: ID!", what follows the name is a type.

func (d *Digest) withoutCredentials(format, text string) string {
	if format != contract.OpenAPI {
		return redactCode(text)
	}
	root := d.trees[string(normalized([]byte(text)))]
	skipped := strings.Count(strings.TrimSuffix(text, strings.TrimLeftFunc(text, unicode.IsSpace)), "\n")
	if root == nil {
		var fault *yamljson.Fault
		if root, fault = yamljson.Parse([]byte(text), 1); fault != nil {
			return redactKeepingLines(text)
		}
		skipped = 0
	}
	w := lineKeepingWriter{line: 1 - skipped, changes: map[*yaml.Node]string{}}
	w.redact(root, "", false)
	if len(w.changes) == 0 {
		return text
	}
	w.write(root, 0)
	return w.String() + "\n"
}

// lineKeepingWriter writes a tree as JSON in which each key stays on its line.
type lineKeepingWriter struct {
	writer
	line int
	// changes holds the new values of the nodes that have a credential, in themselves or in a comment.
	changes map[*yaml.Node]string
}

// redact finds credentials by the same rules as in a schema. The name is that of the nearest property or parameter,
// and isData says that the node lies in an example, a default or an extension.
func (w *lineKeepingWriter) redact(node *yaml.Node, name string, isData bool) {
	w.note(node, node.Value)
	switch node.Kind {
	case yaml.ScalarNode:
		if isData {
			w.note(node, byKeyAndShape(name, node.Value))
		} else {
			w.note(node, redact.Text(node.Value))
		}
	case yaml.MappingNode:
		w.redactMembers(node, name, isData)
	default:
		for _, item := range node.Content {
			w.redact(item, name, isData)
		}
	}
}

func (w *lineKeepingWriter) redactMembers(node *yaml.Node, name string, isData bool) {
	if stated := yamljson.Of(node).ScalarAt("name"); stated != "" && !isData {
		name = stated
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0].Value, pair[1]
		w.note(pair[0], redact.Shapes(key))
		switch {
		case key == "$ref":
			w.note(value, redact.Name(value.Value))
		case isData && key == "value":
			w.redact(value, name, true)
		case isData || strings.HasPrefix(key, "x-") && key != "x-example":
			w.redact(value, key, true)
		case key == "examples" && value.Kind == yaml.MappingNode:
			for example := range slices.Chunk(value.Content, 2) {
				w.redact(example[1], name, true)
			}
		case key == "default" && value.Kind != yaml.MappingNode,
			key == "example", key == "examples", key == "x-example":
			w.redact(value, name, true)
		case slices.Contains(namesMembers, key) && value.Kind == yaml.MappingNode:
			for member := range slices.Chunk(value.Content, 2) {
				w.note(member[0], redact.Shapes(member[0].Value))
				w.redact(member[1], member[0].Value, false)
			}
		case (key == "const" || key == "pattern") && value.Kind == yaml.ScalarNode:
			w.note(value, redact.Shapes(value.Value))
		default:
			w.redact(value, name, false)
		}
	}
}

// namesMembers lists the keywords under which keys are names, and no keywords.
var namesMembers = slices.Concat(namingKeywords, []string{"schemas", "headers", "variables", "parameters"})

func (w *lineKeepingWriter) note(node *yaml.Node, value string) {
	comments := node.HeadComment + node.LineComment + node.FootComment
	if value != node.Value && literalOf(node) == "" || comments != "" && redact.Text(comments) != comments {
		w.changes[node] = value
	}
}

func (w *lineKeepingWriter) write(node *yaml.Node, depth int) {
	switch node.Kind {
	case yaml.MappingNode:
		w.WriteByte('{')
		for pair := range slices.Chunk(node.Content, 2) {
			w.begin(pair[0], depth)
			w.WriteString(w.quoted(pair[0]) + ": ")
			w.write(pair[1], depth+1)
		}
		w.WriteByte('}')
	case yaml.SequenceNode:
		w.WriteByte('[')
		for _, item := range node.Content {
			w.begin(item, depth)
			w.write(item, depth+1)
		}
		w.WriteByte(']')
	default:
		if literal := literalOf(node); literal != "" {
			w.WriteString(literal)
		} else {
			w.WriteString(w.quoted(node))
		}
	}
}

// begin writes line breaks up to the line of a member or an item.
func (w *lineKeepingWriter) begin(node *yaml.Node, depth int) {
	w.separate()
	if node.Line > w.line {
		w.WriteString(strings.Repeat("\n", node.Line-w.line) + strings.Repeat("  ", depth+1))
		w.line = node.Line
	}
}

func (w *lineKeepingWriter) quoted(node *yaml.Node) string {
	value, changed := w.changes[node]
	if !changed {
		value = node.Value
	}
	var alone writer
	alone.string(value)
	return alone.String()
}

// prose matches the strings and the comments of Protobuf and GraphQL, and captures what they hold.
var prose = lazy.Regexp(
	`"""((?s:.*?))"""|"((?:\\.|[^"\\\n])*)"|(?://|#)(.*)|/\*((?s:.*?))\*/|'((?:\\.|[^'\\\n])*)'`)

// defaulted matches a GraphQL argument or a Protobuf field up to its default value, and captures its name.
var defaulted = lazy.Regexp(`(\w+)\s*(?::[\s\w!\[\]]+=[\s\[]*|=\s*\d+\s*\[.*\bdefault\s*=\s*)$`)

func redactCode(text string) string {
	const longestDeclaration = 200
	var safe strings.Builder
	for {
		next := strings.IndexAny(text, `"'/#`)
		if next < 0 {
			return safe.String() + redact.Shapes(text)
		}
		match := prose().FindStringSubmatchIndex(text[next:])
		if match == nil {
			return safe.String() + redact.Shapes(text)
		}
		bounds := slices.DeleteFunc(match[2:], func(at int) bool { return at < 0 })
		start, end, after := next+bounds[0], next+bounds[1], next+match[1]
		code, held := text[:next+match[0]], text[start:end]
		name := defaulted().FindStringSubmatch(tailIfAssigning(code, longestDeclaration))
		if name != nil && redact.Pair(name[1], held) {
			held = redact.Mark
		} else if strings.HasSuffix(code, ":") && text[start-1] == '/' {
			// A URL outside a string reads as a comment.
			held = strings.TrimPrefix(redact.Text("://"+held), "://")
		}
		safe.WriteString(redact.Shapes(code) + text[len(code):start] + redactKeepingLines(held) + text[end:after])
		text = text[after:]
	}
}

// tailIfAssigning returns the last line of code that ends in "=", and else "", as the pattern is slow.
func tailIfAssigning(code string, most int) string {
	if !strings.HasSuffix(strings.TrimRight(code, " \t["), "=") {
		return ""
	}
	return code[max(0, len(code)-most, strings.LastIndexByte(code, '\n')):]
}

func redactKeepingLines(text string) string {
	safe := redact.Text(text)
	return safe + strings.Repeat("\n", max(0, strings.Count(text, "\n")-strings.Count(safe, "\n")))
}
