package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/internal/render"
)

// Progress is first shown after showAfter, and redrawn at each tick.
const showAfter, tick = time.Second, 200 * time.Millisecond

// Progress keeps one line of a terminal saying what is being done. It needs no escape sequence.
type Progress struct {
	// To is the terminal. Without one, nothing is shown.
	To    io.Writer
	Width int

	mutex sync.Mutex
	step  string
	began time.Time
	timer *time.Timer
	// shown is the width of what is on the screen.
	shown int
}

// Step names the work from here on.
func (p *Progress) Step(format string, values ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.step = render.Printable(fmt.Sprintf(format, values...))
	if p.timer == nil && p.To != nil {
		p.began, p.timer = time.Now(), time.AfterFunc(showAfter, p.draw)
	}
}

func (p *Progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	// A line that reached the last column could fold, and then not be erased.
	line := fmt.Sprintf("ccg: %s (%d s)", p.step, int(time.Since(p.began).Seconds()))
	line = padded(measure.TruncateString(line, p.Width-1, ""), p.shown)
	p.shown = widthOf(line)
	_, _ = io.WriteString(p.To, "\r"+line)
	p.timer.Reset(tick)
}

// Stop erases the line, until the next Step.
func (p *Progress) Stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}

func (p *Progress) erase() {
	if p.shown > 0 {
		_, _ = io.WriteString(p.To, "\r"+strings.Repeat(" ", p.shown)+"\r")
		p.shown = 0
	}
}

// Messages returns a writer for whole lines, below which the progress goes on.
func (p *Progress) Messages(to io.Writer) io.Writer {
	return writerFunc(func(text []byte) (int, error) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.erase()
		return to.Write(text)
	})
}

// Results returns a writer whose first use ends the progress.
func (p *Progress) Results(to io.Writer) io.Writer {
	return writerFunc(func(text []byte) (int, error) {
		p.Stop()
		return to.Write(text)
	})
}

type writerFunc func([]byte) (int, error)

func (write writerFunc) Write(text []byte) (int, error) {
	return write(text)
}
