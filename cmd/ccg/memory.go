package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector suits Go's garbage collector to a process that reads files.
// Parsing makes about eight times as much garbage as it keeps, and the default
// collects too often while little is kept, and too late after that. This lets
// garbage fill a small container and no more, until what is kept outgrows it.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const container, saving = 230 << 20, 120 << 20
	debug.SetGCPercent(400)
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for limit := int64(0); ; time.Sleep(50 * time.Millisecond) {
			metrics.Read(live)
			if next := max(container, 2*int64(live[0].Value.Uint64())-saving); next != limit {
				limit = next
				debug.SetMemoryLimit(limit)
			}
		}
	}()
}
