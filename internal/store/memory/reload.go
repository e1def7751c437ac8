package memory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Reloaded returns the store of new inputs, with this store's history and
// what the reload changed.
func (s *Store) Reloaded(inputs ...resolve.Input) *Store {
	next := s.resolveAgain(s.keepingDeploys(inputs))
	next.status.Stamp, next.status.HistoryFrom, next.updates = s.status.Stamp+1, s.status.HistoryFrom, s.updates
	next.status.CallHistoryFrom = s.status.CallHistoryFrom

	update, _ := history.UpdateOf(difference(s.content, next.content), history.WholeRoom())
	update.Time = time.Now().UTC()
	if len(update.Changes) == 0 {
		return next
	}
	if len(inputs) == 1 {
		update.Source, update.Commit = inputs[0].Source.Name, inputs[0].Source.Commit
	}
	next.updates = history.Bounded(slices.Concat([]graph.Update{update}, s.updates), &next.status)
	return next
}

// resolveAgain is New. For a small change to the only source, it resolves only what that touches.
func (c *content) resolveAgain(inputs []resolve.Input) *Store {
	if len(inputs) != 1 || len(c.inputs) != 1 || inputs[0].Source.Name != c.inputs[0].Source.Name {
		return New(inputs...)
	}
	edit, isSmall := resolve.EditBetween(c.inputs[0].Records, inputs[0].Records)
	if !isSmall {
		return New(inputs...)
	}
	input := inputs[0]
	input.Records = edit.Records
	next := storeOf([]resolve.Input{input}, c.graph.Updated(edit))
	next.setRevision(c.digest ^ edit.Digest)
	return next
}

// keepingDeploys gives each input the deploys that its source holds.
func (c *content) keepingDeploys(inputs []resolve.Input) []resolve.Input {
	inputs = slices.Clone(inputs)
	for i, input := range inputs {
		at := slices.IndexFunc(c.inputs, func(held resolve.Input) bool { return held.Source.Name == input.Source.Name })
		if at >= 0 {
			inputs[i], _ = input.KeepingDeploys(c.inputs[at].Records, time.Now())
		}
	}
	return inputs
}

// Outdated returns the same graph, with the reason why it is not current.
func (s *Store) Outdated(reason string) *Store {
	next := *s
	next.status.Stamp, next.status.Outdated = s.status.Stamp+1, reason
	return &next
}

// History implements graph.Reader.
func (s *Store) History(_ context.Context, since time.Time) ([]graph.Update, error) {
	return sets.Filter(s.updates, func(update graph.Update) bool { return !update.Time.Before(since) }), nil
}

// difference pairs the nodes that two graphs do not share, and lists the edges that only one has.
func difference(before, after *content) *resolve.Delta {
	var delta resolve.Delta
	// This is a merge of sorted lists. It ranks the nodes of both graphs together, so that their edges can be compared.
	ranksBefore, ranksAfter := make([]int32, len(before.nodes)), make([]int32, len(after.nodes))
	for i, j, rank := 0, 0, int32(0); i < len(before.nodes) || j < len(after.nodes); rank++ {
		var diff resolve.Diff[resolve.Node]
		hasBefore, hasAfter := heads(before.nodes[i:], after.nodes[j:], func(a, b *resolve.Node) int {
			if a == b {
				return 0
			}
			return cmp.Compare(a.Ref, b.Ref)
		})
		if hasBefore {
			diff.Before, ranksBefore[i], i = before.nodes[i], rank, i+1
		}
		if hasAfter {
			diff.After, ranksAfter[j], j = after.nodes[j], rank, j+1
		}
		if diff.Before != diff.After {
			delta.Nodes = append(delta.Nodes, diff)
		}
	}
	for was, is := before.edges, after.edges; len(was)+len(is) > 0; {
		hasBefore, hasAfter := heads(was, is, func(a, b link) int {
			a.From, a.To, b.From, b.To = ranksBefore[a.From], ranksBefore[a.To], ranksAfter[b.From], ranksAfter[b.To]
			return a.Compare(b)
		})
		switch {
		case !hasAfter:
			delta.Edges = append(delta.Edges, resolve.Diff[resolve.Edge]{Before: before.graph.Edge(was[0])})
			was = was[1:]
		case !hasBefore:
			delta.Edges = append(delta.Edges, resolve.Diff[resolve.Edge]{After: after.graph.Edge(is[0])})
			is = is[1:]
		default:
			was, is = was[1:], is[1:]
		}
	}
	return &delta
}

// heads reports which of two sorted lists has the next item of their merge. Both do if their first items are equal.
func heads[T any](first, second []T, compare func(a, b T) int) (inFirst, inSecond bool) {
	if len(first) == 0 || len(second) == 0 {
		return len(first) > 0, len(second) > 0
	}
	order := compare(first[0], second[0])
	return order <= 0, order >= 0
}
