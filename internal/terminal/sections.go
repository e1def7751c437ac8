package terminal

import (
	"strings"

	"github.com/catalog-context-graph/ccg/internal/render"
)

// Section is a part of a report that has no JSON.
type Section struct {
	Title string
	Items []string
	// IsDoubt marks what the reader should check. IsCode marks items to copy, which are never broken.
	IsDoubt, IsCode bool
}

// Sections lays out those that have items, each after an empty line.
func Sections(screen Screen, sections ...Section) string {
	var lines []string
	for _, section := range sections {
		if len(section.Items) == 0 {
			continue
		}
		with := strong
		if section.IsDoubt {
			with = doubt
		}
		lines = append(append(lines, ""), wrap(paint(with, render.Printable(section.Title)), screen.Width)...)
		for _, item := range section.Items {
			if item = render.Printable(item); section.IsCode || widthOf(gutter+item) <= screen.Width {
				lines = append(lines, gutter+item)
				continue
			}
			wrapped := wrap(item, screen.Width-2*len(gutter))
			lines = append(lines, indented(wrapped[:1], screen.Width)...)
			lines = append(lines, indented(hangingIndent(gutter, wrapped[1:]), screen.Width)...)
		}
	}
	return screen.withItsColours(strings.Join(append(lines, ""), "\n"))
}
