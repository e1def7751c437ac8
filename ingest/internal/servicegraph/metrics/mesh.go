package metrics

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// This file gives the series of Istio and Linkerd the labels of a service graph's.

// The counters of connections show a call, but no number of requests.
const (
	istioConnections   = "istio_tcp_connections_opened_total"
	linkerdConnections = "tcp_open_total"
)

func isIstioCounter(name string) bool {
	return strings.HasSuffix(name, "istio_requests_total") || strings.HasSuffix(name, istioConnections)
}

func isLinkerdCounter(name string) bool {
	return name == "response_total" || name == "request_total" || name == linkerdConnections
}

func isMeshCounter(name string) bool {
	return isIstioCounter(name) || isLinkerdCounter(name)
}

// translated gives a mesh's series the labels of a service graph, and returns any other as it is.
// It tells them apart by their labels, as a query may have dropped the name.
func (s series) translated() series {
	written, name := s.labels, s.labels.name()
	var ends labels
	switch {
	case !isMeshCounter(name) && written["client"] != "":
		return s
	case written.first("source_", istioNames...) != "":
		ends, s.reporter = written.istioEnds(), "istio "+written["reporter"]
	case written.isLinkerds():
		// Each request is in two of its counters.
		ends, s.reporter = written.linkerdEnds(), "linkerd "+name
	case isMeshCounter(name):
		return series{}
	default:
		return s
	}
	s.labels = maps.Clone(written)
	maps.Copy(s.labels, ends)
	if strings.HasSuffix(name, istioConnections) || name == linkerdConnections {
		s.count = nil
	}
	return s
}

// meshEnds names the server by its address if no workload answered, or it is outside the mesh.
func meshEnds(client, clientNamespace, server, serverNamespace, address string) labels {
	ends := labels{
		"client": cmp.Or(client, "unknown_service"), "client_k8s_namespace_name": clientNamespace,
		"server": server, "server_k8s_namespace_name": serverNamespace,
	}
	if server == "" {
		ends["server"], ends["server_k8s_namespace_name"] = cmp.Or(address, "unknown"), ""
		ends["connection_type"], ends["virtual_node"] = "virtual_node", "server"
	}
	return ends
}

var (
	// istioNames follow "source_" or "destination_". The canonical service is the same for all versions of a workload.
	istioNames  = []string{"canonical_service", "app", "workload"}
	istioLabels = []string{
		"reporter", "response_code", "grpc_response_status",
		"source_canonical_service", "source_app", "source_workload", "source_workload_namespace",
		"destination_canonical_service", "destination_app", "destination_workload", "destination_workload_namespace",
		"destination_service", "destination_service_name", "destination_service_namespace",
	}
	// grpcFaults are the statuses that blame the server, as OpenTelemetry has them.
	grpcFaults = []string{"2", "4", "12", "13", "14", "15"}
)

func (l labels) istioEnds() labels {
	known := maps.Clone(l)
	maps.DeleteFunc(known, func(_, value string) bool {
		return value == "unknown" || value == "PassthroughCluster" || value == "BlackHoleCluster"
	})
	address := serviceAddress(known["destination_service_name"], known["destination_service_namespace"])
	namespace := known.first("destination_", "workload_namespace", "service_namespace")
	ends := meshEnds(known.first("source_", istioNames...), known["source_workload_namespace"],
		known.first("destination_", istioNames...), namespace, cmp.Or(known["destination_service"], address))
	if code, err := strconv.Atoi(l["response_code"]); err == nil {
		// Zero means that no response came.
		failed := code == 0 || code >= 500 || slices.Contains(grpcFaults, l["grpc_response_status"])
		ends["failed"] = strconv.FormatBool(failed)
	}
	return ends
}

func serviceAddress(name, namespace string) string {
	if name == "" || namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return name + "." + namespace + ".svc"
}

// linkerdNames name the client's workload and, after "dst_", the server's.
var linkerdNames = strings.Fields("deployment statefulset daemonset cronjob k8s_job replicaset replicationcontroller")

func linkerdLabels() []string {
	all := []string{"direction", "classification", "namespace", "app", "dst_namespace", "dst_service", "authority"}
	for _, name := range linkerdNames {
		all = append(all, name, "dst_"+name)
	}
	return all
}

// isLinkerds is true only of the caller's report, as the server's names its caller by a service account alone.
func (l labels) isLinkerds() bool {
	namesServer := cmp.Or(l.first("dst_", linkerdNames...), l["dst_service"]) != ""
	return l["direction"] == "outbound" && (namesServer || l["authority"] != "") || l["direction"] == "" && namesServer
}

func (l labels) linkerdEnds() labels {
	ends := meshEnds(cmp.Or(l.first("", linkerdNames...), l["app"]), l["namespace"],
		l.first("dst_", linkerdNames...), l["dst_namespace"],
		cmp.Or(serviceAddress(l["dst_service"], l["dst_namespace"]), l["authority"]))
	if l["classification"] != "" {
		ends["failed"] = strconv.FormatBool(l["classification"] == "failure")
	}
	return ends
}
