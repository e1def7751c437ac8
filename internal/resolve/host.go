package resolve

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// hostName matches a host by the addresses of all sources, and otherwise by its first label.
type hostName struct {
	whole string
	// name and namespace are empty unless the host may be a Kubernetes Service's.
	name, namespace string
	// inCluster is true when it surely is.
	inCluster bool
}

func hostNameOf(text string) hostName {
	host := hostName{whole: strings.ToLower(text)}
	switch labels := strings.Split(host.whole, "."); {
	case isIP(text):
	case len(labels) == 1:
		host.name, host.inCluster = labels[0], true
	case len(labels) == 2:
		host.name, host.namespace = labels[0], labels[1]
	case labels[2] == "svc":
		host.name, host.namespace, host.inCluster = labels[0], labels[1], true
	}
	return host
}

func isIP(text string) bool {
	// Parsing allocates an error, and most texts are names.
	if text == "" || text[0] > '9' && !strings.Contains(text, ":") {
		return false
	}
	_, err := netip.ParseAddr(text)
	return err == nil
}

func isPrivateIP(text string) bool {
	ip, err := netip.ParseAddr(text)
	return err == nil && ip.IsPrivate()
}

func handleOfAddress(address string) string {
	// The spellings of a Service's address differ after its name.
	if host := hostNameOf(address); host.inCluster {
		address = host.name
	}
	return KeyedHandle + "address " + address
}

var brokerProducts = []string{"activemq", "kafka", "nats", "pulsar", "rabbitmq", "rocketmq"}

func (h hostName) handles() []string {
	others := []string{handleOfAddress(h.whole), handleOfLikeness(h.likeness())}
	if h.name != "" {
		others = append(others, h.name, handleOfAddress(h.name))
	}
	// A cluster's nodes have the product among their words, as b-1.shop.kafka.example.com does.
	for word := range strings.FieldsFuncSeq(h.whole, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(brokerProducts, word) {
			others = append(others, handleOfLikeness(graph.LikenessOf(word)))
		}
	}
	return withFirst(h.whole, others...)
}

// likeness goes by the first label that says anything, as stripe does in api.stripe.com.
func (h hostName) likeness() string {
	if isIP(h.whole) {
		return ""
	}
	labels := strings.Split(h.whole, ".")
	for _, label := range labels[:max(1, len(labels)-1)] {
		if likeness := graph.LikenessOf(label); likeness != "" || h.name != "" {
			return likeness
		}
	}
	return ""
}

func (h hostName) rank(node *Node) int {
	if node.answersTo(h) {
		return 0
	}
	if h.name == "" || !node.Ref.Is(graph.KindComponent, graph.KindResource) {
		return noMatch
	}
	defined, says := node.Claimed != nil, selectionOf(node.Claimed).namespace
	named := node.Ref.Name() == h.name || node.hasAlias(h.name)
	here := h.namespace == "" || h.namespace == says || h.namespace == node.Ref.Namespace() || node.runsIn(h.namespace)
	// Nothing says that such an entity is elsewhere.
	unplaced := h.inCluster && says == "" && node.Ref.Namespace() == defaultNamespace && !node.runsInAnyNamespace()
	served := slices.ContainsFunc(node.addresses(), func(address string) bool {
		own := hostNameOf(address)
		return h.inCluster && own.inCluster && own.name == h.name && (own.namespace == "" || h.namespace == "")
	})
	resource := node.Ref.Is(graph.KindResource)
	return firstThatHolds(false, served, defined && named && here && resource, defined && named && here,
		h.namespace != "" && node.runs(h.namespace, h.name) || h.namespace == "" && node.runs("", h.name),
		defined && named && unplaced, named && here, named && unplaced)
}

// answersTo reports whether the host is the node's for certain. Several nodes may answer to one host.
func (n *Node) answersTo(host hostName) bool {
	if strings.Contains(host.whole, ".") && n.hasAlias(host.whole) {
		return true
	}
	return slices.ContainsFunc(n.addresses(), func(address string) bool {
		own := hostNameOf(address)
		isAlike := own.name == host.name && own.namespace == host.namespace
		return address == host.whole || isAlike && own.inCluster && own.namespace != ""
	})
}

// addresses leaves out those of a resource that a catalog's resource stands for. That one
// depends on it, so a failure of either reaches whoever holds the address.
func (n *Node) addresses() []string {
	var own []string
	if n.Claimed != nil && n.StoodFor == 0 {
		own = n.Claimed.Addresses
	}
	if !n.has(lentAddresses) {
		return own
	}
	return sets.Sorted(append(n.counted(lentAddresses), own...))
}

func (n *Node) runsIn(namespace string) bool {
	return slices.ContainsFunc(n.Workloads, func(workload graph.Deployment) bool {
		return strings.EqualFold(workload.Namespace, namespace)
	})
}

func (n *Node) runsInAnyNamespace() bool {
	return slices.ContainsFunc(n.Workloads, func(workload graph.Deployment) bool { return workload.Namespace != "" })
}

// lendAddresses gives a resource's addresses to the catalog's resource that stands for it.
func (w *work) lendAddresses(record *Record, sign int) {
	if !record.lendsAddresses() {
		return
	}
	entity := &record.Definition.Entity
	for _, reference := range record.references() {
		if reference.Target != "" || reference.Match&graph.MatchIfResource == 0 {
			continue
		}
		if twin := w.nameFor(record.nameOfReference(reference), sign).Ref; twin != "" && twin != entity.Ref {
			w.nodes[entity.Ref].After.StoodFor += sign
			for _, address := range entity.Addresses {
				w.nodes[twin].After.count(lentAddresses, address, sign)
			}
		}
	}
}

func (r *Record) lendsAddresses() bool {
	return r.Definition != nil && len(r.Definition.Entity.Addresses) > 0 && r.Definition.Environment() == ""
}

// nameOfHost returns the name of the host that a call's database lies on, or of its topic's broker.
func nameOfHost(call graph.Call) (id NameID, hasHost bool) {
	host := call.Host
	_, server := namesOfCall(call)
	if host == "" && call.ServerMatch&graph.MatchRef == 0 && serviceNameOf(server).isOnHost() {
		host, _, _ = strings.Cut(call.Server, "/")
	}
	if call.HostMatch&graph.MatchRef != 0 {
		return NameID{Text: host, Match: graph.MatchAddress | graph.MatchRef}, true
	}
	return NameID{Text: host, Match: graph.MatchAddress | graph.MatchOptional}, host != ""
}
