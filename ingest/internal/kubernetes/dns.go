package kubernetes

import (
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// dns finds the workloads behind a host, as the cluster's DNS and Services would.
type dns struct {
	*cluster
	// stores holds each namespace's databases, caches and brokers.
	stores     map[string][]*workload
	namespaces map[string]bool
	named      map[address][]*workload
	labelled   map[label][]*workload
	selected   map[address][]*workload
}

type label struct {
	namespace, key, value string
}

// destination is where a host leads. It is zero for the API server.
type destination struct {
	workloads []*workload
	// host, if there are no workloads, is left for other inputs to answer to.
	host string
	// aliased is true when an ExternalName Service gave the host.
	aliased bool
}

var (
	clusterDomain = lazy.Regexp(`^(?:([\w-]+(?:\.[\w-]+){1,2})\.svc(?:\.[\w-]+)*|` +
		`([\w-]+)\.svc(?:(?:\.[\w-]+)*\.local)?)$`)
	// topLevelDomain matches the endings that are no namespace unless the input has it.
	topLevelDomain = lazy.Regexp(
		`^(?:[a-z]{2}|com|net|org|dev|app|cloud|info|biz|gov|edu|internal|local|lan|corp)$`)
	numberedPod = lazy.Regexp(`^(.+)-\d+$`)
	apiServer   = address{defaultNamespace, "kubernetes"}
)

// newDNS takes workloads in the order of compareWorkloads.
func newDNS(c *cluster, workloads []*workload) *dns {
	d := &dns{
		cluster: c, stores: map[string][]*workload{}, namespaces: map[string]bool{defaultNamespace: true},
		named: map[address][]*workload{}, labelled: map[label][]*workload{}, selected: map[address][]*workload{},
	}
	for at := range c.services {
		d.namespaces[at.namespace] = true
	}
	for _, w := range workloads {
		d.namespaces[w.namespace] = true
		if w.sort() != "" {
			d.stores[w.namespace] = append(d.stores[w.namespace], w)
		}
		d.named[w.address] = append(d.named[w.address], w)
		for _, r := range w.sources() {
			for key, value := range r.podLabels {
				pair := label{w.namespace, key, value}
				if known := d.labelled[pair]; len(known) == 0 || known[len(known)-1] != w {
					d.labelled[pair] = append(known, w)
				}
			}
		}
	}
	return d
}

func withoutClusterDomain(host string) (string, bool) {
	if !strings.Contains(host, ".svc") {
		return host, false
	}
	short := clusterDomain().ReplaceAllString(host, "$1$2")
	return short, short != host
}

// lookUp resolves a host for a pod in a namespace. noNamespace is true when its manifest names none.
func (d *dns) lookUp(host, namespace string, noNamespace bool) destination {
	const mostAliases = 8
	var at address
	for aliases := range mostAliases {
		pod, named, inCluster := d.split(host, namespace)
		switch server := d.services[apiServer]; {
		case inCluster && named == apiServer, server != nil && slices.Contains(server.hosts, host):
			return destination{}
		case !inCluster:
			return destination{host: host, aliased: aliases > 0}
		}
		at = d.locate("Service", named, noNamespace)
		if s := d.services[at]; s != nil && s.externalName != "" {
			hosts := hostList(s.externalName, true, true)
			if len(hosts) != 1 || !hosts[0].certain {
				break
			}
			host, namespace = hosts[0].name, at.namespace
			continue
		}
		found := d.ownersOfPod(pod, at)
		if found == nil {
			found = d.behind(at)
		}
		if len(found) == 0 {
			return destination{host: named.host(noNamespace), aliased: aliases > 0}
		}
		return destination{workloads: found}
	}
	// The ExternalName is a placeholder, or leads in a cycle.
	return destination{host: at.host(noNamespace), aliased: true}
}

// split reads [pod.]service[.namespace[.svc[.domain]]]. Without ".svc",
// only what the input holds tells such a name from one on the internet.
func (d *dns) split(host, namespace string) (pod string, at address, inCluster bool) {
	short, qualified := withoutClusterDomain(host)
	switch parts := strings.Split(short, "."); len(parts) {
	case 1:
		return "", address{namespace, short}, true
	case 2:
		anywhere := d.serviceLacksNamespace(address{defaultNamespace, parts[0]})
		if qualified || d.namespaces[parts[1]] || anywhere && !topLevelDomain().MatchString(parts[1]) {
			return "", address{parts[1], parts[0]}, true
		}
		pod, at = parts[0], address{namespace, parts[1]}
		return pod, at, d.ownersOfPod(pod, at) != nil || d.hasService(at.name) && numberedPod().MatchString(pod)
	case 3:
		pod, at = parts[0], address{parts[2], parts[1]}
		return pod, at, qualified || d.namespaces[at.namespace] && numberedPod().MatchString(pod)
	default:
		return "", address{}, false
	}
}

// ownersOfPod returns the StatefulSet that has a pod of this name under a Service.
func (d *dns) ownersOfPod(pod string, under address) (owners []*workload) {
	for _, w := range d.namedLikePod(pod, under.namespace) {
		if d.services[under] != nil || w.subdomain == under.name {
			owners = append(owners, w)
		}
	}
	return owners
}

func (d *dns) namedLikePod(pod, namespace string) []*workload {
	if parts := numberedPod().FindStringSubmatch(pod); parts != nil {
		return d.named[address{namespace, parts[1]}]
	}
	return nil
}

// behind returns the workloads that a Service leads to.
func (d *dns) behind(at address) []*workload {
	if operated := d.workloadAt(d.operatorOfService[at]); operated != nil {
		return []*workload{operated}
	}
	switch s, namesakes := d.services[at], d.named[at]; {
	case s != nil && len(s.selector) == 0:
		return nil
	case s != nil:
		if _, done := d.selected[at]; !done {
			d.selected[at] = serving(d.selectedBy(at, s.selector))
		}
		return d.selected[at]
	case len(d.services) == 0:
		return serving(namesakes)
	default:
		// Knative's kind Service is a workload and its address in one.
		return sets.Filter(namesakes, func(w *workload) bool { return w.kind == "Service" })
	}
}

func (d *dns) workloadAt(key objectKey) *workload {
	for _, w := range d.named[key.address] {
		if w.objectKey == key {
			return w
		}
	}
	return nil
}

// selectedBy looks beyond the Service's namespace where it, or a workload, names none.
func (d *dns) selectedBy(at address, selector map[string]string) []*workload {
	found := d.selectPods(at.namespace, selector)
	switch {
	case len(found) > 0:
	case d.serviceLacksNamespace(at):
		for _, namespace := range slices.Sorted(maps.Keys(d.namespaces)) {
			more := d.selectPods(namespace, selector)
			if len(found) > 0 && len(more) > 0 {
				return nil
			}
			found = append(found, more...)
		}
	default:
		found = sets.Filter(d.selectPods(defaultNamespace, selector), (*workload).lacksNamespace)
	}
	return found
}

// selectPods leaves out the labels that a controller adds, which no pod template has.
func (d *dns) selectPods(namespace string, selector map[string]string) []*workload {
	if pod := selector[podNameLabel]; pod != "" {
		return d.namedLikePod(pod, namespace)
	}
	lasting := maps.Clone(selector)
	maps.DeleteFunc(lasting, func(key, _ string) bool { return slices.Contains(volatileLabels, key) })
	if len(lasting) > 0 {
		selector = lasting
	}
	var lists [][]*workload
	for key, value := range selector {
		lists = append(lists, d.labelled[label{namespace, key, value}])
	}
	shortest := slices.MinFunc(lists, func(a, b []*workload) int { return len(a) - len(b) })
	return sets.Filter(shortest, func(w *workload) bool {
		return sets.All(lists, func(list []*workload) bool {
			_, found := slices.BinarySearchFunc(list, w, compareWorkloads)
			return found
		})
	})
}

// serving leaves out Jobs, such as a migration with its application's labels,
// unless there is nothing else.
func serving(workloads []*workload) []*workload {
	servers := sets.Filter(workloads, func(w *workload) bool { return !strings.HasSuffix(w.kind, "Job") })
	if len(servers) == 0 {
		return workloads
	}
	return servers
}
