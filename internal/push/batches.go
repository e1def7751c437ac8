package push

import (
	"context"
)

// batch encodes one transaction of a load or a repair.
type batch func(*writer)

// inBatches cuts items into batches that weigh at most the limit. A heavier item gets a batch of its own.
func inBatches[T any](items []T, limit int, weigh func(T) int, write func(*writer, []T)) (batches []batch) {
	for len(items) > 0 {
		length, weight := 1, weigh(items[0])
		for ; length < len(items); length++ {
			if weight += weigh(items[length]); weight > limit {
				break
			}
		}
		part := items[:length]
		batches, items = append(batches, func(w *writer) { write(w, part) }), items[length:]
	}
	return batches
}

func weighing[T any](weight int) func(T) int {
	return func(T) int { return weight }
}

// commitEach commits the batches in order, and encodes each with a copy of blank while Neo4j works on the one
// before. It never retries, as a commit that reports a failure may still have happened.
func (l *lease) commitEach(ctx context.Context, blank writer, batches []batch, committed func()) error {
	encoded := make(chan writer, 1)
	encode := func(at int) {
		if w := blank; at < len(batches) {
			batches[at](&w)
			encoded <- w
		}
	}
	encode(0)
	for at := range batches {
		w := <-encoded
		go encode(at + 1)
		if err := l.commit(ctx, w.send); err != nil {
			return err
		}
		committed()
	}
	return nil
}
