package render

// This file puts other people's text into Markdown as code. Escaping
// would not do: GitHub makes links of bare addresses whatever is escaped.

import (
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var backticks = lazy.Regexp("`+")

func fenceFor(text, shortest string) string {
	for _, run := range backticks().FindAllString(text, -1) {
		shortest = max(shortest, run+"`")
	}
	return shortest
}

// MarkdownCode returns a code span of one line, in which no link, mention or markup comes alive.
func MarkdownCode[T ~string](text T) string {
	fence, line := fenceFor(string(text), "`"), Printable(string(text))
	if len(fence) > 1 || line == "" {
		line = " " + line + " "
	}
	return fence + line + fence
}

// MarkdownBlock returns a fenced block that the text cannot close. It must start a line.
func MarkdownBlock[T ~string](text T) string {
	fence := fenceFor(string(text), "```")
	return fence + "\n" + strings.TrimRight(strings.ToValidUTF8(string(text), "\uFFFD"), "\n") + "\n" + fence
}
