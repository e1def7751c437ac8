package kubernetes

import (
	"cmp"
	"strings"
)

// route leads a host from outside the cluster, and the paths under a prefix, to a Service.
type route struct {
	host, path string
	// The namespace of to is as written, and may be empty.
	to address
}

// routeReaders return the routes in a spec.
var routeReaders = map[string]func(spec fields) []route{
	"Ingress.networking.k8s.io":           ingressRoutes,
	"Ingress.extensions":                  ingressRoutes,
	"HTTPRoute.gateway.networking.k8s.io": gatewayRoutes,
	"GRPCRoute.gateway.networking.k8s.io": gatewayRoutes,
	"TLSRoute.gateway.networking.k8s.io":  gatewayRoutes,
	"Route.route.openshift.io": func(spec fields) []route {
		return []route{{spec.text("host"), spec.text("path"), address{name: spec.in("to").text("name")}}}
	},
}

func ingressRoutes(spec fields) (routes []route) {
	serviceOf := func(backend fields) address {
		return address{name: cmp.Or(backend.in("service").text("name"), backend.text("serviceName"))}
	}
	for rule := range spec.each("rules") {
		if !rule.has("http") {
			routes = append(routes, route{rule.text("host"), "", serviceOf(spec.in("defaultBackend"))})
		}
		for path := range rule.in("http").each("paths") {
			routes = append(routes, route{rule.text("host"), path.text("path"), serviceOf(path.in("backend"))})
		}
	}
	return routes
}

func gatewayRoutes(spec fields) (routes []route) {
	for rule := range spec.each("rules") {
		var paths []string
		for match := range rule.each("matches") {
			paths = append(paths, match.in("path").text("value"))
		}
		if paths == nil {
			paths = []string{""}
		}
		for backend := range rule.each("backendRefs") {
			for _, host := range spec.list("hostnames") {
				for _, path := range paths {
					routes = append(routes, route{host, path, address{backend.text("namespace"), backend.text("name")}})
					if len(routes) > maxRoutes {
						spec.fault.set(spec.line,
							"its hosts, paths and backends make more than the limit of %d routes", maxRoutes)
						return nil
					}
				}
			}
		}
	}
	return routes
}

// maxRoutes bounds those of one object, whose lists multiply.
const maxRoutes = 10_000

func (r *fileReader) addRoutes(object fields, read func(spec fields) []route) {
	namespace := object.in("metadata").text("namespace")
	for _, found := range read(object.in("spec")) {
		found.to.namespace = cmp.Or(found.to.namespace, namespace)
		// Of a pattern such as /cart(/|$)(.*), only the plain start counts.
		found.path = strings.TrimSuffix(before(found.path, "(*.[$"), "/")
		for _, host := range outsideHosts(found.host) {
			r.routes[host] = append(r.routes[host], found)
		}
	}
	r.lose(*object.fault)
}

func (d *dns) behindRoute(r route) []*workload {
	at := addressOf(r.to.namespace, r.to.name)
	return d.lookUp(at.host(false), at.namespace, r.to.namespace == "").workloads
}

// routedTo returns the workloads that serve a URL's path. Without a path, any of the host's may be meant.
func (d *dns) routedTo(h host) (found []*workload) {
	longest := 0
	for _, r := range d.routes[h.name] {
		if h.path == "" || len(r.path) < longest || !strings.HasPrefix(h.path+"/", r.path+"/") {
			continue
		}
		if len(r.path) > longest {
			found, longest = nil, len(r.path)
		}
		found = append(found, d.behindRoute(r)...)
	}
	return found
}
