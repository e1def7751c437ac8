// Package terminal lays out a result for people: its conclusion, the rows that matter, its doubts, and how to see the
// rest. It works from the result's JSON, so people and programs are told the same, and a field that it has never heard
// of is shown like any other.
package terminal

import (
	"math"
	"os"
	"strconv"

	"golang.org/x/term"
)

// A terminal that does not know its size is taken to have usualWidth. Lines for a pipe have no limit.
const usualWidth, leastWidth, anyWidth = 80, 20, math.MaxInt16

// Screen is where text goes.
type Screen struct {
	Width  int
	Colour bool
}

// ScreenOf describes a file by its size and the environment. It sends the terminal nothing.
func ScreenOf(file *os.File) Screen {
	screen := Screen{Width: anyWidth}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil {
		// Windows Terminal sets no TERM, and neither does the old console, which would print the sequences.
		kind := os.Getenv("TERM")
		knowsColours := kind != "dumb" && kind+os.Getenv("WT_SESSION") != ""
		screen = Screen{Width: width, Colour: knowsColours && os.Getenv("NO_COLOR") == ""}
	}
	if columns, _ := strconv.Atoi(os.Getenv("COLUMNS")); columns > 0 {
		screen.Width = min(columns, anyWidth)
	} else if screen.Width <= 0 {
		screen.Width = usualWidth
	}
	screen.Width = max(screen.Width, leastWidth)
	return screen
}

// withItsColours removes the styles from a text, unless the screen shows colours.
func (s Screen) withItsColours(text string) string {
	if s.Colour {
		return text
	}
	return unpainted(text)
}
