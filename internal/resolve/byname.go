package resolve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// This file records on the nodes which names matched them, and queues the edges that follow.

// nameFor returns a name's old match if sign is -1, and its new match if sign is +1.
func (w *work) nameFor(id NameID, sign int) *Name {
	diff := w.names[id]
	if sign < 0 {
		return cmp.Or(diff.Before, diff.After)
	}
	return diff.After
}

// eachName visits the names in use before with sign -1, and after with +1.
func (w *work) eachName(visit func(name *Name, sign int)) {
	for _, diff := range w.names {
		if diff.Before != nil {
			visit(diff.Before, -1)
		}
		if diff.After.Uses > 0 {
			visit(diff.After, +1)
		}
	}
}

// readMatchedNodes reads the nodes that some names point at, before and after.
func (w *work) readMatchedNodes(ctx context.Context, wanted func(*Name) bool) error {
	refs := map[graph.Ref]bool{}
	for _, diff := range w.names {
		if !wanted(diff.After) {
			continue
		}
		for _, name := range []*Name{diff.After, cmp.Or(diff.Before, diff.After)} {
			refs[name.Ref] = true
			for _, candidate := range slices.Concat(name.Candidates, name.Also) {
				refs[candidate] = true
			}
		}
	}
	delete(refs, "")
	return w.readNodes(ctx, keysOf(refs))
}

// noteMatches records on the nodes what the names of later stages need to see.
func (w *work) noteMatches(ctx context.Context, current stage) error {
	if current == lastStage {
		return nil
	}
	if err := w.readMatchedNodes(ctx, func(name *Name) bool { return name.stage() == current }); err != nil {
		return err
	}
	w.eachName(func(name *Name, sign int) {
		if !name.StandIn || name.stage() != current {
			return
		}
		node := w.nodes[name.Ref].After
		if _, spelling := name.matcher().(adopter).standIn(); current == workloadStage {
			node.count(deployed, spelling, sign)
		} else {
			node.count(adopted, spelling, sign)
		}
	})
	if current == workloadStage {
		return w.stateWorkloads(ctx)
	}
	return nil
}

func (w *work) stateWorkloads(ctx context.Context) error {
	var noted []graph.Ref
	w.eachInForce(func(record *Record, _ int) {
		if record.Workload != nil && record.Workload.Owner != "" {
			noted = append(noted, record.Workload.Owner)
		}
		if record.Workload != nil {
			noted = append(noted, record.Workload.RunsOn...)
		}
		if record.lendsAddresses() {
			noted = append(noted, record.Definition.Entity.Ref)
		}
	})
	if err := w.readNodes(ctx, noted); err != nil {
		return err
	}
	w.eachInForce(func(record *Record, sign int) {
		if record.Workload != nil {
			w.stateWorkload(record, sign)
		}
		w.lendAddresses(record, sign)
	})
	return nil
}

func (w *work) stateWorkload(record *Record, sign int) {
	workload := record.Workload
	name := w.nameFor(nameOfWorkload(workload.ID), sign)
	if name.Ref == "" {
		return
	}
	node := w.nodes[name.Ref].After
	deployment := graph.Deployment{
		Kind: workload.Kind, Namespace: workload.ID.Namespace, Name: workload.ID.Name,
		ServiceName: workload.ServiceName, Environment: workload.ID.Environment, Origin: workload.Origin,
	}
	deployment.Image = strings.Join(workload.Images, ", ")
	for _, address := range workload.Addresses {
		node.count(lentAddresses, address, sign)
	}
	w.statePlaces(record, node, sign)
	if workload.Owner != "" && !name.Owned {
		deployment.Owner = workload.Owner
		owner := w.nodes[workload.Owner].After
		w.refer(workloadStatement(record, ownerOfWorkload, node, owner), owner, sign)
	}
	node.Workloads = withItem(node.Workloads, deployment, sign, compareDeployments)
	for at, need := range workload.Needs {
		if need.Address != "" {
			continue
		}
		// Two workloads of one entity may need each other, but that makes no edge from the entity to itself.
		if needed := w.nameFor(nameOfWorkload(need.On), sign).Ref; needed != "" && needed != name.Ref {
			w.state(workloadStatement(record, at, node, w.nodes[needed].After), sign)
			node.notePurpose(need, needed, sign)
		}
	}
}

// compareDeployments follows the key and the source of a workload's record.
func compareDeployments(a, b graph.Deployment) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Origin.Source, b.Origin.Source))
}

// stateByName retracts the calls and named references of the old records, using the old matches,
// and asserts those of the new records, using the new matches.
func (w *work) stateByName(ctx context.Context) error {
	var subjects []graph.Ref
	w.eachInForce(func(record *Record, _ int) {
		if record.Definition != nil {
			subjects = append(subjects, record.Definition.Entity.Ref)
		}
	})
	if err := w.readNodes(ctx, subjects); err != nil {
		return err
	}
	if err := w.readMatchedNodes(ctx, func(*Name) bool { return true }); err != nil {
		return err
	}
	w.eachInForce(func(record *Record, sign int) {
		w.stateCalls(record, sign)
		w.stateAddresses(record, sign)
		w.stateExchanges(record, sign)
		w.stateNamedReferences(record, sign)
		w.noteDoubts(record, sign)
		w.noteDeploys(record, sign)
		w.noteImpliedSoft(record, sign)
	})
	w.eachName(w.countTraced)
	w.eachName(w.noteTwins)
	return nil
}

func (w *work) stateNamedReferences(record *Record, sign int) {
	for at, reference := range record.references() {
		if reference.Target != "" {
			continue
		}
		for _, target := range w.nameFor(record.nameOfReference(reference), sign).targets() {
			subject := w.nodes[record.Definition.Entity.Ref].After
			w.state(referenceStatement(record, at, subject, w.nodes[target].After), sign)
			if reference.Relation == graph.OwnedBy && !reference.Inverse {
				subject.count(namedOwners, string(target), sign)
			}
		}
	}
}

func (w *work) countTraced(name *Name, sign int) {
	if !name.Service {
		return
	}
	for _, ref := range name.targets() {
		w.nodes[ref].After.TracedAs += sign
	}
	for _, candidate := range name.Candidates {
		w.nodes[candidate].After.count(unattached, name.Text, sign)
	}
}
