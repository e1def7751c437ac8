package textfile

import (
	"bytes"
	"unicode"
)

// OddSpace names what IsOddSpace finds, with the fix.
const OddSpace = "a no-break or other special space, as web pages leave in copied text: type a plain space"

// IsOddSpace is true of what looks like a space but is none to a parser.
func IsOddSpace(r rune) bool {
	return r > unicode.MaxASCII && unicode.Is(unicode.Zs, r)
}

// ExplainStrayText explains a syntax error by what saving, pasting or merging left in
// the text, whatever its format. It returns "" when there is nothing.
func ExplainStrayText(text []byte) string {
	if bytes.IndexByte(text, 0) >= 0 {
		return "it holds NUL bytes: save the file as UTF-8"
	}
	for line := range bytes.Lines(text) {
		switch {
		case bytes.HasPrefix(line, []byte("```")):
			return "it holds a Markdown code fence: remove the lines that start with ```"
		case bytes.HasPrefix(line, []byte("<<<<<<< ")):
			return "it holds the markers of a merge conflict: finish the merge"
		}
	}
	return ""
}
