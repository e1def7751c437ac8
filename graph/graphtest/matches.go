package graphtest

import (
	"fmt"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

func matchesConform(t *testing.T, reader graph.Reader) {
	is := func(attribute string, values ...string) graph.Condition {
		return graph.Condition{Attribute: attribute, Values: values}
	}
	matching := func(budget int, where ...graph.Condition) graph.Walk {
		query := graph.WalkQuery{Direction: graph.Matches, Where: where, Budget: budget}
		return must(reader.Walk(t.Context(), query))(t)
	}
	for _, test := range []struct {
		where []graph.Condition
		want  []graph.Ref
	}{
		{
			[]graph.Condition{is("name", "PAY", "cart", "absent")},
			[]graph.Ref{"api:pay", "component:cart", "component:pay"},
		},
		{
			[]graph.Condition{is("name", "pay", "cart"), is("type", "Service"), is("lacks", "owner")},
			[]graph.Ref{"component:pay"},
		},
		{[]graph.Condition{is("tier", "0"), is("lacks", "tier")}, nil},
		{[]graph.Condition{is("name", `* OR "`)}, nil},
	} {
		equal(t, fmt.Sprint(test.where), refsOf(matching(10, test.where...).Steps), test.want)
	}
	all, cut := matching(11), matching(10)
	equal(t, "no condition", []any{len(all.Steps), all.OverBudget, len(cut.Steps), cut.OverBudget},
		[]any{11, false, 10, true})
}
