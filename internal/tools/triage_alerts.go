package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/alerts"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file turns alerts, as they were sent, into the entities that they are about.

// readAlerts replaces the argument alerts by its batch. Without alerts or refs, it asks Alertmanager.
func readAlerts(ctx context.Context, s *Service, given arguments) (err error) {
	switch text := given.object("alerts"); {
	// Some models fill in every argument.
	case len(text) > 0 && string(text) != "{}":
		if given["alerts"], err = alerts.Parse(text); err != nil {
			return words.Usagef("triage: argument alerts: %w", err)
		}
	case len(given.list("refs")) > 0:
	case s.Alertmanager == nil:
		return words.Usagef("triage: argument refs: it is required, unless you give alerts or ccg has --alertmanager")
	default:
		ctx, cancel := context.WithTimeout(ctx, s.outsideTimeout())
		defer cancel()
		if given["alerts"], err = s.Alertmanager.Firing(ctx); err != nil {
			return fmt.Errorf("%s; give alerts or refs instead", s.outsideFault(ctx, "Alertmanager", err))
		}
	}
	return nil
}

// firing is the alerts that name an entity.
type firing struct {
	alerts []analysis.Alert
	// sent holds each entity's alerts as they came, the most severe first.
	sent map[graph.Ref][]alerts.Alert
	// unplaced says what the others were, and is empty if there were none.
	unplaced string
}

// placeAlerts looks up the most severe and the newest first, as those are what a bound should keep.
func (c *call) placeAlerts(batch alerts.Batch) firing {
	counts := map[string]int{}
	maps.Copy(counts, batch.Idle)
	all := c.inEnvironment(batch.Firing, counts)
	slices.SortStableFunc(all, func(a, b alerts.Alert) int {
		return cmp.Or(analysis.CompareSeverities(a.Severity, b.Severity), b.Start.Compare(a.Start))
	})
	found, finder := firing{sent: map[graph.Ref][]alerts.Alert{}}, newSubjectFinder(c)
	var unplaced []string
	var surplus []graph.Ref
	for _, alert := range all {
		scopes, tried := finder.subjectsOf(alert)
		if len(scopes) == 0 {
			counts["unplaced"]++
			unplaced = append(unplaced, fmt.Sprintf("%s (%s)", c.safeText(cmp.Or(alert.Name, "unnamed")),
				cmp.Or(words.UpTo(3, tried), "no label names a service")))
		}
		for _, scope := range scopes {
			if found.sent[scope.Ref] == nil && len(found.sent) == mostSignals {
				surplus = append(surplus, scope.Ref)
				continue
			}
			found.sent[scope.Ref] = append(found.sent[scope.Ref], alert)
			found.alerts = append(found.alerts, analysis.Alert{
				Scope: scope, Severity: alert.Severity, Size: alert.Size, Measure: alert.Name, Since: alert.Start,
			})
		}
	}
	counts["firing"] = len(all)
	c.Set("alerts_read", counts)
	if unplaced = sets.NonZero(unplaced); len(unplaced) > 0 {
		found.unplaced = fmt.Sprintf("%s no known entity: %s. Give a reference in refs, or the label in --alert-label.",
			words.Counted(counts["unplaced"], "alert names", "alerts name"), words.UpTo(3, unplaced))
		c.Incompletef("Left out, as %s", found.unplaced)
	}
	if finder.isSpent() {
		c.Incompletef("Only %d names were looked up, those of the most severe and newest alerts.", mostLookups)
	}
	if len(surplus) > 0 {
		c.Incompletef("Only the %d entities with the most severe and newest alerts were weighed, and not %s.",
			mostSignals, words.Some(sets.NonZero(surplus)))
	}
	if batch.Truncated > 0 {
		c.Incompletef("The sender left %s out of its message (truncatedAlerts).",
			words.Counted(batch.Truncated, "alert", "alerts"))
	}
	if batch.HasMore {
		c.Incompletef("The incidents are one page of a longer list.")
	}
	return found
}

// inEnvironment leaves out the alerts of other environments, unless there are only those.
func (c *call) inEnvironment(all []alerts.Alert, counts map[string]int) []alerts.Alert {
	asked := cmp.Or(graph.EnvironmentNamed(c.text("environment")), graph.Production)
	var others []string
	kept := slices.DeleteFunc(slices.Clone(all), func(alert alerts.Alert) bool {
		own := alert.Environment()
		isOther := own != "" && own != asked && (graph.IsPreProduction(own) || graph.IsPreProduction(asked))
		if isOther {
			others = append(others, c.safeText(own))
		}
		return isOther
	})
	switch {
	case len(others) == 0:
	case len(kept) == 0:
		c.Gapf("The alerts are of %s, and this answer is about %s; the argument environment asks about another.",
			words.Some(sets.NonZero(others)), asked)
		return slices.Clone(all)
	default:
		counts["other_environment"] = len(others)
		c.Gapf("This is about %s. Left out: %s of %s.", asked, words.Counted(len(others), "alert", "alerts"),
			words.Some(sets.NonZero(others)))
	}
	return kept
}

var identifier = lazy.Regexp(`^[\pL\pN_./:-]*$`)

// safeText makes an alert's text fit for a sentence, which is shared at every level.
func (c *call) safeText(text string) string {
	if c.MetadataOnly && !identifier().MatchString(text) {
		return "(withheld)"
	}
	return words.Excerpt(redact.Text(text), 70)
}
