package tools

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var catalogStatus = Tool{
	Name:         "catalog_status",
	Description:  "How far to trust the graph: its sources and their age, size, coverage, best fixes and input faults.",
	Toolset:      catalogToolset,
	Params:       []Param{limitParam, shallowOffsetParam},
	run:          runCatalogStatus,
	showsSources: true,
}

// mostKinds keeps a catalog with very many kinds from filling the answer.
const mostKinds = 30

type sourceRow struct {
	graph.Source
	Age   string `json:"age,omitempty" share:"metadata"`
	Stale bool   `json:"stale,omitempty"`
}

type reviewState struct {
	Messages    int `json:"messages"`
	Drafts      int `json:"drafts"`
	NeedsReview int `json:"needs_review"`
}

type workingTree struct {
	Commit  string `json:"commit,omitempty" share:"metadata"`
	Dirty   *bool  `json:"dirty,omitempty"`
	Changed bool   `json:"changed_since_read"`
}

func (c *call) setWorkingTree() {
	if c.service.WorkingTree == nil {
		return
	}
	commit, dirty, changed := c.service.WorkingTree(c.Ctx)
	tree := workingTree{Commit: commit, Changed: changed}
	if commit != "" {
		tree.Dirty = &dirty
	}
	c.Set("working_tree", tree)
	if changed {
		c.Gapf("The input files have changed since this graph was read from them.")
	}
}

func runCatalogStatus(c *call) error {
	findings := c.Findings(c.page().Offset + c.page().Limit)
	findings.Rows = analysis.PageOf(findings.Rows, c.page()).Rows
	c.Set("store", answer.Name(c.Status.Store))
	c.Set("counts", c.commonestKinds(c.Status.Counts))
	if counts := c.Status.Counts; analysis.HasMessages(counts) {
		c.Set("review", reviewState{analysis.DefinedMessages(counts), counts.Drafts, counts.Unreviewed})
	}
	c.Set("coverage", c.Coverage())
	c.setWorkingTree()
	c.Set("sources_total", len(c.Status.Sources))
	c.Set("findings_total", findings.Total)
	answer.AddListAs(c.Answer, "sources", c.sourcesWorstFirst(), func(source graph.Source) sourceRow {
		source.Checkout, source.Inputs, source.Reach = nil, nil, nil
		row := sourceRow{Source: source, Stale: c.IsStale(source)}
		if !source.Time.IsZero() {
			row.Time, row.Age = source.Time.Truncate(time.Second), words.Age(c.Now.Sub(source.Time))
		}
		return row
	})
	answer.AddRows(c.Answer, "findings", findings, answer.Itself)
	if len(c.Status.Sources) == 0 {
		c.Gapf("The graph is empty, as every source was removed.")
	}
	if slices.ContainsFunc(c.Status.Sources, func(s graph.Source) bool { return s.Restored && !s.AgeKept }) {
		c.Gapf("A restored source has the age of its restore; its facts may be older.")
	}
	c.NoteUnseenEdges()
	return nil
}

// fewSources is how many sources need no summary.
const fewSources = 10

var statesWorstFirst = []string{"unfinished", "lost_input", "stale", "ignored_input", "fine"}

func (c *call) stateOf(source graph.Source) int {
	return slices.Index([]bool{source.Unfinished, source.Lost > 0, c.IsStale(source), source.Ignored > 0, true}, true)
}

// sourcesWorstFirst also counts them by state, if there are many.
func (c *call) sourcesWorstFirst() []graph.Source {
	if len(c.Status.Sources) > fewSources {
		byState := map[string]int{}
		for _, source := range c.Status.Sources {
			byState[statesWorstFirst[c.stateOf(source)]]++
		}
		c.Set("sources_by_state", byState)
	}
	return slices.SortedStableFunc(slices.Values(c.Status.Sources), func(a, b graph.Source) int {
		return cmp.Compare(c.stateOf(a), c.stateOf(b))
	})
}

func (c *call) commonestKinds(counts graph.Counts) graph.Counts {
	all := counts.Entities
	kinds := slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(cmp.Compare(all[b], all[a]), cmp.Compare(a, b))
	})
	counts.Entities, counts.Fleet = map[string]int{}, graph.FleetCounts{}
	room := answer.DefaultBytes / 4
	for _, kind := range sets.First(kinds, mostKinds) {
		if room -= len(kind); room >= 0 {
			counts.Entities[kind] = all[kind]
		}
	}
	if left := len(kinds) - len(counts.Entities); left > 0 {
		c.Gapf("The counts leave out %s; ccg stats has them all.", words.Counted(left, "rare kind", "rare kinds"))
	}
	return counts
}
