package push

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// writer encodes the statements of one transaction, and sends them later. So the
// next transaction can be encoded while Neo4j works on this one.
type writer struct {
	ids elementIDs
	// notes holds the driftProperties of new nodes, where the push could work them out itself.
	notes      map[graph.Ref]cypher.Parameters
	statements []func(run cypher.Run) error
}

// elementIDs caches the ids of nodes, so that Neo4j need not look up the ends of edges. It is used only
// while statements are sent, and is invalid after a failed transaction or another push's turn.
type elementIDs map[string]any

// learn runs a statement that returns a list of [reference, element id].
func (ids elementIDs) learn(run cypher.Run, name string, given cypher.Parameters) error {
	row, err := run(cypher.Named(name), given)
	if err != nil {
		return err
	}
	for node := range shape.Rows(row[0]) {
		ids[shape.Text(node[0])] = node[1]
	}
	return nil
}

// later queues a part of the transaction, unless it has no rows to work on.
func (w *writer) later(rows int, send func(run cypher.Run) error) {
	if rows > 0 {
		w.statements = append(w.statements, send)
	}
}

// add is later for a single statement.
func (w *writer) add(name string, rows int, given cypher.Parameters) {
	w.later(rows, func(run cypher.Run) error {
		_, err := run(cypher.Named(name), given)
		return err
	})
}

