package rank

import (
	"slices"
	"testing"
)

func TestBM25(t *testing.T) {
	index := NewBM25([]string{"orders in a db", "needs Orders-DB. and much else besides", "name: orders-db", "mail", "db", "db"})
	for query, want := range map[string][]int{
		"orders-db":  {2, 1, 0, 4, 5}, // the whole name, in the shorter document; then pieces; ties by position
		"db or mail": {3, 4, 5, 0, 2, 1},
		"absent":     {},
	} {
		if got := index.Rank(query); !slices.Equal(got, want) {
			t.Errorf("%q ranks %v, not %v", query, got, want)
		}
	}
}

func TestNearestIgnoresLength(t *testing.T) {
	if got := Nearest([][]float32{{50, 50}, {-1, 0}, {0.1, 0}}, []float32{2, 0}); !slices.Equal(got, []int{2, 0, 1}) {
		t.Errorf("the order is %v", got)
	}
}
