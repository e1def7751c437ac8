// Package lint finds the faults of a graph's inputs, sets aside those that a
// baseline accepts, and writes the rest for people and for code scanning.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Options adjusts a check.
type Options struct {
	// Soft holds the entities that the settings make soft for all.
	Soft []graph.Ref
	// Severities replaces the severity of some rules.
	Severities map[string]Severity
	// Paths holds the files and folders that were read. A baseline names a file
	// from the one that holds it, so that it fits any copy of them.
	Paths []string
	// Others names the sources that are read for what they define, and whose own faults are left out.
	Others []string
	// Removed holds the entities that the checkout deleted. Others' references to them are its fault.
	Removed []graph.Ref
}

func (o Options) isOff(rule string) bool {
	severity, chosen := o.Severities[rule]
	return chosen && severity == Off
}

// Finding is one fault at one place.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	// Line is zero for a fault of a whole file.
	Line    int    `json:"line"`
	Message string `json:"message"`
	Source  string `json:"source,omitempty"`
	// Entity is the one at fault, and Target the other end of its relation.
	Entity graph.Ref `json:"entity,omitempty"`
	Target graph.Ref `json:"target,omitempty"`
	// Suggestions holds the entities that an undefined Target likely means.
	Suggestions []graph.Ref `json:"suggestions,omitempty"`
	// Cycle starts and ends with Entity.
	Cycle []graph.Ref `json:"cycle,omitempty"`

	// faults is what a baseline must hold to accept the finding.
	faults    []fault
	baselined bool
	// call is nil unless the finding is an undeclared call.
	call *undeclaredCall
}

func newFinding(rule string, origin graph.Origin, format string, values ...any) Finding {
	return Finding{
		Rule: rule, Severity: rules[rule].severity,
		Source: origin.Source, File: origin.File, Line: origin.Line, Message: fmt.Sprintf(format, values...),
	}
}

// about sets the finding's entities and its baseline entry, which stays valid when lines and files move.
func (f Finding) about(entity graph.Ref, verb string, target graph.Ref) Finding {
	f.Entity, f.Target = entity, target
	f.faults = []fault{relationFault(f.Rule, entity, verb, target)}
	return f
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(b.Severity, a.Severity),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Source, b.Source),
	)
}

// Report is the result of a check.
type Report struct {
	// findings is sorted, and includes those that the baseline accepts.
	findings []Finding
	// complete is false when a part of the inputs was not read, and so not checked.
	complete bool
	gaps     []string
	options  Options
	// baseline is nil until one is applied.
	baseline *baselineCounts
}

// Check applies every rule to one state of the store.
func Check(ctx context.Context, store export.Store, options Options) (*Report, error) {
	var before graph.Status
	var whole *catalog
	var unready, unparsed []Finding
	changed := errors.New("a push changed the graph during the check; run it again")
	if err := analysis.ReadOnce(ctx, store, changed, func(status graph.Status) (err error) {
		before = status
		if whole, err = readCatalog(ctx, store); err != nil {
			return err
		}
		if unready, err = whole.missingRunbooksAndPagers(analysis.New(ctx, store, status)); err != nil {
			return err
		}
		if !options.isOff(invalidDefinition) {
			unparsed, err = invalidDefinitions(ctx, store)
		}
		return err
	}); err != nil {
		return nil, err
	}

	whole.softForAll = options.Soft
	report := &Report{options: options, complete: true}
	report.add(whole.readingFindings(options.Paths))
	checks := []func() []Finding{
		whole.dangling, whole.owners, whole.cycles, whole.tiers, whole.unusedSoft, whole.driftFindings,
	}
	found := make([][]Finding, len(checks))
	var checking sync.WaitGroup
	for i, check := range checks {
		checking.Go(func() { found[i] = check() })
	}
	checking.Wait()
	for _, findings := range append(found, unready, unparsed) {
		report.add(findings)
	}
	report.dropUndeclarable(before)
	report.dropOtherSources(whole)
	report.noteGaps(before.Sources, whole.drift)
	report.noteIfNoTiers(before.Counts)
	slices.SortStableFunc(report.findings, compareFindings)
	return report, ctx.Err()
}

func (r *Report) add(findings []Finding) {
	for _, finding := range findings {
		if severity, chosen := r.options.Severities[finding.Rule]; chosen {
			finding.Severity = severity
		}
		if finding.Severity != Off {
			r.findings = append(r.findings, finding)
		}
	}
}

func (r *Report) gapf(format string, values ...any) {
	r.gaps = append(r.gaps, fmt.Sprintf(format, values...))
}

func (r *Report) noteGaps(sources []graph.Source, drift graph.Drift) {
	for _, source := range sources {
		if source.Unfinished {
			r.add([]Finding{newFinding("unfinished-push", graph.Origin{Source: source.Name},
				"the push of source %s is unfinished, so only a part of it was checked: wait for it, or push again",
				source.Name)})
		}
		r.complete = r.complete && !source.Incomplete()
	}
	if !r.complete {
		r.gapf("Part of the inputs was not read. It is unchecked, and references to what it defines seem to dangle.")
	}
	if slices.ContainsFunc(r.findings, func(finding Finding) bool { return finding.Rule == tooManyFindings }) {
		r.complete = false
		r.gapf("A stored source had more findings than were kept. Lint its files to see them all.")
	}
	if drift.Unchecked > 0 && slices.ContainsFunc(sources, func(source graph.Source) bool { return source.Calls > 0 }) {
		r.gapf("%s could not be checked for drift, as the dependent does not appear in the telemetry.",
			words.Counted(drift.Unchecked, "declared dependency", "declared dependencies"))
	}
}

// Failures counts the findings of at least a severity that no baseline accepts. With Off there are none.
func (r *Report) Failures(least Severity) (count int) {
	for _, finding := range r.findings {
		if least != Off && finding.Severity >= least && !finding.baselined {
			count++
		}
	}
	return count
}

// GateError is why lint or check fails at a level of --fail-on. It is nil for no failures.
func GateError(level string, failures int) error {
	if failures == 0 {
		return nil
	}
	return fmt.Errorf("the check failed: --fail-on %s counts %d of the findings", level, failures)
}

// dropOtherSources keeps a checkout's gate from failing on what only another
// repository can fix. A cycle counts wherever it is reported.
func (r *Report) dropOtherSources(whole *catalog) {
	isOurs := func(ref graph.Ref) bool {
		member := whole.byRef[ref]
		return member != nil && member.defined() && !slices.Contains(r.options.Others, member.Claimed.Origin.Source)
	}
	removed, all := sets.Of(r.options.Removed), len(r.findings)
	r.findings = slices.DeleteFunc(r.findings, func(finding Finding) bool {
		isOurFault := removed[finding.Target] || slices.ContainsFunc(finding.Cycle, isOurs)
		return slices.Contains(r.options.Others, finding.Source) && !isOurFault
	})
	if left := all - len(r.findings); left > 0 {
		r.gapf("Left out: %s in the site's own sources. Lint the site alone to see them.",
			words.Counted(left, "finding", "findings"))
	}
}
