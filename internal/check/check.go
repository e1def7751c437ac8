// Package check compares two states of a catalog, as a pull request's gate: what
// does the change break, and who should review it?
package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/lint"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Report is the result of a comparison.
type Report struct {
	// Complete is false when a part of either side was not read, or a loose end may hide a consumer.
	Complete   bool `json:"complete"`
	Breaking   int  `json:"breaking"`
	Suspicious int  `json:"suspicious"`
	Additive   int  `json:"additive"`
	Info       int  `json:"info"`
	// Unsafe counts the findings that fail by default, and Accepted those that would but for an acceptance.
	Unsafe   int `json:"unsafe,omitempty"`
	Accepted int `json:"accepted,omitempty"`
	// Reviewers holds the owners of what a breaking or suspicious finding is about or reaches.
	Reviewers []Reviewer       `json:"reviewers"`
	Gaps      []string         `json:"gaps,omitempty"`
	LooseEnds []graph.LooseEnd `json:"loose_ends,omitempty"`
	// Messages holds the verdict on each message whose schema changed.
	Messages []Verdict `json:"messages"`
	// APIs holds that on each API whose definition changed.
	APIs []Verdict `json:"apis,omitempty"`
	// Findings has the worst first.
	Findings []Finding `json:"findings"`

	// unread is true when a part of the new catalog was lost, and may hide a change.
	unread bool
}

func (r *Report) gapf(format string, values ...any) {
	r.Gaps = append(r.Gaps, fmt.Sprintf(format, values...))
}

// Finding is one change.
type Finding struct {
	Class schema.Class `json:"class"`
	Rule  string       `json:"rule"`
	Ref   graph.Ref    `json:"ref"`
	// Operations holds those of an API that the change affects.
	Operations []string `json:"operations,omitempty"`
	Path       string   `json:"path,omitempty"`
	Message    string   `json:"message"`
	// Consumers holds those that the change reaches, or the members of a cycle.
	Consumers []graph.Ref `json:"consumers,omitempty"`
	// Handlers holds the receivers of a command or a query whose change may break its senders.
	Handlers []graph.Ref `json:"handlers,omitempty"`
	// Seen holds the consumers that were seen using the Operations. If there are any, OnlyDeclared
	// holds the consumers that were not, and that make no call which could be such a use.
	Seen         []analysis.OperationCaller `json:"seen,omitempty"`
	OnlyDeclared []graph.Ref                `json:"only_declared,omitempty"`
	Payload      json.RawMessage            `json:"payload,omitempty"`
	// File and Line are in the new catalog, and absent for what it no longer has.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// InOld is true when Line is that of the file's old version.
	InOld bool `json:"in_old,omitempty"`
	// Unsafe marks a break, or a change to a contract that cannot be shown to be safe.
	Unsafe bool `json:"unsafe,omitempty"`
	// Fingerprint identifies the whole change to Ref. It is empty for what cannot be accepted.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Accepted holds the reason that was given for accepting the change.
	Accepted string `json:"accepted,omitempty"`
}

// Options adjusts a comparison.
type Options struct {
	// Strict is as in schema.Options.
	Strict bool
	// Source names the new side's source that is under review. What others leave unread fails nothing.
	Source string
	// Stored is true when the old side was not read from files, and so may be an earlier release's.
	Stored bool
	// Lost holds the files of the old side of which a part could not be read.
	Lost []string
}

// Verdict says whether a new contract is compatible with its old one.
type Verdict struct {
	Ref        graph.Ref      `json:"ref"`
	Compatible schema.Verdict `json:"compatible"`
}

// Reviewer is a team, with its entities that are concerned.
type Reviewer struct {
	Ref  graph.Ref   `json:"ref"`
	Owns []graph.Ref `json:"owns"`
}

// reading is shared by a comparison and its sides. It keeps the first error of any read, which voids the report.
type reading struct {
	ctx context.Context
	err error
}

func (r *reading) keep(errs ...error) {
	r.err = cmp.Or(r.err, cmp.Or(errs...))
}

// side is one state of the catalog.
type side struct {
	export.Store
	*reading
	status graph.Status
	nodes  map[graph.Ref]*resolve.Node
	// refs holds the keys of nodes, sorted.
	refs []graph.Ref
	// inverse holds the dependencies that the needed entity states, with dependencyOf.
	// Only a removal asks for them.
	inverse func() map[graph.Pair]bool
	// exchanges holds the sends and receives edges by message.
	exchanges map[graph.Ref][]*resolve.Edge
	// consumers holds those that consume each API.
	consumers map[graph.Ref][]graph.Ref
}

func (r *reading) sideOf(store export.Store) side {
	status, err := store.Status(r.ctx)
	whole := side{
		Store: store, reading: r, status: status, nodes: map[graph.Ref]*resolve.Node{},
		inverse:   sync.OnceValue(func() map[graph.Pair]bool { return r.inverseEdges(store) }),
		exchanges: map[graph.Ref][]*resolve.Edge{}, consumers: map[graph.Ref][]graph.Ref{},
	}
	r.keep(err, store.EachNode(r.ctx, func(node *resolve.Node) error {
		whole.nodes[node.Ref], whole.refs = node, append(whole.refs, node.Ref)
		return nil
	}), store.EachEdge(r.ctx, func(edge *resolve.Edge) error {
		if edge.Relation == graph.ConsumesAPI {
			whole.consumers[edge.To] = append(whole.consumers[edge.To], edge.From)
		}
		if edge.Relation == graph.Sends || edge.Relation == graph.Receives {
			whole.exchanges[edge.To] = append(whole.exchanges[edge.To], edge)
		}
		return nil
	}, graph.ConsumesAPI, graph.Sends, graph.Receives))
	slices.Sort(whole.refs)
	return whole
}

