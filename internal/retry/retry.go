// Package retry repeats work that fails temporarily.
package retry

import (
	"context"
	"errors"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

// Do repeats work while it fails temporarily, for about as long as patience.
func Do[T any](ctx context.Context, patience time.Duration, work func() (T, error)) (T, error) {
	giveUp := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; ; pause = min(3*pause, time.Second) {
		result, err := work()
		if !errors.Is(err, graph.ErrTemporary) || time.Now().Add(pause).After(giveUp) {
			return result, err
		}
		if err := Sleep(ctx, pause); err != nil {
			return result, err
		}
	}
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
