package tools

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var whatChanged = Tool{
	Name: "what_changed",
	Description: "Deploys, new and removed dependencies, owner moves and tier changes since a time, newest first. " +
		"Ask first in an incident.",
	Toolset: impactToolset,
	Params: []Param{
		{Name: "since", Type: String, Required: true, Help: sinceHelp, check: checkSince},
		optionalRefParam("Only this entity and what it needs"), environmentParam, limitParam, offsetParam,
	},
	run: runWhatChanged,
}

type changeRow struct {
	Time time.Time `json:"time"`
	graph.Change
	// These describe a deploy.
	Version     string             `json:"version,omitempty" share:"metadata"`
	Status      graph.DeployStatus `json:"status,omitempty" share:"metadata"`
	Environment string             `json:"environment,omitempty" share:"metadata"`
	Artifact    string             `json:"artifact,omitempty" share:"metadata"`
	Via         string             `json:"via,omitempty" share:"metadata"`
	Noticed     bool               `json:"noticed,omitempty"`

	Source string `json:"source,omitempty" share:"metadata"`
	Commit string `json:"commit,omitempty" share:"metadata"`
}

func changeRowOf(update graph.Update, change graph.Change) changeRow {
	return changeRow{
		Time: update.Time.Truncate(time.Millisecond), Change: change,
		Source: update.Source, Commit: update.Commit[:min(len(update.Commit), 12)],
	}
}

func runWhatChanged(c *call) error {
	since, _ := parseSince(c.text("since"), c.Now) // checkSince has passed it.
	updates := c.History(since)
	relevant, err := c.relevantEntities(updates)
	if err != nil {
		return err
	}
	rows, dropped := c.deployRows(since, relevant), 0
	for _, update := range updates {
		dropped += update.Dropped
		for _, change := range update.Changes {
			if relevant == nil || relevant[change.Ref] {
				rows = append(rows, changeRowOf(update, change))
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b changeRow) int { return b.Time.Compare(a.Time) })
	c.About("since", since.UTC().Truncate(time.Second))
	c.Set("total", len(rows))
	answer.AddList(c.Answer, "changes", rows)

	if c.ReadsFiles() {
		c.Gapf("The graph comes from files, so the history covers only the reloads since ccg started, from %s on. "+
			"Neo4j keeps a history of pushes.", c.Status.HistoryFrom.Format(time.RFC3339))
	}
	c.noteForgotten(since)
	if dropped > 0 {
		c.Gapf("%s in this period went unlogged, as the log keeps only part of a large update.",
			words.Counted(dropped, "further change", "further changes"))
	}
	if since.After(c.Now) {
		c.Gapf("That time is in the future.")
	}
	return nil
}

// noteForgotten says so if the log has dropped changes that were made after a time.
func (c *call) noteForgotten(since time.Time) {
	all, calls := c.Status.HistoryFrom, c.Status.CallHistoryFrom
	if !c.ReadsFiles() && since.Before(all) {
		c.Gapf("The log reaches back only to %s; earlier changes are unknown.", all.Format(time.RFC3339))
	}
	if since.Before(calls) && calls.After(all) {
		c.Gapf("For observed calls that came or went, the log reaches back only to %s.", calls.Format(time.RFC3339))
	}
}

// relevantEntities returns nil when the call names no entity.
func (c *call) relevantEntities(updates []graph.Update) (map[graph.Ref]bool, error) {
	if c.text("ref") == "" {
		return nil, nil
	}
	focus, err := c.scopeAt("ref")
	if errors.Is(err, analysis.ErrNoEntity) {
		if removed := c.removedIn(updates); len(removed) > 0 {
			c.About("ref", answer.Name(c.text("ref")))
			c.Gapf("%s no longer exists, so these are its own changes only.", c.text("ref"))
			return removed, nil
		}
	}
	if err != nil {
		return nil, err
	}
	walk := c.WalkFrom(focus, graph.Dependencies)
	c.About("ref", focus.Ref)
	c.NoteBounds(walk)
	c.NoteDoubts(focus, walk, graph.Dependencies)
	return sets.Of(append(focus.Refs(), analysis.RefsOfSteps(walk.Steps)...)), nil
}

// removedIn returns the removed entities that the call's reference can mean.
func (c *call) removedIn(updates []graph.Update) map[graph.Ref]bool {
	kind, namespace, name, _ := graph.SplitRef(c.text("ref"))
	removed := map[graph.Ref]bool{}
	for _, update := range updates {
		for _, change := range update.Changes {
			if change.What == "entity_removed" &&
				change.Ref == graph.NewRef(cmp.Or(kind, change.Ref.Kind()), namespace, name) {
				removed[change.Ref] = true
			}
		}
	}
	return removed
}

const sinceHelp = "An age such as 2h or 7d, a date, or an RFC 3339 time"

func checkSince(text string) error {
	_, err := parseSince(text, time.Now())
	return err
}

func parseSince(text string, now time.Time) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime,
		"2006-01-02 15:04", time.DateOnly} {
		since, err := time.Parse(layout, text)
		if err == nil && since.UTC().Year() >= 0 && since.UTC().Year() <= 9999 {
			return since, nil
		}
	}
	ago, err := ParseDuration(text)
	if err != nil {
		return time.Time{}, errors.New("expected an age such as 30m, 2h or 7d, a date such as 2026-12-24, " +
			"or a time such as 2026-12-24T09:00:00Z")
	}
	return now.Add(-ago), nil
}

// ParseDuration reads a positive Go duration, or a number of days or weeks such as 7d.
func ParseDuration(text string) (time.Duration, error) {
	spelled := text
	for suffix, hours := range map[string]float64{"d": 24, "w": 7 * 24} {
		if digits, has := strings.CutSuffix(text, suffix); has {
			if count, err := strconv.ParseFloat(digits, 64); err == nil {
				spelled = strconv.FormatFloat(count*hours, 'f', -1, 64) + "h"
			}
		}
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 {
		return 0, errors.New("expected a duration such as 30s, 2h or 7d")
	}
	return duration, nil
}
