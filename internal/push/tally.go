package push

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Result is what a push changed, or would change.
type Result struct {
	Revision string `json:"revision"`
	DryRun   bool   `json:"dry_run,omitempty"`
	// Skipped is true when the source holds a later commit, so that nothing was written.
	Skipped bool `json:"skipped,omitempty"`
	// Migrated is true when the database was of an older format.
	Migrated bool `json:"migrated,omitempty"`
	// Entities counts defined entities, as the stats do.
	Entities  Counts `json:"entities"`
	Relations Counts `json:"relations"`
	// Moved counts entities and edges that differ only in source, file or line.
	Moved int `json:"moved,omitempty"`
	// Changes is filled by a dry run.
	Changes        []graph.Change `json:"changes,omitempty"`
	ChangesOmitted int            `json:"changes_omitted,omitempty"`

	// Conflicts counts the pushed definitions that have no effect, as another source defined their entity first.
	Conflicts int `json:"conflicts,omitempty"`

	// Rivalry is the error to end with if there are Conflicts.
	Rivalry error `json:"-"`
	// Findings holds the first conflicts, unmatched names and dangling
	// references that the push brought about.
	Findings graph.Rows[graph.Finding] `json:"-"`
	Warnings []string                  `json:"-"`
}

// Counts counts what differs between the graphs before and after a push.
type Counts struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// reportedFindings bounds Result.Findings.
const reportedFindings = 100

// tally sums up the net effect of a push, as one batch can change what another wrote.
// It keeps hashes, so that a push of millions of edges stays small.
type tally struct {
	seed                maphash.Seed
	revision            resolve.Digest
	entities, relations map[uint64]netChange
	conflicts           map[graph.Ref]*resolve.Node
	unmatched           map[string]resolve.Unmatched
	dangling            map[graph.Ref]resolve.Dangling
	// absent holds the sources that were to be removed and did not exist.
	absent []string
	// skipped, unless empty, says why nothing is pushed.
	skipped  string
	migrated bool
}

// netChange holds the state of an entity or edge before the push, and its latest state.
type netChange struct {
	first, latest fingerprint
}

// fingerprint hashes an entity or edge, and is zero if that does not exist.
type fingerprint struct {
	content, origin uint64
}

func newTally() *tally {
	return &tally{
		seed: maphash.MakeSeed(), entities: map[uint64]netChange{}, relations: map[uint64]netChange{},
		conflicts: map[graph.Ref]*resolve.Node{}, unmatched: map[string]resolve.Unmatched{},
		dangling: map[graph.Ref]resolve.Dangling{},
	}
}

func recordChange(all map[uint64]netChange, key uint64, before, after fingerprint) {
	if earlier, seen := all[key]; seen {
		before = earlier.first
	}
	all[key] = netChange{before, after}
}

func (t *tally) add(delta *resolve.Delta, revision resolve.Digest) {
	t.revision = revision
	for _, diff := range delta.Nodes {
		ref := diff.Either().Ref
		if before, after := diff.Before.Definition(), diff.After.Definition(); before != after {
			recordChange(t.entities, maphash.Comparable(t.seed, ref), t.hashEntity(before), t.hashEntity(after))
		}
		delete(t.conflicts, ref)
		if diff.After != nil && len(diff.After.Shadowed) > 0 {
			t.conflicts[ref] = diff.After
		}
		if diff.After == nil || diff.After.Claimed != nil {
			delete(t.dangling, ref)
		} else if earlier, noted := t.dangling[ref]; noted || diff.Before == nil || diff.Before.Claimed != nil {
			t.dangling[ref] = resolve.Dangling{Node: diff.After, Edge: earlier.Edge}
		}
	}
	for _, diff := range delta.Edges {
		key := maphash.Comparable(t.seed, diff.Either().EdgeKey)
		recordChange(t.relations, key, t.hashEdge(diff.Before), t.hashEdge(diff.After))
		if edge := diff.After; edge != nil && edge.Relation != graph.Calls {
			for _, end := range []graph.Ref{edge.From, edge.To} {
				if earlier, undefined := t.dangling[end]; undefined && earlier.Edge == nil {
					t.dangling[end] = resolve.Dangling{Node: earlier.Node, Edge: edge}
				}
			}
		}
	}
	for _, diff := range delta.Names {
		delete(t.unmatched, diff.Either().Key())
		if diff.After != nil && diff.After.Unmatched() {
			t.unmatched[diff.After.Key()] = resolve.Unmatched{Name: diff.After}
		}
	}
}

