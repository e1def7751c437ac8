package yamljson

import (
	"bytes"
	"sort"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

var parserMessage = lazy.Regexp(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// explain returns the line of a syntax error, its cause and the likely fix.
func explain(text []byte, err error) (line int, message string) {
	parts := parserMessage().FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(parts[1])
	if len(text) <= LargeDocument && bytes.Contains(text, []byte("\n")) {
		line = firstBadLine(text)
	}

	cause, written := parts[2], lineOf(text, line)
	switch {
	case strings.HasPrefix(cause, "unknown anchor"):
		// The parser's message quotes the value, which may be a password.
		cause = `a value that starts with "*" needs quotes, or an anchor earlier in the same document`
	case textfile.ExplainStrayText(text) != "":
		cause = textfile.ExplainStrayText(text)
	case strings.HasPrefix(strings.TrimLeft(written, " "), "\t"):
		cause = "this line is indented with a tab: indent with spaces"
	case strings.Contains(cause, "cannot start any token"):
		cause += `: quote a value that starts with "@", "%" or a backtick`
	case strings.Contains(cause, "mapping values are not allowed"):
		cause += `: check the indentation, and quote a value that holds ": "`
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "expected '-'"):
		cause += ": check the indentation"
	}
	return max(line, 1), "not valid YAML: " + cause
}

// firstBadLine finds the fewest lines that fail as the whole text does. The
// parser's own number is often that of the enclosing block, one short, or absent.
func firstBadLine(text []byte) int {
	// The parser takes a position on its first line for no position.
	text = append([]byte("\n"), text...)
	var ends []int
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	_, whole := parse(text)
	return sort.Search(len(ends)-1, func(i int) bool {
		_, err := parse(text[:ends[i]])
		return err != nil && whole != nil && err.Error() == whole.Error()
	})
}

// lineOf returns a line of text, counting from 1, or "".
func lineOf(text []byte, number int) string {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return string(line)
		}
	}
	return ""
}

// oddSpace matches a space that YAML takes for a letter, in the indentation
// or beside the colon of a key.
var oddSpace = lazy.Regexp(`(?m)^[ \t-]*(?:[\w./-]+:?)?[^\P{Zs} ]`)

// OddSpaceLine returns the line of a likely cause of faults that no editor
// shows, or zero.
func (d Document) OddSpaceLine() int {
	if !bytes.ContainsFunc(d.Opening(), textfile.IsOddSpace) {
		return 0
	}
	match := oddSpace().FindIndex(d.Opening())
	if match == nil {
		return 0
	}
	return d.Line + bytes.Count(d.Text[:match[0]], []byte("\n"))
}
