package yamljson

import (
	"bytes"
	"fmt"
	"iter"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// This file serves the readers of files that are YAML or JSON whatever their name, and may hold secrets.

var (
	jsonOpening = lazy.Regexp(`^[\s\[]*(?:\{\s*"|\]\s*$)`)
	// quotedCharacter is the one piece of input in a JSON syntax error.
	quotedCharacter = lazy.Regexp(`invalid character '.+?' `)
)

// OpensAsJSON reports whether a text is meant as JSON, even if it does not parse.
func OpensAsJSON(text []byte) bool {
	return jsonOpening().Match(textfile.Opening(text)) && !bytes.Contains(text, []byte("\n---"))
}

// ReadSecretJSON is ReadJSON with findings that quote nothing of the file.
func ReadSecretJSON(file string, text []byte) ([]Value, []graph.Finding) {
	values, findings := ReadJSON(file, text)
	for i, finding := range findings {
		findings[i].Message = quotedCharacter().ReplaceAllString(finding.Message, "an unexpected character ")
	}
	return values, findings
}

// Documents yields the documents of a YAML stream in memory.
func Documents(text []byte) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		// Reading from memory cannot fail.
		_ = Split(bytes.NewReader(text), int64(len(text)), func(batch Batch, _ bool) bool {
			for document := range batch.Documents {
				if !yield(document) {
					return false
				}
			}
			return true
		})
	}
}

// OddSpaceHint returns the end of a fault's message for a document with an OddSpaceLine, and otherwise "".
func (d Document) OddSpaceHint() string {
	if line := d.OddSpaceLine(); line > 0 {
		return fmt.Sprintf("; line %d has %s", line, textfile.OddSpace)
	}
	return ""
}
