package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/alerts"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/markdown"
	"github.com/catalog-context-graph/ccg/internal/pagerduty"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The defaults of a Service.
const (
	DefaultTimeout    = 10 * time.Second
	DefaultBudget     = 50_000
	DefaultStaleAfter = 7 * 24 * time.Hour
)

// Service calls tools. It is safe for concurrent use. A zero setting means the default.
type Service struct {
	// Reader returns the current store. One call uses one store throughout.
	Reader  func() graph.Reader
	Timeout time.Duration
	// Budget is the most entities that one walk visits.
	Budget int
	// StaleAfter is the age at which answers name a pushed source as stale.
	StaleAfter time.Duration
	Now        func() time.Time
	Sharing    answer.Sharing
	// Paging, unless nil, says whom to page, and Soft names the entities that all can do without.
	Paging *analysis.PagePolicy
	Soft   []graph.Ref
	// Toolsets, unless empty, names the only toolsets and tools to offer.
	Toolsets []string
	// WorkingTree, unless nil, returns the present state of the input files: their git
	// commit, whether they differ from it, and whether they changed since they were read.
	WorkingTree func(context.Context) (commit string, dirty, changed bool)
	// Audit, unless nil, records every call, and brings the account tools.
	Audit *access.Audit
	// Writer, unless nil, brings the tools that write.
	Writer Writer
	// Alertmanager, unless nil, tells triage what fires, and PagerDuty tells answers who is on call.
	Alertmanager *alerts.Alertmanager
	PagerDuty    *pagerduty.Client
	// OutsideTimeout is the deadline for each of the two, apart from Timeout.
	OutsideTimeout time.Duration
	// AlertLabels holds the labels that name what an alert is about, in order.
	AlertLabels []string

	// mapsAreFiles has show_map read the whole graph for its page.
	mapsAreFiles bool
	// latest saves a round trip: one call's last status is the next call's first.
	latest atomic.Pointer[graph.Status]
}

// Clone returns a service with the same settings.
func (s *Service) Clone() *Service {
	return &Service{
		Reader: s.Reader, Timeout: s.Timeout, Budget: s.Budget, StaleAfter: s.StaleAfter, Now: s.Now,
		Sharing: s.Sharing, Toolsets: s.Toolsets, WorkingTree: s.WorkingTree, Audit: s.Audit, Writer: s.Writer,
		Paging: s.Paging, Soft: s.Soft, Alertmanager: s.Alertmanager, PagerDuty: s.PagerDuty,
		OutsideTimeout: s.OutsideTimeout, AlertLabels: s.AlertLabels,
	}
}

// call is the state of one run of a tool.
type call struct {
	arguments
	*analysis.Query
	*answer.Answer
	service *Service
	// callable names the caller's tools. A tool that listed them itself would be an initialization cycle.
	callable []string
	// detail is what the audit log says of a call that succeeded.
	detail      string
	extras      *diagram.Extras
	onCallSlots []onCallSlot
}

// Call checks the context's caller and the arguments, runs a tool on one state of
// the graph, and returns what may be shared of its answer, as compact JSON.
func (s *Service) Call(ctx context.Context, name string, given map[string]any) (json.RawMessage, error) {
	encoded, _, err := s.CallWithExtras(ctx, name, given)
	return encoded, err
}

// CallWithExtras is Call, and also returns what only the page needs if the tool Draws.
func (s *Service) CallWithExtras(
	ctx context.Context, name string, given map[string]any,
) (json.RawMessage, *diagram.Extras, error) {
	began := time.Now()
	var done *call
	tool, err := s.named(ctx, name)
	if err == nil {
		done, err = s.call(ctx, tool, given)
	}
	if s.Audit != nil {
		event := access.NewEvent(access.CallerOf(ctx), began)
		event.Tool, event.Arguments = name, tool.argumentsForLog(given)
		s.Audit.Record(ctx, withOutcome(event, done, err))
	}
	if err != nil {
		return nil, nil, err
	}
	if s.Sharing != answer.ShareFull {
		done.Withhold()
	}
	return done.Encode(done.Status.Revision), done.extras, nil
}

func withOutcome(event access.Event, done *call, err error) access.Event {
	if err == nil {
		event.Outcome, event.Detail = access.Answered, done.detail
		return event
	}
	event.Outcome, event.Detail = access.Failed, err.Error()
	if text, invalid := errors.AsType[TextError](err); invalid {
		event.Detail = "nothing was written: the text has " + words.Counted(text.Faults, "fault", "faults")
	}
	if refusal, refused := errors.AsType[RefusalError](err); refused {
		event.Outcome, event.Reason = access.Refused, refusal.Reason
	}
	return event
}

func (s *Service) call(ctx context.Context, tool Tool, given map[string]any) (done *call, err error) {
	if err := s.admit(ctx, tool, access.CallerOf(ctx).Role); err != nil {
		return nil, err
	}
	parsed, err := tool.parse(given)
	if err != nil {
		return nil, err
	}
	if tool.besidesGraph {
		return s.runBesideGraph(ctx, tool, parsed)
	}
	if tool.prepare != nil {
		if err := tool.prepare(ctx, s, parsed); err != nil {
			return nil, err
		}
	}
	timeout := cmp.Or(s.Timeout, DefaultTimeout)
	reading, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	done, err = s.runOnOneState(reading, tool, parsed, timeout*2/5)
	if err == nil {
		err = reading.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s gave no answer within its deadline of %s: %w", tool.Name, timeout, err)
	}
	if err != nil {
		return nil, err
	}
	done.NoteStateOfInputs()
	done.addOnCall(ctx)
	return done, nil
}

