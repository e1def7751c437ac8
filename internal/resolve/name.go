package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// NameID is a name as an input wrote it, where a reference would be exact.
type NameID struct {
	Text string `json:"text"`
	// Workload, unless empty, is the graph.WorkloadID behind the name, in JSON.
	Workload string `json:"workload,omitempty"`
	// Target, unless empty, is the graph.DeployTarget behind the name, in JSON.
	Target string `json:"target,omitempty"`
	// Service is true for a name from telemetry.
	Service bool `json:"service,omitempty"`
	// Hint is true for a name in a graph.Doubt.
	Hint  bool        `json:"hint,omitempty"`
	Match graph.Match `json:"match,omitempty"`
	// Sort is the graph.Definition.Sort behind a name with MatchIfResource, or the sort of resource that a hint means.
	Sort graph.Sort `json:"sort,omitempty"`
	// Detail helps Text to its entity. It is the name of a PagerDuty service, or a message's route in JSON.
	Detail string `json:"detail,omitempty"`
}

// keyEnd separates the text in a Key from the name's other fields.
const keyEnd = "\x00"

// A text may hold keyEnd itself. These escapes keep the order of texts.
var (
	keyEscapes   = strings.NewReplacer(keyEnd, "\x01\x01", "\x01", "\x01\x02")
	keyUnescapes = strings.NewReplacer("\x01\x01", keyEnd, "\x01\x02", "\x01")
)

// Key identifies and orders names.
func (id NameID) Key() string {
	text := keyEscapes.Replace(id.Text)
	key := "entity " + text
	switch {
	case id.Workload != "":
		return "workload " + text + keyEnd + digestOf([]byte(id.Workload)).String()
	case id.Target != "":
		return "deploy " + text + keyEnd + digestOf([]byte(id.Target)).String()
	case id.Service:
		key = "service " + text
	case id.Hint:
		key = "hint " + text
	}
	if id.Match != 0 {
		key += keyEnd + strconv.Itoa(int(id.Match))
	}
	if id.Sort != "" {
		key += " " + string(id.Sort)
	}
	if id.Detail != "" {
		key += keyEnd + digestOf([]byte(id.Detail)).String()
	}
	return key
}

// TextInKey returns a name's text from its Key without the first word.
func TextInKey(rest string) string {
	text, _, _ := strings.Cut(rest, keyEnd)
	return keyUnescapes.Replace(text)
}

// Handles returns the distinct handles of the nodes that the name may match.
func (id NameID) Handles() []string {
	return id.matcher().handles()
}

// Name is a name in use, and what it matches.
type Name struct {
	NameID
	// Uses counts the uses by records in force. The name lasts while it has one.
	Uses int `json:"uses"`
	// Ref is empty unless the name stands for exactly one entity.
	Ref graph.Ref `json:"ref,omitempty"`
	// Also holds the further entities that answer to the same host as Ref, or are deployed with it.
	Also []graph.Ref `json:"also,omitempty"`
	// Candidates holds the entities that an Ambiguous name matches equally well,
	// those that an unknown service may mean, or all that a name of several means.
	Candidates []graph.Ref `json:"candidates,omitempty"`
	Ambiguous  bool        `json:"ambiguous,omitempty"`
	// StandIn is true when Ref is no match, but an entity that the name keeps alive.
	StandIn bool `json:"stand_in,omitempty"`
	// Owned is true when a workload's entity has an owner of its own, from a pipeline.
	Owned bool `json:"owned,omitempty"`
}

// Unmatched reports whether the name is a fault to report.
func (n *Name) Unmatched() bool {
	const mayMatchNothing = graph.MatchIfResource | graph.MatchConsumers | graph.MatchOptional
	return n.Ambiguous || len(n.targets()) == 0 && n.Match&mayMatchNothing == 0
}

// The resolver's own Match flags take the high bits. They are declared together so that no bit is used twice.
const (
	// matchFromContract marks a service's name from a contract. It matches as a name from
	// telemetry does, but does not show that the service is traced.
	matchFromContract graph.Match = 1 << (15 - iota)
	// matchAnyStyle marks a message's name from a running service, whose code often spells it in another style.
	matchAnyStyle
	// matchProvided marks a component's reference that means the APIs which it provides.
	matchProvided
)

const matchesSeveral = graph.MatchPagerDuty | graph.MatchProviders | graph.MatchConsumers | matchProvided

func (id NameID) meansSeveral() bool {
	return id.Hint || id.Match&matchesSeveral != 0
}

func (n *Name) targets() []graph.Ref {
	switch {
	case n.meansSeveral():
		return n.Candidates
	case n.Ref == "":
		return nil
	default:
		return append([]graph.Ref{n.Ref}, n.Also...)
	}
}

// givesSameEdges reports whether two states of a name give the same edges, and the same notes on its candidates.
func (n *Name) givesSameEdges(other *Name) bool {
	return n.Owned == other.Owned && slices.Equal(n.targets(), other.targets()) &&
		n.Ambiguous == other.Ambiguous && n.StandIn == other.StandIn && slices.Equal(n.Candidates, other.Candidates)
}

// match points the name at the one best of the nodes, if there is only one.
func (n *Name) match(rule matcher, nodes []*Node) {
	if target, isTarget := rule.(targetName); isTarget {
		n.matchTarget(target, nodes)
		return
	}
	best := refsOf(bestNodes(preferPipelines(rule, nodes), rule.rank))
	*n = Name{NameID: n.NameID, Uses: n.Uses}
	switch {
	case n.Match&matchProvided != 0:
		if at := slices.IndexFunc(nodes, func(node *Node) bool { return slices.Contains(best, node.Ref) }); at >= 0 {
			n.Candidates = slices.Clone(nodes[at].Provides)
		}
	case n.meansSeveral():
		n.Candidates = best
	case len(best) == 1:
		n.Ref = best[0]
	case len(best) > 1 && allAnswerTo(rule, best, nodes):
		n.Ref, n.Also = best[0], best[1:]
	case len(best) > 1:
		n.Candidates, n.Ambiguous = best, true
	}
	if adopts, can := rule.(adopter); can && n.Ref == "" && (!n.Ambiguous || n.Workload != "") {
		n.Ref, _ = adopts.standIn()
		n.StandIn = n.Ref != ""
	}
	for _, node := range nodes {
		if node.Ref == n.Ref && n.Workload != "" {
			n.Owned = node.Claimed != nil && node.Claimed.Owner != "" && !node.definedByApply()
		}
		if guesses, can := rule.(guesser); can && len(best) == 0 && node.Ref != n.Ref && guesses.mayMean(node) {
			n.Candidates = append(n.Candidates, node.Ref)
		}
	}
	slices.Sort(n.Candidates)
}

// allAnswerTo reports whether the best nodes all have the host that a rule looks for, and so all count.
func allAnswerTo(rule matcher, best []graph.Ref, nodes []*Node) bool {
	host, isHost := rule.(hostName)
	if service, isService := rule.(serviceName); isService {
		host, isHost = service.host()
	}
	lacksHost := func(node *Node) bool { return slices.Contains(best, node.Ref) && !node.answersTo(host) }
	return isHost && !slices.ContainsFunc(nodes, lacksHost)
}
