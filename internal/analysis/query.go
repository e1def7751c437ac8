// Package analysis holds each rule of the domain once, over a graph.Reader: what a name means,
// ancestors, owners and escalation, runbooks, hard needs, grades, and whom to page.
package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

// mostInspected bounds the neighbours that one rule reads.
const mostInspected = 2000

// Query applies the rules to one state of a graph, and notes what they could not establish.
// It is not safe for concurrent use.
//
// Like a bufio.Scanner, it keeps the first error of its store. Later reads return nothing, and so the
// rules return only results. Check Err before trusting any of them, an error about a name included.
type Query struct {
	Ctx    context.Context
	Status graph.Status
	// Budget is the most entities that one walk visits, and Depth its most hops.
	Budget, Depth int
	// Evidence chooses the edges that walks follow.
	Evidence graph.Evidence
	Now      time.Time
	// StaleBefore is the time before which a pushed source is stale.
	StaleBefore time.Time
	// MetadataOnly keeps free text from being matched, or quoted in a note.
	MetadataOnly bool
	Paging       PagePolicy
	// Soft holds the entities that are read as if each said that it is soft for all.
	Soft []graph.Ref
	Notes

	// reader is used only in read.go.
	reader graph.Reader
	err    error
	// visits is nil unless TrackVisits found a use for it.
	visits *visitLog
	// asksBeforeProduction is true when the call names an environment such as staging.
	asksBeforeProduction bool
	// environments is nil when all are used. filter is the same, but nil if that leaves out none of the graph's.
	environments, filter graph.Environments
	askedEnvironment     bool
	// withoutNearMatches skips the search for what an unknown name may mean.
	withoutNearMatches bool
}

// New returns a query that follows every edge, and has no budget.
func New(ctx context.Context, reader graph.Reader, status graph.Status) *Query {
	return &Query{
		Ctx: ctx, reader: reader, Status: status,
		Budget: math.MaxInt32, Depth: graph.MaxDepth, Evidence: graph.AnyEvidence, Now: time.Now(),
		Paging: DefaultPagePolicy(),
	}
}

// Notes say what could not be established.
type Notes struct {
	// Reasons say why a result is not complete. Gaps are all other notes.
	Reasons, Gaps []string
	// LooseEnds holds those that could change the result, the most important first.
	LooseEnds []graph.LooseEnd
	// Basis, unless nil, names the kinds of input that the result rests on.
	Basis []string

	listed map[looseEndKey]bool
}

// Gapf adds a gap, unless it is there already.
func (n *Notes) Gapf(format string, values ...any) {
	if gap := fmt.Sprintf(format, values...); !slices.Contains(n.Gaps, gap) {
		n.Gaps = append(n.Gaps, gap)
	}
}

// GapIfAny adds a gap whose one %s is a list, unless that is empty.
func (n *Notes) GapIfAny(format, list string) {
	if list != "" {
		n.Gapf(format, list)
	}
}

// incompleteIfAny is GapIfAny for Incompletef.
func (n *Notes) incompleteIfAny(format, list string) {
	if list != "" {
		n.Incompletef(format, list)
	}
}

// Incompletef makes the answer incomplete, and gives the reason.
func (n *Notes) Incompletef(format string, values ...any) {
	if reason := fmt.Sprintf(format, values...); !slices.Contains(n.Reasons, reason) {
		n.Reasons = append(n.Reasons, reason)
	}
}
