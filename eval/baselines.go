package eval

import (
	"context"
	"fmt"
	"github.com/catalog-context-graph/ccg/eval/internal/endpoint"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/eval/internal/question"
	"github.com/catalog-context-graph/ccg/eval/internal/rank"
	"github.com/catalog-context-graph/ccg/graph"
)

// iterate simulates an agent that has a catalog API, and always fetches the right entity next.
func (e *evaluation) iterate(ctx context.Context) {
	e.measure(ctx, "iterative", func(t *trial) outcome {
		refs := slices.Concat(t.trail.Levels...)
		if t.Kind == question.Path {
			// The agent stops at the first entity that names the far end.
			needsEnd := func(ref graph.Ref) bool { return slices.Contains(e.catalog.Needs[ref], t.To) }
			if last := slices.IndexFunc(refs, needsEnd); last >= 0 {
				refs = refs[:last+1]
			}
		}
		refs = refs[:min(len(refs), e.MaxCalls)]
		return e.fetch(t, refs, len(refs))
	})
	e.measure(ctx, "iterative-batched", func(t *trial) outcome {
		levels := t.trail.Levels[:min(len(t.trail.Levels), e.MaxCalls)]
		return e.fetch(t, slices.Concat(levels...), len(levels))
	})
}

func (e *evaluation) fetch(t *trial, refs []graph.Ref, calls int) outcome {
	var text strings.Builder
	for _, ref := range refs {
		text.WriteString(e.documents.Fetch(ref))
	}
	return e.scoreText(t, text.String()).withCost(calls, text.Len())
}

// queries returns the question as asked, and the names in it alone.
func (t *trial) queries() []string {
	return []string{t.Ask, strings.TrimSpace(t.About.Name() + " " + t.To.Name())}
}

func (e *evaluation) retrieveByWords(ctx context.Context) {
	e.retrieve(ctx, "bm25", rank.NewBM25(e.documents.Texts).Rank, nil)
}

func (e *evaluation) retrieveByMeaning(ctx context.Context) {
	if e.Embeddings.URL == "" {
		return
	}
	var texts []string
	for _, text := range e.documents.Texts {
		texts = append(texts, strings.ToValidUTF8(text[:min(len(text), e.EmbedBytes)], ""))
	}
	positions := map[string]int{}
	for _, t := range e.trials {
		for _, query := range t.queries() {
			if _, known := positions[query]; !known {
				positions[query], texts = len(texts), append(texts, query)
			}
		}
	}
	e.Logf("embedding %d texts with %s", len(texts), e.Embeddings.Model)
	vectors, err := endpoint.New(e.Embeddings.URL, e.Embeddings.Model, e.Embeddings.Key).Embed(ctx, texts)
	e.retrieve(ctx, "dense", func(query string) []int {
		return rank.Nearest(vectors[:len(e.documents.Texts)], vectors[positions[query]])
	}, err)
}

// retrieve scores the top k of whichever query did better, for each k. With a
// failure, it records that in place of every score.
func (e *evaluation) retrieve(ctx context.Context, method string, rank func(query string) []int, failure error) {
	ranked := map[string][]int{}
	for _, k := range e.K {
		e.measure(ctx, fmt.Sprintf("%s@%d", method, k), func(t *trial) (best outcome) {
			if failure != nil {
				return outcome{err: failure}
			}
			for i, query := range t.queries() {
				if _, known := ranked[query]; !known {
					all := rank(query)
					ranked[query] = slices.Clone(all[:min(len(all), slices.Max(e.K))])
				}
				var text strings.Builder
				for _, at := range ranked[query][:min(len(ranked[query]), k)] {
					text.WriteString(e.documents.Texts[at])
				}
				tried := e.scoreText(t, text.String()).withCost(1, text.Len())
				if i == 0 || len(tried.found) > len(best.found) {
					best = tried
				}
				if k == slices.Max(e.K) && (t.retrieved == "" || len(tried.found) > t.retrievedFinds) {
					t.retrieved, t.retrievedFinds = text.String(), len(tried.found)
				}
			}
			return best
		})
	}
}
