package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Faults holds what a store finds for Reader.Findings. Each list has the first
// rows of its kind, and they are worded here so that all stores agree.
type Faults struct {
	// Read holds the first findings of reading each source.
	Read graph.Rows[graph.Finding]
	// Conflicts is ordered by reference.
	Conflicts graph.Rows[*Node]
	// Unmatched is ordered by NameID.Key.
	Unmatched graph.Rows[Unmatched]
	// Dangling is ordered by reference.
	Dangling graph.Rows[Dangling]
}

// Unmatched is a name without an entity, and the first record that uses it, by
// key and source, if that is known.
type Unmatched struct {
	Name *Name
	User *Record
}

// Dangling is an undefined entity and the first edge at it, by EdgeKey, among
// those that are not calls, if there is one and it is known.
type Dangling struct {
	Node *Node
	Edge *Edge
}

// FindUsers gives each unmatched name its first user among these records and
// those offered before.
func (f *Faults) FindUsers(records []*Record) {
	if len(f.Unmatched.Rows) == 0 {
		return
	}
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
	findings := slices.Clone(f.Read.Rows)
	sortFindings(findings)
	for _, node := range f.Conflicts.Rows {
		findings = append(findings, Conflict(node))
	}
	for _, unmatched := range f.Unmatched.Rows {
		findings = append(findings, unmatched.finding())
	}
	for _, dangling := range f.Dangling.Rows {
		findings = append(findings, dangling.finding())
	}
	return graph.Rows[graph.Finding]{
		Rows:  findings[:min(len(findings), limit)],
		Total: f.Read.Total + f.Conflicts.Total + f.Unmatched.Total + f.Dangling.Total,
	}
}

// Conflict returns the finding for an entity that sources define differently.
func Conflict(node *Node) graph.Finding {
	winner := node.Claimed.Origin
	var losers []string
	for _, origin := range node.Shadowed {
		losers = append(losers, fmt.Sprintf("source %s at %s", origin.Source, origin))
	}
	return graph.Finding{
		Rule: "conflict", Effect: graph.Noted, Origin: winner, Subject: string(node.Ref),
		Message: fmt.Sprintf("%s is defined by source %s at %s and differently by %s; "+
			"%[2]s holds it, so only its definition counts", node.Ref, winner.Source, winner, words.Some(losers)),
	}
}

func (u Unmatched) finding() graph.Finding {
	finding := graph.Finding{Rule: "unknown-entity", Effect: graph.Noted, Subject: strconv.Quote(u.Name.Text)}
	for id, origin := range cmp.Or(u.User, &Record{}).Names() {
		if id == u.Name.NameID {
			finding.Origin = origin
			break
		}
	}
	subject, outcome, fix := "the name", "makes no edge", "write it as kind:name"
	switch {
	case u.Name.Target != "":
		finding.Rule, finding.Message = unmatchedTarget(u.Name)
		return finding
	case u.Name.Match&graph.MatchEmail != 0:
		// A finding is shared more widely than a person's address is.
		finding.Message = "the owner is an e-mail address that no single group or user has; " +
			"give it to one as spec.profile.email"
		return finding
	case u.Name.Match&(graph.MatchAddress|graph.MatchRef) == graph.MatchAddress:
		finding.Rule, subject = "unresolved-address", "the address"
		fix = "give it to the right entity with --alias, or declare it with --external"
	case u.Name.Match&graph.MatchRef != 0:
		finding.Rule, subject, fix = "unknown-service", "the alias's target", "define it, or correct the alias"
	case u.Name.Match&graph.MatchChannel == graph.MatchChannel:
		finding.Rule, subject = "unknown-service", "the topic or queue"
		fix = "define it as a resource, or give it to one with --alias"
	case u.Name.Match&(graph.MatchSubject|graph.MatchMessage) != 0 && !u.Name.Ambiguous:
		fix = "correct it, or define the entity"
	case u.Name.Match&graph.MatchSubject != 0:
		fix = "write it as kind:namespace/name"
	case u.Name.Match&graph.MatchMessage != 0:
		subject, fix = "the message", "write it as domain/id"
	case u.Name.Match&matchFromContract != 0:
		finding.Rule, subject, fix = "unknown-service", "the service", "write it as namespace/name"
	case u.Name.Service:
		finding.Rule, subject = "unknown-service", "the service"
		fix = "give the right entity a service-name annotation with this value"
		if !u.Name.Ambiguous {
			fix += ", or use --adopt-unknown"
		}
	case u.Name.Match&graph.MatchPagerDuty != 0:
		subject, fix = "the PagerDuty service", "give the right entity a PagerDuty annotation with this value"
	case u.Name.Workload != "":
		finding.Rule, subject = "unknown-workload", "the workload"
		fix = "label it with a " + kubernetesID + " that only the right entity has"
	}
	if u.Name.StandIn {
		outcome = "counts as " + string(u.Name.Ref)
	}
	matches := "no entity"
	if candidates := u.Name.Candidates; u.Name.Ambiguous {
		finding.Rule = strings.Replace(finding.Rule, "unknown", "ambiguous", 1)
		matches = u.Name.describeCandidates()
	} else if len(candidates) > 0 && u.Name.Service {
		matches = "no component"
		fix = "if it means " + words.Some(candidates) + ", give that a service-name annotation with this value"
	}
	finding.Message = fmt.Sprintf("%s %q matches %s, so it %s; %s", subject, u.Name.Text, matches, outcome, fix)
	return finding
}

func (n *Name) describeCandidates() string {
	return fmt.Sprintf("%d entities (%s)", len(n.Candidates), words.Some(n.Candidates))
}

func (d Dangling) finding() graph.Finding {
	finding := graph.Finding{Rule: "dangling-reference", Effect: graph.Noted, Subject: string(d.Node.Ref)}
	problem, isMentioned, edge := "is referred to but not defined", d.Node.has(mentions), ""
	if d.Edge != nil {
		edge = fmt.Sprintf(" (%s %s %s)", d.Edge.From, d.Edge.Relation, d.Edge.To)
	}
	switch {
	case !isMentioned && len(d.Node.Workloads) > 0:
		finding.Rule, finding.Origin = "unknown-workload", d.Node.Workloads[0].Origin
		problem = "runs in Kubernetes but is in no catalog"
	case !isMentioned && d.Edge != nil && d.Edge.To.IsMessage():
		finding.Rule, finding.Origin, problem = "undefined-party", d.Edge.Assertions[0].Origin, "is in no catalog"+edge
		if d.Node.Ref.IsMessage() {
			finding.Rule = "undefined-message"
		}
	case !isMentioned && d.Node.has(adopted):
		finding.Rule, problem = "adopted-service", "appears in the telemetry but is in no catalog"
		// An event catalog may have named it, which this edge does not tell.
		if d.Edge != nil && d.Edge.Relation == graph.About {
			problem = "is in no catalog" + edge
		}
	case d.Edge != nil:
		finding.Origin, problem = d.Edge.Assertions[0].Origin, problem+edge
	}
	finding.Message = finding.Subject + " " + problem
	return finding
}