// runBesideGraph waits only briefly for the revision, which such a tool can do without.
func (s *Service) runBesideGraph(ctx context.Context, tool Tool, parsed arguments) (*call, error) {
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	reader := s.Reader()
	status, err := reader.Status(brief)
	c := s.newCall(ctx, reader, status, parsed)
	c.callable = namesOf(s.Tools(brief, access.CallerOf(ctx).Role))
	if runErr := tool.run(c); runErr != nil {
		return nil, runErr
	}
	if err != nil && c.Status.Revision == "" {
		c.Gapf("The graph could not be read just now, so the revision is unknown; catalog_status says why.")
	}
	return c, nil
}

// runOnOneState repeats a tool until no write overlapped its reads.
func (s *Service) runOnOneState(ctx context.Context, tool Tool, given arguments, wait time.Duration) (*call, error) {
	var c *call
	store := s.Reader()
	run := func(reader graph.Reader, status graph.Status) (*analysis.Notes, error) {
		c = s.newCall(ctx, reader, status, given)
		err := c.runTool(tool)
		if err == nil {
			err = c.noteConflicts(reader)
		}
		// A failed read explains any other error.
		return &c.Notes, cmp.Or(c.Err(), err)
	}
	latest, err := analysis.ReadSettled(ctx, store, s.latest.Load(), wait, run)
	// An unchanged push renews its source's time and starts no answer again, unless that has used the time.
	if c != nil && latest != nil && latest.Stamp == c.Status.Stamp && latest.Renewals != c.Status.Renewals {
		c.Status.Sources = latest.Sources
		if err != nil || tool.showsSources {
			latest, err = analysis.ReadSettled(ctx, store, latest, wait, run)
		}
	}
	if latest != nil {
		s.latest.Store(latest)
	}
	return c, err
}

func (s *Service) newCall(ctx context.Context, reader graph.Reader, status graph.Status, parsed arguments) *call {
	q := analysis.New(ctx, reader, status)
	q.Budget, q.Evidence = cmp.Or(s.Budget, DefaultBudget), parsed.evidence()
	q.Depth = cmp.Or(parsed.number("depth"), graph.MaxDepth)
	if s.Now != nil {
		q.Now = s.Now()
	}
	q.StaleBefore = q.Now.Add(-cmp.Or(s.StaleAfter, DefaultStaleAfter))
	if s.Sharing != answer.ShareFull {
		q.ReadThrough(answer.MetadataReader)
		q.MetadataOnly = true
		if status.Outdated != "" {
			q.Status.Outdated = "the server's log says why."
		}
	}
	q.TrackVisits()
	q.Paging, q.Soft = *cmp.Or(s.Paging, &q.Paging), s.Soft
	empty := answer.New(&q.Notes, parsed.page(), parsed.number("part"))
	return &call{service: s, arguments: parsed, Query: q, Answer: empty}
}

func (c *call) runTool(tool Tool) error {
	if len(c.Status.Sources) == 0 && tool.Name != catalogStatus.Name {
		return errors.New("the graph is empty, as every source was removed: load one with ccg neo4j-push")
	}
	hasAPIs := tool.readsAPIs && c.Status.Counts.Entities[graph.KindAPI] > 0
	if tool.Toolset == contractsToolset && !analysis.HasMessages(c.Status.Counts) && !hasAPIs {
		return c.WithStateOfInputs(errNoMessages)
	}
	if err := c.UseEnvironment(c.text("environment")); err != nil {
		return err
	}
	return tool.run(c)
}

// noteConflicts names the entities of an answer that sources define differently. It
// looks at the finished answer, so that no tool can forget to.
func (c *call) noteConflicts(reader graph.Reader) error {
	if c.Status.Counts.Conflicts == 0 {
		return nil
	}
	refs, err := c.RefsInAnswer()
	if err != nil {
		return err
	}
	entities, err := reader.Entities(c.Ctx, refs)
	contested := sets.Filter(refs, func(ref graph.Ref) bool { return len(entities[ref].Shadowed()) > 0 })
	for _, ref := range sets.First(contested, words.InSentence) {
		c.NoteShadowed(entities[ref])
	}
	if len(contested) > words.InSentence {
		c.Gapf("Sources are also in conflict over %s.", words.Some(contested[words.InSentence:]))
	}
	return err
}

// Page returns an entity as get_llm_text gives it, but with all of its relations, and with
// links to the addresses of other entities. The graph must not change meanwhile.
func (s *Service) Page(ctx context.Context, entity graph.Entity, address func(graph.Ref) string) (string, error) {
	reader := s.Reader()
	status, err := reader.Status(ctx)
	if err != nil {
		return "", err
	}
	q := s.newCall(ctx, reader, status, nil).Query
	p := markdown.Page{Query: q, Level: 1, MostEdges: math.MaxInt32, Address: address}
	err = p.Describe(entity)
	return p.String(), err
}
