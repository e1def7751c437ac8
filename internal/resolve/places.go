package resolve

import (
	"github.com/catalog-context-graph/ccg/graph"
)

// IsPlace reports whether the record defines a node, a zone or a cluster that was read from Kubernetes.
func (r *Record) IsPlace() bool {
	return r.Definition != nil && r.Definition.Evidence == graph.InCode && r.Definition.Entity.IsPlace()
}

// statePlaces states where a workload of the node runs.
func (w *work) statePlaces(record *Record, node *Node, sign int) {
	workload := record.Workload
	if len(workload.RunsOn) == 0 {
		return
	}
	for _, ref := range workload.RunsOn {
		place := w.nodes[ref].After
		w.refer(workloadStatement(record, placeOfWorkload, node, place), place, sign)
	}
	node.count(placements, asKey(graph.Placement{
		Kind: workload.Kind, Name: workload.ID.Name, Environment: workload.ID.Environment,
		Addresses: workload.Addresses, RunsOn: workload.RunsOn,
	}), sign)
}
