package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/catalog-context-graph/ccg/internal/logqueue"
)

const (
	// mostQueuedLogBytes is some 20,000 audit events.
	mostQueuedLogBytes = 8 << 20
	lostLinesMessage   = "log lines were lost, as standard error did not take them"
)

// logAsText keeps a stalled reader of standard error from stopping the server.
func logAsText() *logqueue.Queue {
	queue := logqueue.New(stderr, mostQueuedLogBytes, func(lost int) []byte {
		return fmt.Appendf(nil, "ccg: %d %s\n", lost, lostLinesMessage)
	})
	log.SetOutput(queue)
	return queue
}

// logAsJSON is logAsText, but makes every further line a JSON object, warnings too.
func logAsJSON() *logqueue.Queue {
	queue := logqueue.New(stderr, mostQueuedLogBytes, func(lost int) []byte {
		var line bytes.Buffer
		slog.New(slog.NewJSONHandler(&line, nil)).Error(lostLinesMessage, "lines", lost)
		return line.Bytes()
	})
	log.SetPrefix("")
	slog.SetLogLoggerLevel(slog.LevelWarn)
	slog.SetDefault(slog.New(slog.NewJSONHandler(queue, nil)))
	return queue
}

// flushAuditLog fails if lines are left behind, as then only the exit status can tell.
func flushAuditLog(queue *logqueue.Queue) error {
	if !queue.Flush(2 * time.Second) {
		return errors.New("the last " + lostLinesMessage)
	}
	return nil
}
