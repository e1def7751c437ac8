package alerts

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var (
	// workloadLabels name a service or a part of one.
	workloadLabels = strings.Fields(`entity service service_name app app_kubernetes_io_name application
		destination_canonical_service destination_workload destination_service_name
		deployment statefulset daemonset rollout cronjob workload horizontalpodautoscaler
		pod job_name container component`)
	// addressLabels hold a host, perhaps with a port or in a URL.
	addressLabels = strings.Fields("server target instance host hostname")
	storeLabels   = strings.Fields("database dbinstance_identifier queue topic")
	// wideLabels are on every alert of their place.
	// They count only if the alert's name has the word, as in ZoneDown.
	wideLabels = strings.Fields("zone cluster")
)

// LabelsWith returns the labels that name what an alert is about, the most telling first:
// a company's own, then the usual ones. An own label with a leading minus drops that one.
func LabelsWith(own []string) (labels []string) {
	usual := slices.Concat(workloadLabels, storeLabels, []string{"job"},
		addressLabels, []string{"datname", "node"}, wideLabels)
	for _, label := range slices.Concat(own, usual) {
		if label != "" && label[0] != '-' && !slices.Contains(own, "-"+label) && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

var (
	// exporter matches the names, and the pods' names, of well-known programs that report on others.
	exporter = lazy.Regexp(`(?i)(^|[-_])(node|windows|process|postgres(ql)?|pgbouncer|mysqld?|mongodb|` +
		`redis|memcached|kafka|rabbitmq|elasticsearch|nginx|haproxy|jmx|snmp|statsd|cloudwatch|stackdriver|` +
		`prometheus)[-_]exporter|^exporter$|kube-state-metrics|kubelet$|cadvisor|blackbox|pushgateway|` +
		`^kubernetes-(pods|nodes|service)|^(node|nodes|federate)$|^integrations/`)
	// namedForTarget matches what is an exporter, as orders-db-exporter, or a service, as invoice-exporter.
	namedForTarget = lazy.Regexp(`(?i)^(.+?)([-_]metrics)?[-_]exporter($|-)`)
	// These match the names of alerts that are about the exporter itself, and about a place.
	aboutExporter = lazy.Regexp(`(?i)^TargetDown$|Exporter|^KubeStateMetrics`)
	aboutPlace    = lazy.Regexp(`^(Kube)?(Node|Host|Kubelet|Zone)([^a-zJ]|$)`)
)

// Subject is what one label names.
type Subject struct {
	Label string
	// Spellings holds the names to look up, the most exact first.
	Spellings []string
	// MayBePlace is false where a node or a zone would only be where the alert's workload runs.
	MayBePlace bool
	// MustBeResource marks what an exporter may be named for.
	MustBeResource bool
}

// Subjects returns what the labels name, in their order. What may be an exporter comes last, after what it would watch.
func (a Alert) Subjects(labels []string) []Subject {
	var subjects, last []Subject
	namesWorkload := !aboutPlace().MatchString(a.Name) && slices.ContainsFunc(labels, func(label string) bool {
		return !saysWhere(label) && a.value(label) != "" && !a.isOfExporter(label)
	})
	for _, label := range labels {
		value := a.value(label)
		if value == "" || slices.Contains(wideLabels, label) && !strings.Contains(strings.ToLower(a.Name), label) {
			continue
		}
		own := Subject{Label: label, Spellings: a.spellings(label, value)}
		own.MayBePlace = !namesWorkload || !saysWhere(label)
		parts := namedForTarget().FindStringSubmatch(own.Spellings[len(own.Spellings)-1])
		if parts != nil && !aboutExporter().MatchString(a.Name) {
			last = append(last, Subject{Label: label, Spellings: []string{parts[1]}, MustBeResource: true})
			if !a.isOfExporter(label) {
				last = append(last, own)
			}
		} else if !a.isOfExporter(label) {
			subjects = append(subjects, own)
		}
	}
	return append(subjects, last...)
}

func saysWhere(label string) bool {
	return label == "node" || slices.Contains(addressLabels, label) || slices.Contains(wideLabels, label)
}

// value prefers what the target itself wrote, which Prometheus renames where it has a label of the same name.
func (a Alert) value(label string) string {
	return cmp.Or(a.Labels["exported_"+label], a.Labels[label])
}

func (a Alert) namespace() string {
	return cmp.Or(a.Labels["destination_workload_namespace"], a.value("namespace"), a.Labels["kubernetes_namespace"],
		a.Labels["k8s_namespace_name"], a.Labels["service_namespace"])
}

func (a Alert) isOfExporter(label string) bool {
	value := a.value(label)
	// kube-state-metrics is often scraped through this sidecar.
	isSidecar := label == "container" && strings.HasPrefix(value, "kube-rbac-proxy")
	return (isSidecar || exporter().MatchString(value)) && !aboutExporter().MatchString(a.Name)
}

func (a Alert) spellings(label, value string) []string {
	if slices.Contains(addressLabels, label) || strings.Contains(value, "://") {
		return []string{hostOf(value)}
	}
	if strings.Contains(value, ":") {
		return []string{value}
	}
	// OpenTelemetry and the Prometheus operator write a job as namespace/name.
	if _, name, isQualified := strings.Cut(value, "/"); isQualified {
		return []string{value, name}
	}
	if namespace := a.namespace(); namespace != "" && !saysWhere(label) {
		return []string{namespace + "/" + value, value}
	}
	return []string{value}
}

// hostOf drops the scheme, the credentials, the port and the path.
func hostOf(address string) string {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	if parsed, err := url.Parse("//" + address); err == nil && parsed.Hostname() != "" {
		return parsed.Hostname()
	}
	address = address[strings.LastIndex(address, "@")+1:]
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return address
}
