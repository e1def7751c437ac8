package lint

import (
	"slices"
	"sort"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/fix"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// driftFindings adds a file and a line to each drift. Unknown services are among
// the findings of reading.
func (c *catalog) driftFindings() (findings []Finding) {
	undeclared, unobserved := sets.Of(c.drift.Undeclared.Rows), sets.Of(c.drift.Unobserved.Rows)
	for _, stated := range c.statements {
		switch pair := (graph.Pair{From: stated.from.Ref, To: stated.to.Ref}); {
		case stated.relation == graph.Calls && !stated.otherEnvironment && undeclared[pair]:
			delete(undeclared, pair)
			finding := newFinding("undeclared-call", stated.place(),
				"%s calls %s, but neither depends on it nor consumes an API that it provides", pair.From, pair.To)
			client, server := stated.from, stated.to
			finding.call = &undeclaredCall{client, server, c.statementsFrom(client), c.statementsFrom(server)}
			findings = append(findings, finding.about(pair.From, "calls", pair.To))
		case stated.relation == graph.DependsOn && unobserved[pair]:
			delete(unobserved, pair)
			finding := newFinding("unobserved-dependency", stated.place(),
				"%s depends on %s, but was never seen to call it", pair.From, pair.To)
			findings = append(findings, finding.about(pair.From, "depends on", pair.To))
		}
	}
	return findings
}

// dropUndeclarable leaves out undeclared calls where no input could declare one, unless the user set their severity.
func (r *Report) dropUndeclarable(status graph.Status) {
	basis := analysis.BasisOf(status)
	_, chosen := r.options.Severities["undeclared-call"]
	if chosen || slices.Contains(basis, "catalog") || slices.Contains(basis, "kubernetes") {
		return
	}
	all := len(r.findings)
	r.findings = slices.DeleteFunc(r.findings, func(finding Finding) bool { return finding.call != nil })
	if len(r.findings) < all {
		r.gapf("Calls were not checked for drift, as there is no catalog or manifest to declare them in.")
	}
}

// undeclaredCall holds a call's ends, each with the statements of the edges that leave it.
type undeclaredCall struct {
	client, server         *entity
	fromClient, fromServer []statement
}

func (u *undeclaredCall) forFixing() fix.Call {
	call := fix.Call{Client: u.client.Entity(), Server: u.server.Entity(), Queued: true}
	for _, stated := range slices.Concat(u.fromClient, u.fromServer) {
		call.Edges = append(call.Edges, graph.Edge{From: stated.from.Ref, Relation: stated.relation, To: stated.to.Ref})
		if stated.relation == graph.Calls && stated.from == u.client && stated.to == u.server {
			call.Queued = call.Queued && stated.queued
		}
	}
	return call
}

func (c *catalog) statementsFrom(from *entity) []statement {
	firstAt := func(position int) int {
		return sort.Search(len(c.statements), func(i int) bool { return c.statements[i].from.position >= position })
	}
	return c.statements[firstAt(from.position):firstAt(from.position+1)]
}
