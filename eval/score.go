package eval

import (
	"slices"

	"github.com/catalog-context-graph/ccg/eval/internal/question"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// trial is a question, and how each approach did on it.
type trial struct {
	question.Question
	trail    question.Trail
	outcomes map[string]outcome
	// retrieved is the best text that retrieval gave, which the model reads.
	retrieved      string
	retrievedFinds int
}

// outcome is what one approach made of one question. With err, it has no score.
type outcome struct {
	// found holds the expected entities that the approach gave.
	found []graph.Ref
	// given counts all that it gave, and right those that were expected.
	given, right int
	calls, bytes int
	// answer is what a model said.
	answer string
	err    error
}

// scoreRefs is strict: only the exact reference counts.
func (t *trial) scoreRefs(refs map[graph.Ref]bool) outcome {
	found := sets.Filter(t.Expect, func(ref graph.Ref) bool { return refs[ref] })
	return outcome{found: found, given: len(refs), right: len(found)}
}

// scoreText is generous: a name counts wherever it stands. The question's own
// entities, and those of a kind that cannot answer it, do not count against precision.
func (e *evaluation) scoreText(t *trial, text string) (o outcome) {
	names, expected := e.catalog.NamesIn(text), map[string]bool{}
	for _, ref := range t.Expect {
		if _, exists := e.catalog.Entities[ref]; exists && names[ref.Name()] {
			o.found, expected[ref.Name()] = append(o.found, ref), true
		}
	}
	o.given, o.right = len(expected), len(expected)
	for name := range names {
		isAsked := name == t.About.Name() || name == t.To.Name()
		if !expected[name] && !isAsked && slices.ContainsFunc(e.catalog.Called(name), t.Admits) {
			o.given++
		}
	}
	return o
}

func (o outcome) withCost(calls, bytes int) outcome {
	o.calls, o.bytes = calls, bytes
	return o
}
