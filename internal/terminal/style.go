package terminal

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// style is an escape sequence. The colours are of the terminal's own sixteen, which suit its background.
type style string

const (
	strong style = "\x1b[1m"
	faint  style = "\x1b[2m"
	alarm  style = "\x1b[1;31m"
	doubt  style = "\x1b[33m"
	calm   style = "\x1b[32m"
	reset        = "\x1b[m"
)

// noBreak is a non-breaking space. Like a style, it cannot come from a result, whose controls are escaped.
const noBreak = "\x1f"

// highlights are the values that stand out, by their field's name. The word is always there, with or
// without its colour.
var highlights = map[string]style{
	"impact down": alarm, "impact degraded": doubt, "impact delayed": doubt, "action page": alarm,
	"class breaking": alarm, "class suspicious": doubt, "severity error": alarm, "severity warning": doubt,
	"compatible no": alarm, "compatible unknown": doubt, "compatible yes": calm, "level high": alarm,
	"defined no": doubt, "stale yes": doubt, "status failed": alarm, "effect lost": alarm, "evidence inferred": doubt,
}

// paint styles each word by itself, so that a line may end after any.
func paint(with style, text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		// After ##, render.LogSafe would take a style's bracket for a command to a CI runner.
		if word != "" && !strings.Contains(word, "#") {
			words[i] = string(with) + word + reset
		}
	}
	return strings.Join(words, " ")
}

func highlighted(name, value string) string {
	if with, isHighlighted := highlights[name+" "+value]; isHighlighted {
		return paint(with, value)
	}
	return value
}

func unpainted(text string) string {
	for _, sequence := range []style{strong, faint, alarm, doubt, calm, reset} {
		text = strings.ReplaceAll(text, string(sequence), "")
	}
	return text
}

func unbreakable(text string) string {
	return strings.ReplaceAll(text, " ", noBreak)
}

var measure = displaywidth.Options{ControlSequences: true}

// widthOf counts the columns that a text takes.
func widthOf(text string) int {
	return measure.String(text) + strings.Count(text, noBreak)
}
