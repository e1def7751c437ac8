package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// maxFindings bounds the findings that are kept for a source. Its counts
// cover all of them.
const maxFindings = 5000

const tooManyFindings = "too-many-findings"

// Input is everything that one source holds.
type Input struct {
	Source  graph.Source
	Records []*Record
	// Findings holds the worst findings of reading the source.
	Findings []graph.Finding
}

// NewInput takes over the claims that were read for a source, and counts them.
// It keeps as many findings as a store should hold.
func NewInput(source graph.Source, claims graph.Claims) Input {
	input := NewUncutInput(source, claims)
	if dropped := input.Findings[min(len(input.Findings), maxFindings):]; len(dropped) > 0 {
		input.Findings = append(slices.Clone(input.Findings[:maxFindings]), graph.Finding{
			Rule: tooManyFindings, Effect: dropped[0].Effect, Origin: dropped[0].Origin,
			Message: fmt.Sprintf("%d further findings from here on were not kept", len(dropped)),
		})
	}
	return input
}

// NewUncutInput is NewInput with every finding.
func NewUncutInput(source graph.Source, claims graph.Claims) Input {
	input := Input{Source: source, Records: recordsOf(source.Name, claims), Findings: claims.Findings}
	input.Recount()

	input.Source.Lost, input.Source.Ignored, input.Source.Noted = 0, 0, 0
	counts := input.findingCounts()
	for i, finding := range claims.Findings {
		*counts[finding.Effect]++
		claims.Findings[i].Source = source.Name
	}
	sortFindings(input.Findings)
	return input
}

// Recount makes the source's counts those of the records.
func (i *Input) Recount() {
	source := &i.Source
	source.Entities, source.Relations, source.Calls, source.Workloads = 0, 0, 0, 0
	source.ContainerDependencies, source.Provisioned, source.Deploys = 0, 0, 0
	for _, record := range i.Records {
		record.CountInto(&i.Source, +1)
	}
	i.countDoubted()
}

// countDoubted counts the findings of something ignored that have a doubt on their line.
func (i *Input) countDoubted() {
	doubts := map[graph.Origin]int{}
	for _, record := range i.Records {
		for _, doubt := range record.doubts() {
			if !doubt.Twin {
				doubts[graph.Origin{File: doubt.Origin.File, Line: doubt.Origin.Line}]++
			}
		}
	}
	i.Source.Doubted = 0
	for _, finding := range i.Findings {
		if finding.Effect == graph.Ignored && doubts[graph.Origin{File: finding.File, Line: finding.Line}] > 0 {
			i.Source.Doubted++
		}
	}
}

var sourceName = lazy.Regexp(`^[A-Za-z0-9_.@~][A-Za-z0-9_.@:/+-]{0,199}$`)

// CheckSourceName admits names such as a repository's path, which are safe to
// print in any answer, and writers' sources.
func CheckSourceName(name string) error {
	if !sourceName().MatchString(name) {
		const rule = "use up to 200 letters, digits and _.@:/+- as in acme/checkout"
		return fmt.Errorf("%.80q is not a source name: %s", name, rule)
	}
	return nil
}

// CountInto adds the record to a source's counts, or with sign -1 takes it out.
func (r *Record) CountInto(source *graph.Source, sign int) {
	// Nodes come and go, so no guard may count them.
	if r.IsPlace() {
		return
	}
	source.Calls += sign * len(r.Calls)
	source.Deploys += sign * len(r.deploys())
	source.Relations += sign * (len(r.references()) + len(r.needs()) + len(r.Exchanges))
	if r.Definition != nil {
		source.Entities += sign
		// Event catalogs find things in code too.
		if r.Definition.Evidence == graph.InCode && r.Definition.Joins == 0 && !r.Definition.Entity.Ref.IsMessage() {
			source.Provisioned += sign
		}
	}
	if r.Workload != nil {
		source.Workloads += sign
	}
	for _, reference := range r.references() {
		needed := reference.Target
		if reference.Inverse {
			needed = r.Definition.Entity.Ref
		}
		if reference.Relation == graph.DependsOn && needed.Is(graph.KindSystem, graph.KindDomain) {
			source.ContainerDependencies += sign
		}
	}
}

func sortFindings(findings []graph.Finding) {
	worstFirst := []graph.Effect{graph.Lost, graph.Ignored, graph.Noted}
	slices.SortStableFunc(findings, func(a, b graph.Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(worstFirst, a.Effect), slices.Index(worstFirst, b.Effect)),
			compareOrigins(a.Origin, b.Origin),
		)
	})
}

func compareOrigins(a, b graph.Origin) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// AddFindingsOf takes on the findings of another input of the same source,
// without the stale ones.
func (i *Input) AddFindingsOf(other Input, stale func(graph.Finding) bool) {
	i.Source.Lost += other.Source.Lost
	i.Source.Ignored += other.Source.Ignored
	i.Source.Noted += other.Source.Noted
	counts := i.findingCounts()
	for _, finding := range other.Findings {
		// Findings that were dropped at the limit may be about any file.
		if count := counts[finding.Effect]; count != nil && finding.Rule != tooManyFindings && stale(finding) {
			*count--
		} else {
			i.Findings = append(i.Findings, finding)
		}
	}
	sortFindings(i.Findings)
	i.countDoubted()
}

func (i *Input) findingCounts() map[graph.Effect]*int {
	return map[graph.Effect]*int{
		graph.Lost: &i.Source.Lost, graph.Ignored: &i.Source.Ignored, graph.Noted: &i.Source.Noted,
	}
}
