package lint

import (
	"context"
	"math"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// catalog is all that the rules see of a store.
type catalog struct {
	// softForAll is Options.Soft.
	softForAll   []graph.Ref
	environments graph.Environments
	// entities is sorted by reference, and statements by edge and origin.
	entities   []*entity
	byRef      map[graph.Ref]*entity
	statements []statement
	findings   []graph.Finding
	drift      graph.Drift
}

type entity struct {
	*resolve.Node
	// position is the entity's place in catalog.entities.
	position int
	// declared is true when a catalog defines the entity.
	declared bool
}

func (e *entity) defined() bool {
	return e.Claimed != nil
}

// statement is an edge as one line of one input states it.
type statement struct {
	from, to        *entity
	relation        graph.Relation
	origin          graph.Origin
	evidence        graph.Evidence
	inverse, byName bool
	queued          bool
	// otherEnvironment is true of an environment that does not count, such as staging.
	otherEnvironment bool
	// isNeed and reversed are what classify gave.
	isNeed, reversed bool
}

// ends returns the entity that makes the statement, and the one that it names.
func (s statement) ends() (subject, target *entity) {
	if s.inverse {
		return s.to, s.from
	}
	return s.from, s.to
}

// place is where the statement is fixed: its line or, for a call, the caller's definition.
func (s statement) place() graph.Origin {
	if s.relation == graph.Calls && s.from.defined() {
		return s.from.Claimed.Origin
	}
	return s.origin
}

// readGraph reads the entities, and the statements of some relations or of all.
func readGraph(ctx context.Context, store export.Store, only ...graph.Relation) (*catalog, error) {
	status, err := store.Status(ctx)
	if err != nil {
		return nil, err
	}
	nodes, edges := status.Counts.Undefined+sum(status.Counts.Entities, nil), sum(status.Counts.Relations, only)
	c := &catalog{
		environments: analysis.DefaultEnvironments(status), byRef: make(map[graph.Ref]*entity, max(nodes, 0)),
		// Some edges are stated twice.
		statements: make([]statement, 0, max(edges+edges/8, 0)),
	}
	if err := store.EachNode(ctx, c.addNode); err != nil {
		return nil, err
	}
	return c, store.EachEdge(ctx, c.addEdge, only...)
}

func sum[K comparable](counts map[K]int, only []K) (total int) {
	for key, count := range counts {
		if len(only) == 0 || slices.Contains(only, key) {
			total += count
		}
	}
	return total
}

func readCatalog(ctx context.Context, store export.Store) (*catalog, error) {
	const all = math.MaxInt32
	c, err := readGraph(ctx, store)
	if err != nil {
		return nil, err
	}
	if err := store.EachRecord(ctx, c.noteRecord); err != nil {
		return nil, err
	}
	findings, err := store.Findings(ctx, all)
	if err != nil {
		return nil, err
	}
	c.findings = findings.Rows
	c.drift, err = store.Drift(ctx, nil, graph.Page{Limit: all})
	return c, err
}

func (c *catalog) addNode(node *resolve.Node) error {
	added := &entity{Node: node, position: len(c.entities)}
	c.entities, c.byRef[node.Ref] = append(c.entities, added), added
	return nil
}

func (c *catalog) addEdge(edge *resolve.Edge) error {
	var from *entity
	if last := len(c.statements) - 1; last >= 0 && c.statements[last].from.Ref == edge.From {
		from = c.statements[last].from
	} else {
		from = c.byRef[edge.From]
	}
	to := c.byRef[edge.To]
	// An end is missing only when a push overlaps the reading, which Check refuses.
	if from == nil || to == nil {
		return nil
	}
	for _, assertion := range edge.Assertions {
		stated := statement{
			from: from, to: to, relation: edge.Relation, origin: assertion.Origin,
			evidence: graph.Evidence(assertion.Evidence), inverse: assertion.Inverse, byName: assertion.ByName,
			queued:           assertion.Queued,
			otherEnvironment: !c.environments.Has(assertion.Environment),
		}
		stated.classify()
		c.statements = append(c.statements, stated)
	}
	return nil
}

func (c *catalog) noteRecord(record *resolve.Record) error {
	if definition := record.Definition; definition != nil && definition.Evidence == graph.Declared {
		if defined := c.byRef[definition.Entity.Ref]; defined != nil {
			defined.declared = true
		}
	}
	return nil
}

// suppliers returns what provides each API, and what receives each command or query.
func (c *catalog) suppliers() map[*entity][]*entity {
	suppliers := map[*entity][]*entity{}
	for _, stated := range c.statements {
		if stated.isSupply() {
			suppliers[stated.to] = append(suppliers[stated.to], stated.from)
		}
	}
	return suppliers
}
