package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// Faults holds what a store finds for Reader.Findings. Each list has the first
// rows of its kind, and they are worded here so that all stores agree.
type Faults struct {
	read graph.Rows[graph.Finding]
	// Conflicts is ordered by reference.
	Conflicts graph.Rows[*Node]
	// Unmatched is ordered by NameID.Key.
	Unmatched graph.Rows[Unmatched]
	// Dangling is ordered by reference.
	Dangling graph.Rows[Dangling]
}

// Unmatched is a name without an entity, and the first record that uses it, by
// key and source.
type Unmatched struct {
	Name *Name
	User *Record
}

// Dangling is an undefined entity and the first edge at it, by EdgeKey, among
// those that are not calls.
type Dangling struct {
	Ref  graph.Ref
	Edge *Edge
}

// Key identifies and orders names.
func (id NameID) Key() string {
	if id.Service {
		return "service " + id.Text
	}
	return "entity " + id.Text
}

// AddSource adds the findings that were kept of reading a source.
func (f *Faults) AddSource(source graph.Source, kept []graph.Finding) {
	f.read.Rows = append(f.read.Rows, kept...)
	f.read.Total += len(kept)
	if dropped := source.Lost + source.Ignored + source.Noted - len(kept); dropped > 0 && len(kept) > 0 {
		last := kept[len(kept)-1]
		f.read.Total++
		f.read.Rows = append(f.read.Rows, graph.Finding{
			Rule: "too-many-findings", Effect: last.Effect, Origin: last.Origin,
			Message: fmt.Sprintf("%d further findings of source %s were not kept", dropped, source.Name),
		})
	}
}

// FindUsers gives each unmatched name its first user among these records and
// those offered before.
func (f *Faults) FindUsers(records []*Record) {
	wanted := map[NameID]*Unmatched{}
	for i, unmatched := range f.Unmatched.Rows {
		wanted[unmatched.Name.NameID] = &f.Unmatched.Rows[i]
	}
	for _, record := range records {
		for id := range record.Names() {
			if row := wanted[id]; row != nil && (row.User == nil || record.Compare(row.User) < 0) {
				row.User = record
			}
		}
	}
}

// Findings returns the first limit findings.
func (f *Faults) Findings(limit int) graph.Rows[graph.Finding] {
	findings := slices.Clone(f.read.Rows)
	sortFindings(findings)
	for _, node := range f.Conflicts.Rows {
		findings = append(findings, conflict(node))
	}
	for _, unmatched := range f.Unmatched.Rows {
		findings = append(findings, unmatched.finding())
	}
	for _, dangling := range f.Dangling.Rows {
		findings = append(findings, dangling.finding())
	}
	return graph.Rows[graph.Finding]{
		Rows:  findings[:min(len(findings), limit)],
		Total: f.read.Total + f.Conflicts.Total + f.Unmatched.Total + f.Dangling.Total,
	}
}

func conflict(node *Node) graph.Finding {
	winner := node.Claimed.Origin
	var losers []string
	for _, origin := range node.Shadowed {
		losers = append(losers, fmt.Sprintf("source %s at %s", origin.Source, origin))
	}
	return graph.Finding{
		Rule: "conflict", Effect: graph.Noted, Origin: winner,
		Message: fmt.Sprintf("%s is defined by source %s at %s and also by %s; %s wins because its name sorts first",
			node.Ref, winner.Source, winner, firstOf(losers, len(losers)), winner.Source),
	}
}

func (u Unmatched) finding() graph.Finding {
	finding := graph.Finding{Rule: "unknown-entity", Effect: graph.Noted}
	for id, origin := range u.User.Names() {
		if id == u.Name.NameID {
			finding.Origin = origin
			break
		}
	}
	subject, fix := "the name", "write it as kind:name"
	if u.Name.Service {
		finding.Rule, subject, fix = "unknown-service", "the service", "give the right entity a service-name annotation with this value"
	}
	matches := "no entity"
	if u.Name.Ambiguity > 0 {
		finding.Rule = strings.Replace(finding.Rule, "unknown", "ambiguous", 1)
		matches = fmt.Sprintf("%d entities (%s)", u.Name.Ambiguity, firstOf(u.Name.Candidates, u.Name.Ambiguity))
	}
	finding.Message = fmt.Sprintf("%s %q matches %s, so it makes no edge; %s", subject, u.Name.Text, matches, fix)
	return finding
}

func (d Dangling) finding() graph.Finding {
	return graph.Finding{
		Rule: "dangling-reference", Effect: graph.Noted, Origin: d.Edge.Assertions[0].Origin,
		Message: fmt.Sprintf("%s is referred to but not defined (%s %s %s)", d.Ref, d.Edge.From, d.Edge.Relation, d.Edge.To),
	}
}

func firstOf[T ~string](items []T, total int) string {
	var shown []string
	for _, item := range items[:min(len(items), maxCandidates)] {
		shown = append(shown, string(item))
	}
	text := strings.Join(shown, ", ")
	if total > len(shown) {
		text += fmt.Sprintf(" and %d more", total-len(shown))
	}
	return text
}
