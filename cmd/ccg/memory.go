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
// The returned function brings the default back, which answers calls faster.
func paceCollector() (stop func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(400), debug.SetMemoryLimit(memoryLimit(0))
	stopping := make(chan struct{})
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for tick, paced := time.Tick(50*time.Millisecond), memoryLimit(0); ; {
			select {
			case <-stopping:
				return
			case <-tick:
			}
			metrics.Read(live)
			if next := memoryLimit(int64(live[0].Value.Uint64())); next != paced {
				paced = next
				debug.SetMemoryLimit(paced)
			}
		}
	}()
	return func() {
		stopping <- struct{}{}
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}

// memoryLimit leaves room for garbage. The runtime's own needs and half-empty
// spans count against the limit too, and take about a quarter of what is live.
func memoryLimit(live int64) int64 {
	const container, saving = 220 << 20, 160 << 20
	return max(container, 2*live+live/4-saving)
}
