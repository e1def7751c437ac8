package main

import (
	"runtime/debug"
	"testing"
)

func TestPacingEndsWithTheSettingsThatItFound(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	const percent, limit = 123, 5 << 30
	defer debug.SetGCPercent(debug.SetGCPercent(percent))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))

	stop := paceCollector()
	if debug.SetMemoryLimit(-1) == limit {
		t.Error("pacing set no limit")
	}
	stop()
	if gotPercent, gotLimit := debug.SetGCPercent(percent), debug.SetMemoryLimit(-1); gotPercent != percent || gotLimit != limit {
		t.Errorf("pacing left %d%% and a limit of %d", gotPercent, gotLimit)
	}
}
