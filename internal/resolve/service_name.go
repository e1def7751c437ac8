package resolve

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// serviceName is a name from telemetry.
type serviceName struct {
	NameID
	// These are in lower case. Without a namespace, name is the whole.
	whole, namespace, name string
}

func serviceNameOf(id NameID) serviceName {
	service := serviceName{NameID: id, whole: strings.ToLower(id.Text)}
	service.name = service.whole
	namespace, name, _ := strings.Cut(service.whole, "/")
	if id.Match&graph.MatchRef != 0 {
		service.name = graph.Ref(id.Text).Name()
	} else if namespace != "" && name != "" && !service.isChannel() {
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
	isPlainName := s.namespace == "" && s.Match&graph.MatchRef == 0 && !s.isChannel()
	return hostNameOf(s.whole), isPlainName && strings.Contains(s.whole, ".")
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
	return sort == "" && n.Ref.Is(graph.KindResource) ||
		sort == graph.AnyBroker && n.Ref.Is(graph.KindResource, graph.KindComponent)
}

func (s serviceName) rankAsChannel(node *Node) int {
	fits, named := node.couldBeChannel(), node.Ref.Name() == s.whole
	return firstThatHolds(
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
	isDatabase := resource && (name == s.name || node.hasAlias(s.name)) && node.sortByType() != graph.AnyBroker
	return firstThatHolds(
		node.hasAlias(s.whole),
		defined && isDatabase && s.Match&graph.MatchShared == 0,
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
	runsStore := func(workload graph.Deployment) bool { return graph.SortOf(workload.Image) != "" }
	isStore := graph.SortOf(s.whole) != "" || node.sortByType() != "" || slices.ContainsFunc(node.Workloads, runsStore)
	return (node.Claimed != nil || len(node.Workloads) > 0) && !isStore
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
		return firstThatHolds(node.Ref == graph.Ref(s.Text))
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
	here := namespace == s.namespace || s.namespace != "" && selectionOf(node.Claimed).namespace == s.namespace
	named := callable && (name == s.whole || name == s.name && here)
	// A namespace that the catalog does not use is passed over, unless it is
	// all that keeps two services apart.
	loose := s.namespace != "" && s.Match&graph.MatchShared == 0
	namedLoosely := loose && callable && name == s.name && namespace == defaultNamespace
	return firstThatHolds(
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
	if s.Match&graph.MatchOptional != 0 {
		return "", ""
	}
	return standInFor(graph.KindResource, "topic", strings.ReplaceAll(s.Text, "/", "-"))
}
