package resolve

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// Graph is all that some inputs resolve to, in a form that is quick to make
// and small to hold.
type Graph struct {
	// Nodes is sorted by reference, so comparing positions compares references.
	Nodes []*Node
	// Links is sorted by EdgeKey.
	Links []Link
	// Unmatched is sorted by NameID.Key.
	Unmatched []*Name
	Counts    graph.Counts
	// Environments holds those of each labelled link, by position.
	Environments map[int32][]string

	// statements is in the order of Links.
	statements []statement
	// names holds all that are in use, for Updated.
	names []*Name
}

// Link is an edge between positions in Graph.Nodes.
type Link struct {
	From, To int32
	// first and last bound the edge's statements.
	first, last int32
	// Rank is the relation's position in graph.Relations.
	Rank     uint8
	Evidence graph.Evidence
	// ToEvent spares a walk reading the node at To.
	ToEvent bool
	// Queued is graph.Edge.Queued, and Labelled is true when the edge has Environments.
	Queued, Labelled bool
}

// Relation returns the link's relation.
func (l Link) Relation() graph.Relation {
	return relations[l.Rank]
}

// Edge returns a link in full.
func (g *Graph) Edge(link Link) *Edge {
	// Most edges have one assertion, and then take one allocation.
	whole := &struct {
		Edge
		first [1]Assertion
	}{}
	edge := &whole.Edge
	edge.EdgeKey, edge.Assertions = g.statements[link.first].key(), whole.first[:0]
	for _, stated := range g.statements[link.first : link.last+1] {
		edge.Assertions = append(edge.Assertions, stated.assertion())
	}
	slices.SortFunc(edge.Assertions, Assertion.compare)
	return edge
}

// Whole resolves inputs with distinct source names. It is Apply on an empty graph.
func Whole(inputs []Input) *Graph {
	return resolveAll(inputs).graph()
}

// Load is Apply on an empty graph, in half the memory. The Delta lacks the edges, which the Graph gives in parts.
func Load(changes []Change) (*Delta, *Graph) {
	w, _ := resolveNodes(context.Background(), empty{}, changes) // Only reading a database can fail.
	whole := w.graph()
	return &Delta{Records: w.records, Holders: w.holders, Nodes: added(whole.Nodes), Names: added(whole.names)}, whole
}

func added[T any](items []*T) []Diff[T] {
	diffs := make([]Diff[T], len(items))
	for i, item := range items {
		diffs[i].After = item
	}
	return diffs
}

// AddedEdges returns links in full, as new edges.
func (g *Graph) AddedEdges(links []Link) []Diff[Edge] {
	diffs := make([]Diff[Edge], len(links))
	for i, link := range links {
		diffs[i].After = g.Edge(link)
	}
	return diffs
}

// Parts yields the graph as deltas that each add some nodes, and all the edges that leave them.
func (g *Graph) Parts(yield func(*Delta) bool) {
	const nodesInPart = 1000
	links, end := g.Links, int32(0)
	for nodes := range slices.Chunk(g.Nodes, nodesInPart) {
		end += int32(len(nodes))
		leaving := sort.Search(len(links), func(i int) bool { return links[i].From >= end })
		if !yield(&Delta{Nodes: added(nodes), Edges: g.AddedEdges(links[:leaving])}) {
			return
		}
		links = links[leaving:]
	}
}

func (w *work) graph() *Graph {
	whole := &Graph{Nodes: sortedNodes(w.nodes), Counts: graph.Counts{Entities: map[string]int{}}}
	for position, node := range whole.Nodes {
		node.position = int32(position)
		countNode(&whole.Counts, node, +1)
	}
	whole.addNames(w.names)
	sortByKey(w.asserted, len(whole.Nodes))
	// Each statement is put back where it is.
	whole.statements, whole.Links = w.asserted[:0], make([]Link, 0, len(w.asserted))
	for _, stated := range w.asserted {
		whole.addStatement(stated.from.position, stated.to.position, stated)
	}
	whole.countLinks()
	return whole
}

// resolveAll is resolveNodes on an empty graph, where nothing can fail.
func resolveAll(inputs []Input) *work {
	ctx := context.Background()
	if len(inputs) != 1 {
		var changes []Change
		for _, input := range inputs {
			changes = slices.Grow(changes, len(input.Records))
			for _, record := range input.Records {
				changes = append(changes, Change{Source: record.Source, Key: record.Key(), Record: record})
			}
		}
		w, _ := resolveNodes(ctx, empty{}, changes)
		return w
	}
	// A lone source's records are all in force. Finding their rivals would take a sixth of the memory.
	records := inputs[0].Records
	w := newWork(empty{}, len(records))
	w.newRecords = slices.Clip(records)
	for i, record := range records {
		if record.Definition != nil {
			node := &Node{Ref: record.Definition.Entity.Ref}
			node.defineBy(records[i : i+1])
			w.nodes[node.Ref] = Diff[Node]{After: node}
		}
	}
	_, _ = w.followReferences(ctx), w.matchNames(ctx, &subjects{})
	return w
}

