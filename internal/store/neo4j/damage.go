package neo4j

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// errNoLedger is temporary, as a reader also gets it if it sees half of the first commit.
var errNoLedger = fmt.Errorf("%w: the Neo4j database holds ccg's claims but not their ledger; %w",
	graph.ErrTemporary, shape.ErrDamaged)

// damageIn compares the ledger with Neo4j's counts, by label and type. People may add
// nodes and edges of their own, so only a shortfall is a sign of damage.
func damageIn(ledger shape.Ledger, sizes map[string]any) string {
	if ledger.Repairing {
		return "A repair of the graph in Neo4j is unfinished; if it has stopped, " + shape.RepairAdvice + "."
	}
	var missing []string
	expect := func(name string, count int, one, many string) {
		if short := count - shape.Number(sizes[name]); short > 0 {
			missing = append(missing, words.Counted(short, one, many))
		}
	}
	entities := ledger.Counts.Undefined
	for _, count := range ledger.Counts.Entities {
		entities += count
	}
	expect("Entity", entities, "entity", "entities")
	expect("CcgClaim", ledger.Claims, "claim", "claims")
	expect("CcgName", ledger.Names, "name", "names")
	for relation, count := range ledger.Counts.Relations {
		name := relation.EdgeType()
		expect(name, count, name+" edge", name+" edges")
	}
	if len(missing) == 0 {
		return ""
	}
	slices.Sort(missing)
	return fmt.Sprintf("Neo4j lacks %s that ccg wrote; %s.", words.Some(missing), shape.RepairAdvice)
}
