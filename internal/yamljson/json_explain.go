package yamljson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// checkSyntax returns where and why text is not JSON.
func checkSyntax(text []byte) (offset int, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return 0, errors.New("the file is empty")
	}
	if json.Valid(text) {
		return 0, nil
	}
	err = json.Unmarshal(text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	return offset, fmt.Errorf("not valid JSON: %s", explainJSON(text, offset, err.Error()))
}

// explainJSON puts the usual mistakes in plainer words than the decoder's cause.
func explainJSON(text []byte, offset int, cause string) string {
	if debris := textfile.ExplainStrayText(text); debris != "" {
		return debris
	}
	before, rest := bytes.TrimSpace(text[:offset]), text[offset:]
	found, _ := utf8.DecodeRune(rest)
	switch {
	case strings.Contains(cause, "unexpected end"):
		return "it ends too soon: the file is cut short, or lacks a closing bracket"
	case strings.Contains(cause, "in string"):
		return cause + `: close the quotes, and write \\ for a backslash, \n for a line break and \t for a tab`
	case (found == ']' || found == '}') && bytes.HasSuffix(before, []byte(",")):
		return "a comma follows the last item: remove it"
	case found == '/' || found == '#':
		return "it holds a comment: remove it"
	case strings.ContainsRune("'‘’“”„", found):
		return fmt.Sprintf(`it has %c for a quotation mark: write "`, found)
	case textfile.IsOddSpace(found):
		return "it has " + textfile.OddSpace
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		return "it has NaN or Infinity for a number: write null"
	default:
		return cause
	}
}
