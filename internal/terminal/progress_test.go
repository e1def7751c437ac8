package terminal

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		progress := &Progress{To: &screen, Width: 20}
		after := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			progress.mutex.Lock()
			defer progress.mutex.Unlock()
			if screen.String() != want {
				t.Errorf("got %q, want %q", screen.String(), want)
			}
			screen.Reset()
		}
		progress.Step("a long step")
		after(showAfter-time.Millisecond, "")
		after(time.Millisecond, "\rccg: a long step (1")
		progress.Step("\x1b")
		after(tick, "\rccg: \\x1b (1 s)    ")
		_, _ = io.WriteString(progress.Messages(&screen), "warning\n")
		after(tick, "\r                   \rwarning\n\rccg: \\x1b (1 s)")
		_, _ = io.WriteString(progress.Results(&screen), "result\n")
		after(time.Minute, "\r               \rresult\n")
	})
}