func (w *writer) send(run cypher.Run) error {
	for _, send := range w.statements {
		err := send(run)
		if cypher.HasCode(err, "Schema.ConstraintValidationFailed") {
			return fmt.Errorf("a node that ccg did not write is in the way; give it another ref, "+
				"or take its :Entity label off. If ccg did write it, %s: %w", shape.RepairAdvice, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) write(delta *resolve.Delta) {
	sortByRef(delta.Nodes)
	w.createNodes(delta.Nodes)
	w.updateNodes(delta.Nodes)
	w.writeEdges(delta.Edges)
	w.deleteNodes(delta.Nodes)
	w.noteDrift(delta)
	w.writeNames(delta.Names)
	w.writeClaims(delta.Records)
}

// sortByRef makes all pushes lock nodes in one order, and write neighbouring index entries together.
func sortByRef(diffs []resolve.Diff[resolve.Node]) {
	byRef := func(a, b resolve.Diff[resolve.Node]) int { return cmp.Compare(a.Either().Ref, b.Either().Ref) }
	slices.SortFunc(diffs, byRef)
}

func labelOf(ref graph.Ref) string {
	return cmp.Or(graph.Label(ref.Kind()), "Entity")
}

func (w *writer) createNodes(diffs []resolve.Diff[resolve.Node]) {
	byLabel := map[string][]any{}
	for _, diff := range diffs {
		if node := diff.After; diff.Before == nil {
			label, properties := labelOf(node.Ref), withoutNils(shape.NodeProperties(node))
			maps.Copy(properties, w.notes[node.Ref])
			byLabel[label] = append(byLabel[label], properties)
		}
	}
	w.later(len(byLabel), func(run cypher.Run) error {
		if err := adoptReleased(run, byLabel); err != nil {
			return err
		}
		return w.ids.learn(run, "create_nodes", cypher.Parameters{"rows": byLabel})
	})
}

// adoptReleased turns released nodes back into entities, and takes their rows out of byLabel.
// A released node is a deleted entity that was kept because people had attached edges of their own.
func adoptReleased(run cypher.Run, byLabel map[string][]any) error {
	row, err := run(cypher.Named("released"), nil)
	if err != nil {
		return err
	}
	released, adopted := sets.Of(shape.Texts[string](row[0])), cypher.Parameters{}
	for label, rows := range byLabel {
		byLabel[label] = slices.DeleteFunc(rows, func(properties any) bool {
			ref := shape.Text(shape.Map(properties)["ref"])
			if released[ref] {
				adopted[ref] = cypher.Parameters{"label": label, "properties": properties}
			}
			return released[ref]
		})
	}
	if len(adopted) > 0 {
		_, err = run(cypher.Named("adopt_nodes"), cypher.Parameters{"rows": adopted})
	}
	return err
}

func withoutNils(properties cypher.Parameters) cypher.Parameters {
	maps.DeleteFunc(properties, func(_ string, value any) bool { return value == nil })
	return properties
}

func (w *writer) updateNodes(diffs []resolve.Diff[resolve.Node]) {
	var rows []any
	for _, diff := range diffs {
		if diff.Before != nil && diff.After != nil {
			rows = append(rows, []any{string(diff.After.Ref), shape.ChangedProperties(diff)})
		}
	}
	w.add("update_nodes", len(rows), cypher.Parameters{"rows": rows})
}

func (w *writer) deleteNodes(diffs []resolve.Diff[resolve.Node]) {
	var refs []string
	for _, diff := range diffs {
		if diff.After == nil {
			refs = append(refs, string(diff.Before.Ref))
		}
	}
	w.later(len(refs), func(cypher.Run) error {
		for _, ref := range refs {
			delete(w.ids, ref)
		}
		return nil
	})
	// A node that is released instead of deleted keeps only its ref and name.
	cleared, all := cypher.Parameters{}, shape.NodeProperties(&resolve.Node{})
	for _, name := range slices.AppendSeq(slices.Clone(driftProperties), maps.Keys(all)) {
		if name != "ref" && name != "name" {
			cleared[name] = nil
		}
	}
	w.add("delete_nodes", len(refs), cypher.Parameters{"refs": refs, "cleared": cleared})
}

func (w *writer) writeEdges(diffs []resolve.Diff[resolve.Edge]) {
	var changed []any
	var endsOfDeleted, endsOfNew []string
	byType, positions := map[string][]any{}, map[graph.Ref]int{}
	// A new edge names its ends by their positions in endsOfNew, so that Neo4j looks each one up once.
	position := func(ref graph.Ref) int {
		at, known := positions[ref]
		if !known {
			at = len(endsOfNew)
			positions[ref], endsOfNew = at, append(endsOfNew, string(ref))
		}
		return at
	}
	for _, diff := range diffs {
		switch edge := diff.Either(); {
		case diff.Before == nil:
			kind, properties := edge.Relation.EdgeType(), withoutNils(shape.EdgeProperties(edge))
			byType[kind] = append(byType[kind], []any{position(edge.From), position(edge.To), properties})
		case diff.After == nil:
			changed = append(changed, append(edgeRow(edge.EdgeKey), nil))
			endsOfDeleted = append(endsOfDeleted, string(edge.From), string(edge.To))
		default:
			changed = append(changed, append(edgeRow(edge.EdgeKey), shape.EdgeProperties(edge)))
		}
	}
	// Neo4j would lock the ends only within the commit, where a wait holds up all readers and pushes.
	w.later(len(diffs), func(run cypher.Run) error {
		refs := append(sets.Filter(endsOfNew, func(ref string) bool { return w.ids[ref] == nil }), endsOfDeleted...)
		if len(refs) == 0 {
			return nil
		}
		return w.ids.learn(run, "lock_nodes", cypher.Parameters{"refs": shape.Distinct(refs)})
	})
	w.add("change_edges", len(changed), cypher.Parameters{"rows": changed})
	w.later(len(byType), func(run cypher.Run) error {
		ids := sets.Map(endsOfNew, func(ref string) any { return w.ids[ref] })
		_, err := run(cypher.Named("create_edges"), cypher.Parameters{"rows": byType, "ids": ids})
		return err
	})
}

func (w *writer) writeNames(diffs []resolve.Diff[resolve.Name]) {
	var gone, rows []any
	for _, diff := range diffs {
		if name := diff.Before; name != nil {
			for _, handle := range name.Handles() {
				gone = append(gone, []any{handle, name.Key()})
			}
		}
		if diff.After != nil {
			rows = append(rows, nameRows(diff.After)...)
		}
	}
	w.add("write_names", len(diffs), cypher.Parameters{"gone": gone, "rows": rows})
}

// nameRows returns [handle, key, unmatched, data]. A name is stored under each of
// its handles, and counted as unmatched under the first.
func nameRows(name *resolve.Name) (rows []any) {
	var unmatched any
	if name.Unmatched() {
		unmatched = name.Key()
	}
	data := shape.Encode(name)
	for _, handle := range name.Handles() {
		rows, unmatched = append(rows, []any{handle, name.Key(), unmatched, data}), nil
	}
	return rows
}

func (w *writer) writeClaims(diffs []resolve.Diff[resolve.Record]) {
	var gone, rows []any
	for _, diff := range diffs {
		if record := diff.Before; record != nil {
			gone = append(gone, []any{record.Key(), record.Source})
		}
		if record := diff.After; record != nil {
			data, digest := record.EncodeWithDigest()
			weight, names := weightOf(record, len(data)), shape.OrNil(shape.NameKeysOf(record))
			rows = append(rows, []any{record.Key(), record.Source, int64(digest), weight, names, string(data)})
		}
	}
	w.add("write_claims", len(diffs), cypher.Parameters{"gone": gone, "rows": rows})
}

// driftProperties are what the statement drift_note keeps on an entity, so that
// the drift of the whole catalog needs no pass over its edges.
var driftProperties = []string{"ccgDrift", "ccgUndeclared", "ccgUnseen"}

// noteDrift has Neo4j work out again the driftProperties that a delta may have outdated. It runs after the edges.
func (w *writer) noteDrift(delta *resolve.Delta) {
	var refs, needed []graph.Ref
	created := map[graph.Ref]bool{}
	for _, diff := range delta.Nodes {
		switch {
		case diff.Before == nil:
			created[diff.After.Ref] = true
		case diff.After != nil && diff.Before.Callable() != diff.After.Callable():
			needed = append(needed, diff.After.Ref)
		}
	}
	for _, diff := range delta.Edges {
		switch edge := diff.Either(); {
		case diff.Before != nil && diff.After != nil && diff.Before.Evidence() == diff.After.Evidence() &&
			diff.Before.IsPreProduction() == diff.After.IsPreProduction():
		case bearsOnDrift(edge):
			if _, noted := w.notes[edge.From]; !noted {
				refs = append(refs, edge.From)
			}
		// Every edge to a new entity is new, so its callers are among refs.
		case edge.Relation == graph.ProvidesAPI && !created[edge.From]:
			needed = append(needed, edge.From)
		}
	}
	given := cypher.Parameters{"refs": shape.Distinct(refs), "needed": shape.Distinct(needed)}
	w.add("drift_note", len(refs)+len(needed), given)
}