func (t *tally) hashEntity(entity *graph.Entity) fingerprint {
	if entity == nil {
		return fingerprint{}
	}
	content := *entity
	content.Origin = graph.Origin{}
	return fingerprint{maphash.String(t.seed, shape.Encode(content)), maphash.Comparable(t.seed, entity.Origin)}
}

func (t *tally) hashEdge(edge *resolve.Edge) (s fingerprint) {
	if edge == nil {
		return s
	}
	traffic, unknown := edge.Traffic(), new(-1.0)
	s.content = maphash.Comparable(t.seed, [4]float64{
		float64(edge.Evidence()), float64(traffic.WindowSeconds),
		*cmp.Or(traffic.Requests, unknown), *cmp.Or(traffic.Failures, unknown),
	})
	if operations := edge.Operations(); operations != nil {
		s.content += maphash.String(t.seed, shape.Encode(operations))
	}
	// Sums do not depend on the order, which follows the origins. A use that is stated twice counts once.
	uses := map[string]bool{}
	for _, assertion := range edge.Assertions {
		s.origin += maphash.Comparable(t.seed, assertion.Origin)
		if assertion.Use != nil {
			uses[shape.Encode(assertion.Use)] = true
		}
	}
	for use := range uses {
		s.content += maphash.String(t.seed, use)
	}
	return s
}

func (t *tally) result(inputs []hashedInput) *Result {
	result := &Result{Revision: t.revision.String(), Skipped: t.skipped != "", Migrated: t.migrated}
	count := func(all map[uint64]netChange) (counts Counts) {
		for _, thing := range all {
			switch {
			case thing.first == thing.latest:
			case thing.first == fingerprint{}:
				counts.Added++
			case thing.latest == fingerprint{}:
				counts.Removed++
			case thing.first.content != thing.latest.content:
				counts.Changed++
			default:
				result.Moved++
			}
		}
		return counts
	}
	result.Entities, result.Relations = count(t.entities), count(t.relations)

	faults := resolve.Faults{
		Conflicts: firstByKey(t.conflicts), Unmatched: firstByKey(t.unmatched), Dangling: firstByKey(t.dangling),
	}
	for _, input := range inputs {
		faults.FindUsers(input.Records)
	}
	result.Findings = faults.Findings(reportedFindings)
	if result.Skipped {
		result.Warnings = append(result.Warnings, t.skipped)
	}
	for _, input := range inputs {
		if !input.Source.Restored {
			lost, rivalry := CheckRivals(input.Source.Name, t.conflicts)
			result.Conflicts, result.Rivalry = result.Conflicts+lost, errors.Join(result.Rivalry, rivalry)
		}
	}
	for _, name := range t.absent {
		result.Warnings = append(result.Warnings, fmt.Sprintf("there is no source %s, so nothing was removed", name))
	}
	return result
}

func firstByKey[K cmp.Ordered, Row any](all map[K]Row) graph.Rows[Row] {
	rows := graph.Rows[Row]{Total: len(all)}
	for _, key := range slices.Sorted(maps.Keys(all))[:min(len(all), reportedFindings)] {
		rows.Rows = append(rows.Rows, all[key])
	}
	return rows
}

const maxConflictsListed = 10

// CheckRivals counts the entities that a source defines but another source holds,
// and returns an error that names both sides.
func CheckRivals(source string, contested map[graph.Ref]*resolve.Node) (lost int, err error) {
	var lines []string
	for _, ref := range slices.Sorted(maps.Keys(contested)) {
		node := contested[ref]
		at := slices.IndexFunc(node.Shadowed, func(origin graph.Origin) bool { return origin.Source == source })
		if at >= 0 {
			holder := node.Claimed.Origin
			const format = "%s: %s is held by source %s (%s)"
			lines = append(lines, fmt.Sprintf(format, node.Shadowed[at], ref, holder.Source, holder))
		}
	}
	lost = len(lines)
	if lost == 0 {
		return 0, nil
	}
	const format = "conflict: source %s defines entities that another source defined first, and differently:\n%s\n" +
		"These definitions are kept in reserve and have no effect; the rest of the push counts. Remove or rename " +
		"them or, if they have moved here, give --take-over and then drop them from the other source"
	return lost, fmt.Errorf(format, source, words.Lines(lines, maxConflictsListed))
}
