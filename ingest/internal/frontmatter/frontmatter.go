// Package frontmatter reads Markdown that opens with YAML between two lines of "---".
package frontmatter

import (
	"bytes"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// MaxSize bounds a page.
const MaxSize = 8 << 20

// Page is a Markdown file.
type Page struct {
	// Matter is a mapping whose lines are the file's, or nil when there is none.
	Matter *yaml.Node
	// Body has plain line feeds, and no blank lines around it.
	Body string
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse reads text in UTF-8. With a fault, the page has no Matter.
func Parse(text []byte) (Page, *yamljson.Fault) {
	whole := lineEnds.Replace(string(textfile.Decode(text)))
	rest := strings.TrimLeft(whole, " \t\n")
	opening := 1 + strings.Count(whole[:len(whole)-len(rest)], "\n")
	first, rest, _ := strings.Cut(rest, "\n")
	if !isFence(first) {
		return Page{Body: trimmed(whole)}, nil
	}
	length := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			matter, fault := parseMatter(yamljson.Document{Text: []byte(rest[:length]), Line: opening + 1})
			return Page{Matter: matter, Body: trimmed(rest[length+len(line):])}, fault
		}
		length += len(line)
	}
	const unclosed = `the front matter is never closed: end it with a line of "---"`
	return Page{Body: trimmed(whole)}, &yamljson.Fault{Line: opening, Message: unclosed}
}

func isFence(line string) bool {
	return strings.TrimRight(line, " \t\n") == "---"
}

// trimmed keeps the first line's indentation, which means code in Markdown.
func trimmed(body string) string {
	blank := len(body) - len(strings.TrimLeft(body, " \t\n"))
	return strings.TrimRight(body[strings.LastIndexByte(body[:blank], '\n')+1:], " \t\n")
}

// standIn is a character for private use, which the parser takes for a letter.
const standIn = "\U0010FFFD"

// parseAroundQuestionMarks reads {text: Who pays?}, which YAML 1.2 allows and yaml.v3 refuses.
func parseAroundQuestionMarks(document yamljson.Document) []yamljson.Tree {
	document.Text = bytes.ReplaceAll(document.Text, []byte("?"), []byte(standIn))
	trees := document.Parse()
	for _, tree := range trees {
		if tree.Root != nil {
			restoreQuestionMarks(tree.Root)
		}
	}
	return trees
}

func restoreQuestionMarks(node *yaml.Node) {
	node.Value = strings.ReplaceAll(node.Value, standIn, "?")
	for _, child := range node.Content {
		restoreQuestionMarks(child)
	}
}

func parseMatter(document yamljson.Document) (*yaml.Node, *yamljson.Fault) {
	trees := document.Parse()
	if len(trees) > 0 && trees[0].Fault != nil {
		trees = parseAroundQuestionMarks(document)
	}
	var fault *yamljson.Fault
	switch {
	case len(trees) == 0:
		return nil, nil
	case trees[0].Fault != nil:
		fault = &yamljson.Fault{Line: trees[0].Fault.Line, Message: trees[0].Fault.Quoting()}
	case len(trees) > 1 || !yamljson.Of(trees[0].Root).IsMapping():
		const message = `the front matter must be one mapping of "key: value", with a space after each colon`
		fault = &yamljson.Fault{Line: document.Line, Message: message}

	default:
		return trees[0].Root, nil
	}
	if line := document.OddSpaceLine(); line > 0 {
		fault = &yamljson.Fault{Line: line, Message: "this line has " + textfile.OddSpace}
	}
	return nil, fault
}
