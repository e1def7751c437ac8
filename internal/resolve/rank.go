package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// matcher is the rule by which one name finds its entity.
type matcher interface {
	// handles returns the handles of every node that rank may accept. The first
	// is the least shared.
	handles() []string
	// rank says how well a node matches, with less being better.
	rank(node *Node) int
}

// adopter is a matcher that creates an undefined entity when its name matches nothing.
type adopter interface {
	// standIn returns that entity, if there is one, and the spelling of its name.
	standIn() (graph.Ref, string)
}

const noMatch = math.MaxInt

func (id NameID) matcher() matcher {
	switch {
	case id.Workload != "":
		return workloadNameOf(id)
	case id.Target != "":
		return targetNameOf(id)
	case id.Match&graph.MatchMessage != 0 && id.Detail != "":
		return routedNameOf(id)
	case id.Hint && id.Match&graph.MatchRef != 0:
		return definedRef(id.Text)
	case id.Hint:
		return hint{strings.ToLower(id.Text), id.Sort}
	case id.Match&graph.MatchEmail != 0:
		return emailName{strings.ToLower(id.Text)}
	case id.Match&(graph.MatchAddress|graph.MatchRef) == graph.MatchAddress:
		return hostNameOf(id.Text)
	case id.Service, id.Match&matchFromContract != 0:
		return serviceNameOf(id)
	case id.Match&graph.MatchSubject != 0:
		return subjectNameOf(id)
	case id.Match&graph.MatchMessage != 0:
		return messageNameOf(id)
	case id.Match&(graph.MatchProviders|graph.MatchConsumers) != 0:
		return apiParties{graph.Ref(id.Text), id.Match&graph.MatchConsumers != 0}
	case id.Match&graph.MatchPagerDuty != 0:
		return pagerNameOf(id)
	default:
		return entityName{strings.ToLower(id.Text), id.Match, id.Sort}
	}
}

// firstOfRanks returns the position of the first way of matching that holds.
func firstOfRanks(ways ...bool) int {
	if at := slices.Index(ways, true); at >= 0 {
		return at
	}
	return noMatch
}

func (n *Node) hasAlias(folded string) bool {
	return n.Claimed != nil && slices.ContainsFunc(n.Claimed.Aliases, func(alias string) bool { return strings.ToLower(alias) == folded })
}

// entityName is a bare name from an incident or a tag, which can mean any kind.
type entityName struct {
	folded string
	match  graph.Match
	sort   graph.Sort
}

func (e entityName) handles() []string {
	if e.match&graph.MatchRef != 0 {
		return []string{graph.Ref(e.folded).Name()}
	}
	return []string{e.folded}
}

func (e entityName) rank(node *Node) int {
	kind, defined := node.Ref.Kind(), node.Claimed != nil
	named := node.Ref.Name() == e.folded && kind != graph.KindIncident
	switch {
	case e.match&graph.MatchRef != 0:
		return firstOfRanks(node.Ref == graph.Ref(e.folded))
	case node.Claimed.IsPlace():
		// A cluster never takes the name of the system that it runs.
		return firstOfRanks(false, false, false, false, false, named && e.match&graph.MatchIfResource == 0)
	case node.Ref.IsKnowledge():
		// A glossary term never competes with another entity of the same name.
		return firstOfRanks(false, false, false, false, named && kind == graph.KindDataProduct)
	case e.match&graph.MatchIfResource != 0:
		return firstOfRanks(defined && named && kind == graph.KindResource && !e.sort.Excludes(node.Claimed.Type))
	default:
		return firstOfRanks(defined && node.Ref == graph.NewRef(graph.KindComponent, "", e.folded), node.hasAlias(e.folded), defined && named, named)
	}
}

// serviceName is a name from telemetry.
type serviceName struct {
	NameID
	// These are in lower case. Without a namespace, name is the whole.
	whole, namespace, name string
}

func serviceNameOf(id NameID) serviceName {
	service := serviceName{NameID: id, whole: strings.ToLower(id.Text)}
	service.name = service.whole
	if id.Match&graph.MatchRef != 0 {
		service.name = graph.Ref(id.Text).Name()
	} else if namespace, name, _ := strings.Cut(service.whole, "/"); namespace != "" && name != "" && !service.isChannel() {
		service.namespace, service.name = namespace, name
	}
	return service
}

func (s serviceName) handles() []string {
	others := []string{s.name}
	if host, hasHost := s.host(); hasHost {
		others = append(others, host.handles()...)
	}
	if s.Match&graph.MatchResource != 0 {
		others = append(others, handleOfCloudName(s.whole))
	}
	if s.Match&graph.MatchRef == 0 {
		others = append(others, handleOfLikeness(graph.LikenessOf(s.name)))
	}
	return withFirst(s.whole, others...)
}

// host returns the host in the name: a database's, or the whole of a name with dots.
func (s serviceName) host() (host hostName, hasHost bool) {
	if s.isOnHost() {
		return hostNameOf(s.namespace), true
	}
	return hostNameOf(s.whole), s.namespace == "" && s.Match&graph.MatchRef == 0 && !s.isChannel() && strings.Contains(s.whole, ".")
}

func (s serviceName) isChannel() bool {
	return s.Service && s.Match&graph.MatchChannel == graph.MatchChannel
}

// sortByType is empty for an undefined node, and for a type that says nothing.
func (n *Node) sortByType() graph.Sort {
	if n.Claimed == nil {
		return ""
	}
	return graph.SortOf(n.Claimed.Type)
}

