package sets_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

func TestResultsLeaveTheirArgumentAsItIs(t *testing.T) {
	given := []int{3, 0, 2, 3, -1}
	isPositive := func(value int) bool { return value > 0 }
	for name, each := range map[string]struct{ got, want any }{
		"Of":             {sets.Of(given), map[int]bool{-1: true, 0: true, 2: true, 3: true}},
		"OfWords":        {sets.OfWords(" a\n\tb a"), map[string]bool{"a": true, "b": true}},
		"Sorted":         {sets.Sorted(given), []int{-1, 0, 2, 3}},
		"Sorted of none": {sets.Sorted([]int{}), []int(nil)},
		"NonZero":        {sets.NonZero(given), []int{-1, 2, 3}},
		"Keys":           {sets.Keys(map[int]bool{2: false, 1: true}, map[int]bool{2: true, 0: true}), []int{0, 1, 2}},
		"Has":            {[]bool{sets.Has([]int{1, 3}, 3), sets.Has([]int{1, 3}, 2)}, []bool{true, false}},
		"Without":        {sets.Without(given, []int{7, 2, 0}), []int{3, 3, -1}},
		"Filter":         {sets.Filter(given, isPositive), []int{3, 2, 3}},
		"All":            {[]bool{sets.All(given[:1], isPositive), sets.All(given, isPositive)}, []bool{true, false}},
		"Map":            {sets.Map(given, isPositive), []bool{true, false, true, true, false}},
		"First":          {[][]int{sets.First(given, 2), sets.First(given[:1], 2)}, [][]int{{3, 0}, {3}}},
		"the argument":   {given, []int{3, 0, 2, 3, -1}},
	} {
		if diff := cmp.Diff(each.want, each.got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
