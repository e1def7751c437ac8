package push

import (
	"errors"
	"slices"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/graph/graphtest"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// disk says what has become of the files of an earlier push.
type disk struct {
	emptied, deleted []string
	vacant           error
}

func (d disk) Emptied(file string) bool { return slices.Contains(d.emptied, file) }
func (d disk) Exists(input string) bool { return !slices.Contains(d.deleted, input) }
func (d disk) Text(string) string       { return "" }
func (d disk) Vacant() error            { return d.vacant }

// catalog defines the components with numbers from first up to, but without, end.
func catalog(first, end int, calls ...graph.Call) (claims graph.Claims) {
	for i := first; i < end; i++ {
		claims.Definitions = append(claims.Definitions, graphtest.Define(graphtest.Numbered("c", i)))
	}
	claims.Calls = calls
	return claims
}

func at(commit string, inputs ...string) graph.Source {
	source := onMain(commit)
	source.Inputs = inputs
	return source
}

func removalsBetween(held, next resolve.Input, files Files) *removals {
	removals, old := newRemovals(held.Source, next, files), map[string]*resolve.Record{}
	for _, record := range held.Records {
		old[record.Key()] = record
	}
	for _, record := range next.Records {
		if before := old[record.Key()]; before == nil || before.Digest() != record.Digest() {
			removals.add(before, record)
		}
		delete(old, record.Key())
	}
	for _, record := range old {
		removals.add(record, nil)
	}
	return removals
}

func TestRemovalsCheck(t *testing.T) {
	const one, two = "catalog :/one", "catalog :/two"
	for name, test := range map[string]struct {
		before, after graph.Claims
		held, next    graph.Source
		files         disk
		takeOver      bool
		refusal       string
	}{
		"a quarter":                   {before: catalog(0, 100), after: catalog(0, 75)},
		"more than a quarter":         {before: catalog(0, 100), after: catalog(0, 74), refusal: "26 of the 100 entities"},
		"most of a few":               {before: catalog(0, 6), after: catalog(0, 1)},
		"most of more than a few":     {before: catalog(0, 7), after: catalog(0, 1), refusal: "6 of the 7 entities"},
		"a whole small catalog":       {before: catalog(0, 2), after: catalog(2, 4), refusal: "2 of the 2 entities"},
		"a rename in the next commit": {before: catalog(0, 1), after: catalog(1, 2), held: at("a"), next: at("b")},
		"another folder": {
			before: catalog(0, 1), after: catalog(1, 2), held: at("a", one), next: at("b", two), refusal: "1 of the 1 entities",
		},
		"a move to another repository": {before: catalog(0, 2), after: catalog(2, 4), held: at("a"), next: onMain("b", forked), takeOver: true},
		"a take-over in one repository": {
			before: catalog(0, 2), after: catalog(2, 4), held: at("a"), next: at("b"), takeOver: true, refusal: "2 of the 2 entities",
		},
		"all calls":   {before: catalog(0, 2, graphtest.Call("a", "b")), after: catalog(0, 2), refusal: "all calls"},
		"other calls": {before: catalog(0, 2, graphtest.Call("a", "b")), after: catalog(0, 2, graphtest.Call("c", "d"))},
		"a forgotten path": {
			before: catalog(0, 9), after: catalog(0, 8), held: at("a", one, two), next: at("b", one), refusal: "lacks --" + two,
		},
		"a deleted path": {
			before: catalog(0, 9), after: catalog(0, 8), held: at("a", one, two), next: at("b", one), files: disk{deleted: []string{two}},
		},
		"an emptied file": {
			before: catalog(0, 9), after: catalog(0, 8), files: disk{emptied: []string{"catalog.yaml"}}, refusal: "catalog.yaml, which is empty now",
		},
	} {
		t.Run(name, func(t *testing.T) {
			held, next := resolve.NewInput(test.held, test.before), resolve.NewInput(test.next, test.after)
			wantRefusal(t, removalsBetween(held, next, test.files).check(test.takeOver), test.refusal)
		})
	}
}

func TestOnlyItsOwnRepositoryLeavesASourceWithoutEntities(t *testing.T) {
	files := disk{vacant: errors.New("no entity")}
	held := resolve.NewInput(at("a", "catalog :/"), catalog(0, 1))
	for _, test := range []struct {
		next graph.Source
		want error
	}{{at("b", "catalog :/"), nil}, {at("b", "catalog :/docs"), files.vacant}, {onMain("b", forked), files.vacant}} {
		if err := removalsBetween(held, resolve.Input{Source: test.next}, files).checkVacant(); !errors.Is(err, test.want) {
			t.Errorf("%q of %s gave %v, want %v", test.next.Inputs, test.next.Checkout.Repository, err, test.want)
		}
	}
}