func (r *reading) inverseEdges(store export.Store) map[graph.Pair]bool {
	inverse := map[graph.Pair]bool{}
	r.keep(store.EachEdge(r.ctx, func(edge *resolve.Edge) error {
		if slices.ContainsFunc(edge.Assertions, func(assertion resolve.Assertion) bool { return assertion.Inverse }) {
			inverse[graph.Pair{From: edge.From, To: edge.To}] = true
		}
		return nil
	}))
	return inverse
}

// entity returns nil unless the side defines it.
func (s side) entity(ref graph.Ref) *graph.Entity {
	return s.nodes[ref].Definition()
}

func (s side) edgesInto(ref graph.Ref) []graph.Edge {
	edges, err := s.Edges(s.ctx, graph.EdgeQuery{
		Refs: []graph.Ref{ref}, Incoming: true, Environments: analysis.DefaultEnvironments(s.status),
		Page: graph.Page{Limit: math.MaxInt32},
	})
	s.keep(err)
	return edges.Rows
}

type comparison struct {
	*Report
	*reading
	before, after side
	options       Options
	// newMessages holds, by name, the messages to which only the new side has a definition or a reference.
	newMessages map[string][]graph.Ref
}

// Compare reports what changed between two stores that no one writes to.
func Compare(ctx context.Context, before, after export.Store, options Options) (*Report, error) {
	report := &Report{Complete: true, Reviewers: []Reviewer{}, Messages: []Verdict{}, Findings: []Finding{}}
	c := comparison{Report: report, reading: &reading{ctx: ctx}, options: options}
	c.before, c.after = c.sideOf(before), c.sideOf(after)
	c.newMessages = c.findNewMessages()
	for _, ref := range c.before.refs {
		if c.err != nil {
			return nil, c.err
		}
		c.compareContracts(ref, cmp.Or(c.newRefOf(ref), ref))
		c.findRemoval(ref)
	}
	c.compareDefinitions()
	c.noteLooseEnds()
	c.findCycles()
	if c.err != nil {
		return nil, c.err
	}
	c.noteLosses("old", c.before.status)
	c.noteLosses("new", c.after.status)
	c.sortAndCount()
	c.addFingerprints()
	c.findReviewers()
	return report, c.err
}

func (c comparison) add(finding Finding) {
	if entity := c.after.entity(finding.Ref); entity != nil && finding.File == "" {
		finding.File, finding.Line = entity.Origin.File, entity.Origin.Line
	}
	finding.Unsafe = finding.Unsafe || finding.Class == schema.Breaking
	c.Findings = append(c.Findings, finding)
}

// addContractChange fails closed: consumers may live where no input shows them.
func (c comparison) addContractChange(finding Finding) {
	finding.Unsafe = finding.Class == schema.Suspicious
	if finding.Unsafe || finding.Class == schema.Breaking {
		finding.Handlers = c.after.handlersOf(finding.Ref)
	}
	c.add(finding)
}

func (c comparison) findCycles() {
	cycles, err := lint.NewCycles(c.ctx, c.before, c.after)
	c.keep(err)
	for _, cycle := range cycles {
		c.add(Finding{
			Class: schema.Suspicious, Rule: "new-cycle", Ref: cycle.Entity, Message: cycle.Message,
			Consumers: cycle.Cycle[1 : len(cycle.Cycle)-1], File: cycle.File, Line: cycle.Line,
		})
	}
}

func (c comparison) noteLosses(which string, status graph.Status) {
	for _, source := range sets.Filter(status.Sources, graph.Source.Incomplete) {
		c.Complete = false
		c.gapf("Part of source %s is missing on the %s side, so it was not compared; ccg lint says why.",
			source.Name, which)
	}
}

func (r *Report) sortAndCount() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(a.Class.Rank()-b.Class.Rank(), cmp.Compare(a.Ref, b.Ref))
	})
	counts := []*int{&r.Breaking, &r.Suspicious, &r.Additive, &r.Info}
	for _, finding := range r.Findings {
		*counts[finding.Class.Rank()]++
		if finding.Unsafe {
			r.Unsafe++
		}
	}
}

// Levels lists what Failures takes, with the default first.
func Levels() []string {
	return []string{"unsafe", "breaking", "suspicious", "never"}
}

// Failures counts the findings that fail at a level, and are not accepted.
func (r *Report) Failures(level string) (count int) {
	for _, finding := range r.Findings {
		fails := map[string]bool{
			"breaking":   finding.Class == schema.Breaking,
			"unsafe":     finding.Unsafe,
			"suspicious": finding.Unsafe || finding.Class == schema.Suspicious,
		}
		if fails[level] && finding.Accepted == "" {
			count++
		}
	}
	return count
}

// Err returns why the check fails at a level, or nil if it passes.
func (r *Report) Err(level string) error {
	err := lint.GateError(level, r.Failures(level))
	if err == nil && r.unread && level != "never" {
		return errors.New("the check failed: part of the new catalog could not be read")
	}
	return err
}
