package terminal

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// gutter stands between columns, and before what belongs to the line above.
const gutter = "  "

// unbreakablePieces splits a text where a line may end. That is at spaces only, as a break at a hyphen would
// spoil a reference or a URL for copying, and not inside "ccg lint", "--flag value", "GET /path" or
// "prefix/annotation: value".
func unbreakablePieces(text string) (all []string) {
	holds := false
	for word := range strings.SplitSeq(text, " ") {
		bare := unpainted(word)
		if holds && !strings.HasPrefix(bare, "[") || len(all) > 0 && strings.HasPrefix(bare, "/") {
			all[len(all)-1] += " " + word
		} else {
			all = append(all, word)
		}
		isKey := strings.Contains(bare, "/") && strings.Index(bare, ":") == len(bare)-1
		holds = isKey || bare == "ccg" || strings.HasPrefix(bare, "--") && !strings.HasSuffix(bare, ".")
	}
	return all
}

// wrap fills lines. A word that is wider than a line stays whole, for the terminal to fold, unless it is of a script
// that is written without spaces.
func wrap(text string, width int) (lines []string) {
	if widthOf(text) <= width {
		return []string{text}
	}
	used := 0
	for _, piece := range unbreakablePieces(text) {
		switch size := widthOf(piece); {
		case len(lines) > 0 && used+1+size <= width:
			lines[len(lines)-1] += " " + piece
			used += 1 + size
			continue
		case size <= width:
			lines = append(lines, piece)
		default:
			for word := range strings.FieldsSeq(strings.ReplaceAll(piece, noBreak, " ")) {
				lines = append(lines, breakWide(word, width)...)
			}
		}
		used = widest(lines[max(len(lines)-1, 0):])
	}
	return lines
}

// breakWide cuts a word of wide characters into lines, and leaves any other as it is.
func breakWide(word string, width int) []string {
	if !isUnspaced(word) {
		return []string{word}
	}
	lines, used := []string{""}, 0
	for characters := measure.StringGraphemes(word); characters.Next(); used += characters.Width() {
		if used > 0 && used+characters.Width() > width {
			lines, used = append(lines, ""), 0
		}
		lines[len(lines)-1] += characters.Value()
	}
	return lines
}

// isUnspaced is true of Chinese or Japanese prose, and not of a path in those scripts.
func isUnspaced(word string) bool {
	isWide := func(r rune) bool { return displaywidth.Rune(r) > 1 }
	return !strings.Contains(word, "/") && strings.ContainsFunc(word, isWide)
}

func widest(texts []string) (width int) {
	for _, text := range texts {
		width = max(width, widthOf(text))
	}
	return width
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(width-widthOf(text), 0))
}

// hangingIndent puts a prefix before the first line, and as many spaces before the others.
func hangingIndent(prefix string, lines []string) (all []string) {
	for _, line := range lines {
		all, prefix = append(all, prefix+line), padded("", widthOf(prefix))
	}
	return all
}

// indented gives up a line's indent where only that makes it too wide.
func indented(lines []string, width int) (all []string) {
	for _, line := range lines {
		line = strings.TrimRight(gutter+line, " ")
		if bare := strings.TrimLeft(line, " "); widthOf(line) > width && !strings.Contains(bare, " ") &&
			!strings.HasPrefix(bare, codeMark) {
			line = bare
		}
		all = append(all, line)
	}
	return all
}
