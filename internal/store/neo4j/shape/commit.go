package shape

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// mostListed bounds the entities that a commit lists, as every reader fetches the latest commits.
const mostListed = 250

// walkFilters are the properties by which a walk may pass over an entity without visiting it.
var walkFilters = []string{"ccgSoft", "ccgSoftForAll", "ccgChannel", "ccgConsumer", "ccgReadsFrom", "ccgAsyncAPI"}

// CommitOf lists the nodes that writing a delta touches. It does not say which edge or property changes: during
// the commit, a reader can miss any edge of a node that gains or loses one, and any property of a node that changes.
func CommitOf(delta *resolve.Delta) graph.Commit {
	if len(delta.Nodes) > mostListed {
		return graph.Commit{}
	}
	commit := graph.Commit{Listed: true}
	created := map[graph.Ref]bool{}
	for _, diff := range delta.Nodes {
		ref := diff.Either().Ref
		created[ref] = diff.Before == nil
		if diff.Before == nil || diff.After == nil {
			commit.Linked = append(commit.Linked, ref)
			continue
		}
		changed := slices.Collect(maps.Keys(ChangedProperties(diff)))
		differs := func(name string) bool { return slices.Contains(changed, name) }
		if differs("ccgStep") {
			commit.Linked = append(commit.Linked, ref)
		} else {
			commit.Edited = append(commit.Edited, ref)
		}
		// The drift notes of its callers depend on whether it is callable, and on what it provides.
		commit.Spreads = commit.Spreads || differs("ccgCallable") || slices.ContainsFunc(walkFilters, differs)
	}
	for _, diff := range delta.Edges {
		edge := diff.Either()
		commit.Linked = append(commit.Linked, edge.From, edge.To)
		commit.Spreads = commit.Spreads || edge.Relation == graph.ProvidesAPI && !created[edge.From]
	}
	commit.Linked = sets.Sorted(commit.Linked)
	if len(commit.Linked)+len(commit.Edited) > mostListed {
		return graph.Commit{}
	}
	return commit
}

// DecodeCommit reads one of the lease's commits: the stamp before it, a space, and the rest as JSON.
func DecodeCommit(value any) (graph.Commit, error) {
	from, rest, _ := strings.Cut(Text(value), " ")
	commit, err := DecodeAs[graph.Commit](rest)
	commit.From, _ = strconv.ParseInt(from, 10, 64)
	return commit, err
}
