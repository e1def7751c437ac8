package graph

import (
	"cmp"
	"slices"
	"strings"
)

// The annotations by which Backstage finds an entity's workloads. The first is a label on the workload too.
const (
	KubernetesID        = "backstage.io/kubernetes-id"
	KubernetesNamespace = "backstage.io/kubernetes-namespace"
)

// Workload is something that runs in Kubernetes, as one source saw it. It joins
// the entity that its ID matches, or else stands as an undefined component.
type Workload struct {
	ID WorkloadID `json:"id"`
	// Kind is the controller's, such as Deployment.
	Kind string `json:"kind" share:"metadata"`
	// Owner, from a team label, counts only where the entity has none.
	Owner Ref `json:"owner,omitempty"`
	// ServiceName is the workload's name in traces, if its manifest sets one.
	ServiceName string `json:"service_name,omitempty" share:"metadata"`
	// Addresses holds the hosts that lead to the workload, written as Need.Address is.
	Addresses []string `json:"addresses,omitempty" share:"metadata"`
	// Images holds those of its containers, and Deploys its rollouts, newest first.
	Images  []string `json:"images,omitempty" share:"metadata"`
	Deploys []Deploy `json:"deploys,omitempty"`
	Doubts  []Doubt  `json:"doubts,omitempty"`
	Needs   []Need   `json:"needs,omitempty"`
	// RunsOn holds the nodes of its pods or, where those are unknown, its cluster.
	RunsOn []Ref  `json:"runs_on,omitempty"`
	Origin Origin `json:"origin"`
}

// WorkloadID is all that decides which entity a workload joins.
type WorkloadID struct {
	// Namespace is empty when the manifest names none.
	Namespace string `json:"namespace,omitempty" share:"metadata"`
	Name      string `json:"name" share:"metadata"`
	// OtherNames holds further names that the entity may have, likeliest first.
	OtherNames []string `json:"other_names,omitempty" share:"metadata"`
	// WeakNames holds names that it shares with unlike workloads. They make candidates, and never join.
	WeakNames []string `json:"weak_names,omitempty" share:"metadata"`
	// Sort, unless empty, says that an operator runs the workload as a database, a cache or a broker.
	Sort Sort `json:"sort,omitempty" share:"metadata"`
	// Labels holds those of the workload and of its pods.
	Labels map[string]string `json:"labels,omitempty" share:"metadata"`
	// Shared is true when another namespace has a workload of this name, which is not another environment's copy.
	Shared bool `json:"shared,omitempty"`
	// Environment is empty when unknown, and otherwise as EnvironmentNamed gives it.
	Environment string `json:"environment,omitempty" share:"metadata"`
	// Entity, unless empty, is the entity that the configuration gives the workload to.
	Entity Ref `json:"entity,omitempty"`
}

// Need is a workload's dependency on something whose address it holds. It has either On or Address.
type Need struct {
	// On is the workload that the address leads to, in the same input.
	On WorkloadID `json:"on,omitzero"`
	// Address is a host that any source may claim: in lower case, without a port or a credential.
	// A Kubernetes Service's is "name.namespace.svc", or "name" where no namespace is known.
	Address string `json:"address,omitempty" share:"metadata"`
	// Match is zero or MatchOptional, or has MatchRef when Address is a printed reference.
	Match Match `json:"match,omitempty"`
	// Sort and Hint are what the variable's name, its scheme or its port say of an Address, as in Doubt.
	Sort Sort   `json:"sort,omitempty" share:"metadata"`
	Hint string `json:"hint,omitempty" share:"metadata"`
	// Exports is true when the workload only sends telemetry there, and Consumes when it only reads messages.
	Exports  bool   `json:"exports,omitempty"`
	Consumes bool   `json:"consumes,omitempty"`
	Origin   Origin `json:"origin"`
}

// Deployment is a workload as its entity shows it.
type Deployment struct {
	Kind        string `json:"kind" share:"metadata"`
	Namespace   string `json:"namespace,omitempty" share:"metadata"`
	Name        string `json:"name" share:"metadata"`
	ServiceName string `json:"service_name,omitempty" share:"metadata"`
	Environment string `json:"environment,omitempty" share:"metadata"`
	// Image holds the images of its containers, separated by commas.
	Image string `json:"image,omitempty" share:"metadata"`
	// Owner is empty unless the workload's team label stands in for a missing owner.
	Owner  Ref    `json:"owner,omitempty"`
	Origin Origin `json:"origin"`
}

// TracedName returns the name that the workload is expected to have in traces.
func (d Deployment) TracedName() string {
	return cmp.Or(d.ServiceName, d.Name)
}

// ServiceAt reads a host as [pod.]service[.namespace[.svc[.domain]]]. The service is empty if the host has another
// form. It is not surely a Service's if it has two labels, as a name on the internet may.
func ServiceAt(host string) (service, namespace string, surely bool) {
	labels := strings.Split(host, ".")
	switch at := slices.Index(labels, "svc"); {
	case len(labels) == 1:
		return host, "", true
	case len(labels) == 2:
		return labels[0], labels[1], false
	case at == 2 || at == 3:
		return labels[at-2], labels[at-1], true
	default:
		return "", "", false
	}
}