// couldBeChannel rules out a database or a service that only has a topic's name.
func (n *Node) couldBeChannel() bool {
	sort := n.sortByType()
	return sort == "" && n.Ref.Is(graph.KindResource) || sort == graph.AnyBroker && n.Ref.Is(graph.KindResource, graph.KindComponent)
}

func (s serviceName) rankAsChannel(node *Node) int {
	fits, named := node.couldBeChannel(), node.Ref.Name() == s.whole
	return firstOfRanks(
		(fits || node.Ref.IsInterface()) && node.hasAlias(s.whole),
		fits && named && node.sortByType() == graph.AnyBroker,
		fits && named && node.Claimed != nil,
		s.isCloudNameOf(node),
		fits && named,
	)
}

// isOnHost reports whether the name is a database's "host/name".
func (s serviceName) isOnHost() bool {
	return s.Match&graph.MatchResource != 0 && s.namespace != ""
}

// rankOnHost never takes a database for the service that it is named after.
func (s serviceName) rankOnHost(node *Node) int {
	kind, name, defined := node.Ref.Kind(), node.Ref.Name(), node.Claimed != nil
	resource := kind == graph.KindResource
	isHost := name == s.namespace && (resource || kind == graph.KindComponent)
	return firstOfRanks(
		node.hasAlias(s.whole),
		defined && resource && (name == s.name || node.hasAlias(s.name)) && s.Match&graph.MatchShared == 0 && node.sortByType() != graph.AnyBroker,
		node.hasAlias(s.namespace) || node.answersTo(hostNameOf(s.namespace)),
		defined && isHost && resource,
		defined && isHost,
		node.runs("", s.namespace),
		isHost,
	)
}

// isNamedAfter reports whether the name is a database's, and the node a service that only has the same name.
func (s serviceName) isNamedAfter(node *Node) bool {
	if s.Match&graph.MatchResource == 0 || !node.Ref.Is(graph.KindComponent) || node.Ref.Name() != s.whole {
		return false
	}
	runsStore := slices.ContainsFunc(node.Workloads, func(workload graph.Deployment) bool { return graph.SortOf(workload.Image) != "" })
	return (node.Claimed != nil || len(node.Workloads) > 0) && graph.SortOf(s.whole) == "" && node.sortByType() == "" && !runsStore
}

// nameRanks is more than any rank of rankByName.
const nameRanks = 16

func (s serviceName) rank(node *Node) int {
	rank := s.rankByName(node)
	host, hasHost := s.host()
	switch {
	case hasHost && !s.isOnHost() && node.answersTo(host):
		return 0
	case rank == noMatch && hasHost && host.rank(node) != noMatch:
		return nameRanks + host.rank(node)
	default:
		return rank
	}
}

func (s serviceName) rankByName(node *Node) int {
	if s.Match&graph.MatchRef != 0 {
		return firstOfRanks(node.Ref == graph.Ref(s.Text))
	}
	if s.isOnHost() {
		return s.rankOnHost(node)
	}
	if s.isChannel() {
		return s.rankAsChannel(node)
	}
	if s.isNamedAfter(node) {
		return noMatch
	}
	kind, name, namespace, defined := node.Ref.Kind(), node.Ref.Name(), node.Ref.Namespace(), node.Claimed != nil
	resource := kind == graph.KindResource && s.Match&graph.MatchResource != 0
	callable := resource || kind == graph.KindComponent
	named := callable && (name == s.whole || name == s.name && (namespace == s.namespace || s.namespace != "" && selectionOf(node.Claimed).namespace == s.namespace))
	// A namespace that the catalog does not use is passed over, unless it is
	// all that keeps two services apart.
	loose := s.namespace != "" && s.Match&graph.MatchShared == 0
	namedLoosely := loose && callable && name == s.name && namespace == defaultNamespace
	return firstOfRanks(
		node.hasAlias(s.whole),
		defined && named && resource,
		defined && named,
		node.runs(s.namespace, s.name),
		loose && node.hasAlias(s.name),
		defined && namedLoosely && resource,
		defined && namedLoosely,
		loose && node.runs("", s.name),
		s.isCloudNameOf(node),
		named,
		namedLoosely,
	)
}

func (s serviceName) standIn() (graph.Ref, string) {
	switch {
	case s.Match&graph.MatchAdopt == 0:
		return "", ""
	case s.Match&graph.MatchRef != 0:
		return graph.Ref(s.Text), s.name
	case s.isChannel():
		return s.channelStandIn()
	case isIP(s.namespace):
		return "", ""
	case s.namespace == "":
		return componentFor("", s.Text, false)
	default:
		_, spelling, _ := strings.Cut(s.Text, "/")
		return componentFor(s.namespace, spelling, s.Match&graph.MatchShared != 0 || s.isOnHost())
	}
}

// channelStandIn has a namespace of its own, as a service or a database may have the topic's name.
func (s serviceName) channelStandIn() (graph.Ref, string) {
	name := strings.ReplaceAll(s.Text, "/", "-")
	if ref := graph.NewRef(graph.KindResource, "topic", name); len(ref) <= graph.MaxRefLength && s.Match&graph.MatchOptional == 0 {
		return ref, name
	}
	return "", ""
}

const defaultNamespace = "default"

// componentFor gives traces and manifests the same stand-in for one service.
func componentFor(namespace, name string, shared bool) (graph.Ref, string) {
	if !shared {
		namespace = ""
	}
	if ref := graph.NewRef(graph.KindComponent, namespace, name); len(ref) <= graph.MaxRefLength {
		return ref, name
	}
	return "", ""
}
