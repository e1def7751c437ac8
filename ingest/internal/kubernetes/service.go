package kubernetes

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

type service struct {
	selector     map[string]string
	externalName string
	// hosts holds its IP addresses, and the names of its load balancer.
	hosts []string
}

func (r *fileReader) addService(at address, object fields) {
	spec := object.in("spec")
	selector, externalName := spec.texts("selector"), spec.text("externalName")
	if spec.failed() {
		return
	}
	if r.services[at] == nil {
		r.services[at] = &service{selector: map[string]string{}}
	}
	s := r.services[at]
	r.register("Service", object.in("metadata").text("namespace"), at.name)
	maps.Copy(s.selector, selector)
	s.externalName = cmp.Or(strings.ToLower(externalName), s.externalName)

	// A fault in the rest costs only an address.
	object = object.lenient()
	s.hosts = append(s.hosts, object.in("spec").text("clusterIP"), object.in("spec").text("loadBalancerIP"))
	published := object.in("metadata", "annotations").text("external-dns.alpha.kubernetes.io/hostname")
	s.hosts = append(s.hosts, strings.Split(published, ",")...)
	for balancer := range object.in("status", "loadBalancer").each("ingress") {
		s.hosts = append(s.hosts, balancer.text("hostname"), balancer.text("ip"))
	}
}

// giveAddresses gives each workload the hosts that lead to it.
func (d *dns) giveAddresses() {
	give := func(workloads []*workload, hosts ...string) {
		for _, w := range workloads {
			w.addresses = append(w.addresses, hosts...)
		}
	}
	for _, at := range slices.AppendSeq(slices.Collect(maps.Keys(d.services)), maps.Keys(d.operatorOfService)) {
		hosts := []string{strings.ToLower(at.host(d.serviceLacksNamespace(at)))}
		if s := d.services[at]; s != nil {
			hosts = append(hosts, outsideHosts(s.hosts...)...)
		}
		give(d.lookUp(at.host(false), at.namespace, false).workloads, hosts...)
	}
	for host, routes := range d.routes {
		for _, r := range routes {
			give(d.behindRoute(r), host)
		}
	}
}

// outsideHosts leaves out wildcards, placeholders and words such as None.
func outsideHosts(texts ...string) (hosts []string) {
	for _, text := range texts {
		for _, h := range hostList(strings.TrimSpace(text), true, true) {
			if h.certain && strings.Contains(h.name, ".") {
				hosts = append(hosts, h.name)
			}
		}
	}
	return hosts
}
