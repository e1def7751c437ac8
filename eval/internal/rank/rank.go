// Package rank orders documents for a query, by BM25 or by embeddings.
package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/eval/internal/catalog"
)

// Lucene's defaults.
const (
	k1 = 1.2
	b  = 0.75
)

// BM25 is an index of documents.
type BM25 struct {
	postings map[string][]posting
	lengths  []float64
	mean     float64
}

type posting struct {
	document int
	count    float64
}

// NewBM25 indexes the documents.
func NewBM25(documents []string) *BM25 {
	index := &BM25{postings: map[string][]posting{}}
	for at, document := range documents {
		terms, counts := termsOf(document), map[string]float64{}
		for _, term := range terms {
			counts[term]++
		}
		for term, count := range counts {
			index.postings[term] = append(index.postings[term], posting{at, count})
		}
		index.lengths = append(index.lengths, float64(len(terms)))
		index.mean += float64(len(terms)) / float64(len(documents))
	}
	return index
}

// termsOf gives orders-db both whole and in pieces, so that an exact name ranks first.
func termsOf(text string) (terms []string) {
	for _, word := range catalog.Words(text) {
		terms = append(terms, word)
		pieces := strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
		if len(pieces) > 1 {
			terms = append(terms, pieces...)
		}
	}
	return terms
}

// Rank returns the positions of the documents that share a term with the query, best first.
func (index *BM25) Rank(query string) []int {
	scores := map[int]float64{}
	for _, term := range termsOf(query) {
		postings := index.postings[term]
		having := float64(len(postings))
		rarity := math.Log(1 + (float64(len(index.lengths))-having+0.5)/(having+0.5))
		for _, p := range postings {
			lengthNorm := 1 - b + b*index.lengths[p.document]/index.mean
			scores[p.document] += rarity * p.count * (k1 + 1) / (p.count + k1*lengthNorm)
		}
	}
	return bestFirst(scores)
}

// Nearest returns the positions of the documents by cosine similarity, best
// first. All vectors have one length.
func Nearest(documents [][]float32, query []float32) []int {
	scores := map[int]float64{}
	for at, document := range documents {
		var dot, square float64
		for i, value := range document {
			dot, square = dot+float64(value)*float64(query[i]), square+float64(value)*float64(value)
		}
		if square > 0 {
			scores[at] = dot / math.Sqrt(square)
		}
	}
	return bestFirst(scores)
}

func bestFirst(scores map[int]float64) []int {
	type scored struct {
		document int
		score    float64
	}
	all := make([]scored, 0, len(scores))
	for document, score := range scores {
		all = append(all, scored{document, score})
	}
	slices.SortFunc(all, func(x, y scored) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.document, y.document))
	})
	order := make([]int, len(all))
	for i := range all {
		order[i] = all[i].document
	}
	return order
}