// addNames adds those in use, and lists the unmatched among all.
func (g *Graph) addNames(names map[NameID]Diff[Name]) {
	for _, diff := range names {
		if diff.After.Uses > 0 {
			g.names = append(g.names, diff.After)
		}
	}
	for _, name := range g.names {
		if name.Unmatched() {
			g.Unmatched = append(g.Unmatched, name)
		}
	}
	slices.SortFunc(g.Unmatched, func(a, b *Name) int { return cmp.Compare(a.Key(), b.Key()) })
}

// sortedNodes returns the nodes that exist. It sorts their references beside
// them, as reading each from its node would miss the processor's cache.
func sortedNodes(all map[graph.Ref]Diff[Node]) []*Node {
	type keyed struct {
		ref  graph.Ref
		node *Node
	}
	existing := make([]keyed, 0, len(all))
	for ref, diff := range all {
		if diff.After.exists() {
			existing = append(existing, keyed{ref, diff.After})
		}
	}
	slices.SortFunc(existing, func(a, b keyed) int { return strings.Compare(string(a.ref), string(b.ref)) })
	nodes := make([]*Node, len(existing))
	for i := range existing {
		nodes[i] = existing[i].node
	}
	return nodes
}

// addStatement takes the statements in the order of their keys.
func (g *Graph) addStatement(from, to int32, stated statement) {
	at := int32(len(g.statements))
	g.statements = append(g.statements, stated)
	if len(g.Links) > 0 {
		if link := &g.Links[len(g.Links)-1]; link.From == from && link.To == to && link.Rank == stated.relation {
			link.last, link.Evidence = at, link.Evidence|stated.evidence
			link.Queued, link.Labelled = link.Queued && stated.queued, link.Labelled && stated.labelled
			return
		}
	}
	g.Links = append(g.Links, Link{
		From: from, To: to, first: at, last: at,
		Rank: stated.relation, Evidence: stated.evidence, Queued: stated.queued, Labelled: stated.labelled,
	})
}

// countLinks fills in what follows from all the links.
func (g *Graph) countLinks() {
	// Events are neighbours among the nodes, so no link need read its own.
	firstEvent, _ := g.Position(graph.KindEvent + ":")
	afterEvents, _ := g.Position(graph.KindEvent + ";")
	counts := make([]int, len(relations))
	g.Environments, g.Counts.Relations, g.Counts.Environments = map[int32][]string{}, map[graph.Relation]int{}, nil
	for position, link := range g.Links {
		counts[link.Rank]++
		g.Links[position].ToEvent = firstEvent <= link.To && link.To < afterEvents
		if link.Labelled {
			g.Environments[int32(position)] = g.Edge(link).Environments()
			countEnvironments(&g.Counts, g.Environments[int32(position)], +1)
		}
	}
	for rank, count := range counts {
		if count > 0 {
			g.Counts.Relations[relations[rank]] = count
		}
	}
}

// Position returns where a node is in Nodes, or where it would be.
func (g *Graph) Position(ref graph.Ref) (int32, bool) {
	byRef := func(node *Node, ref graph.Ref) int { return cmp.Compare(node.Ref, ref) }
	position, exists := slices.BinarySearchFunc(g.Nodes, ref, byRef)
	return int32(position), exists
}

// sortByKey bucket-sorts the statements by From, which leaves only a few to
// compare at each node. It works in place, as they are much of a graph's memory.
func sortByKey(statements []statement, nodes int) {
	next := make([]int32, nodes+1)
	for _, stated := range statements {
		next[stated.from.position+1]++
	}
	for node := range nodes {
		next[node+1] += next[node]
	}
	places := make([]int32, len(statements))
	for i, stated := range statements {
		places[i] = next[stated.from.position]
		next[stated.from.position]++
	}
	for i := range places {
		for place := places[i]; int(place) != i; place = places[i] {
			statements[i], statements[place] = statements[place], statements[i]
			places[i], places[place] = places[place], place
		}
	}
	start := int32(0)
	for _, end := range next[:nodes] {
		slices.SortFunc(statements[start:end], func(a, b statement) int {
			if a.relation != b.relation {
				return cmp.Compare(relations[a.relation], relations[b.relation])
			}
			return cmp.Compare(a.to.position, b.to.position)
		})
		start = end
	}
}
