package draw

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file reads what the page needs beyond the picture: for a file the whole graph, and else what is near.

const (
	// A file holds a graph of at most this size.
	mostInFile      = 25_000
	mostEdgesInFile = 250_000

	// The page gets all that a map groups only up to these bounds, as a host carries it with the answer.
	mostOpened  = 600
	openedBytes = 200_000
	// mostNamed bounds a list on a card, and mostCounted the edges that are read for one.
	mostNamed   = 8
	mostCounted = 10_000
)

// feeds stands for the relation about, from a data product to one of its outputs.
const feeds graph.Relation = "feeds"

// ReadWhole has the extras hold the whole graph, unless it is too large. Call it before drawing.
func (m *Map) ReadWhole() {
	entities, edges := m.Status.Counts.Undefined, 0
	for _, count := range m.Status.Counts.Entities {
		entities += count
	}
	for _, count := range m.Status.Counts.Relations {
		edges += count
	}
	if entities > mostInFile || edges > mostEdgesInFile {
		return
	}
	m.Aside(func() {
		refs, edges := m.readWholeGraph()
		r := newRegion()
		m.readParents(r, refs)
		atlas, entities := m.atlasOf(r, refs, nil, edges)
		outlooks := m.OutlooksOf(entities)
		for i := range outlooks {
			entry := &atlas.Entries[i]
			if entry.Outlook = &outlooks[i]; entry.Ref.Is(graph.KindDomain) && entry.Card != nil {
				entry.Scopes = m.MessagesScopedBy(entry.Ref.Name())
			}
		}
		m.NoteUnseenEdges()
		m.NoteStateOfInputs()
		atlas.Whole, atlas.Open, atlas.Reasons, atlas.Gaps = true, m.OpenEndsAmong(entities), m.Reasons, m.Gaps
		m.Extras.Atlas = atlas
	})
}

// readWholeGraph also finds the undefined entities of kinds that nothing defined has.
func (m *Map) readWholeGraph() (refs []graph.Ref, edges []graph.Edge) {
	asked := map[string]bool{}
	kinds := slices.AppendSeq(graph.Kinds(), maps.Keys(m.Status.Counts.Entities))
	for len(kinds) > 0 {
		var found []graph.Ref
		for _, kind := range sets.NonZero(kinds) {
			asked[kind] = true
			rows := m.ofKind(kind, mostEdgesInFile)
			found = append(found, analysis.RefsOf(rows.Rows)...)
		}
		leaving := m.EveryEdge(graph.EdgeQuery{Refs: found})
		refs, edges, kinds = append(refs, found...), append(edges, leaving...), nil
		for _, edge := range leaving {
			if kind := edge.To.Kind(); !asked[kind] {
				kinds = append(kinds, kind)
			}
		}
	}
	return refs, edges
}

// readExtras gives the page a card for each box and frame, and for the boxes' members too if those are few.
func (m *Map) readExtras(r *region, pictures ...diagram.Picture) error {
	extras := m.Extras
	if extras.Opens = true; extras.Atlas.Whole {
		return nil
	}
	var drawn, grouped []graph.Ref
	for _, picture := range pictures {
		drawn = append(drawn, refsIn(picture)...)
	}
	for _, contents := range extras.Contents {
		grouped = append(grouped, contents.Members...)
	}
	if len(grouped) <= mostOpened && r.sample == nil {
		m.readCards(r, slices.Concat(drawn, grouped), nil)
		if len(grouped) == 0 {
			return nil
		}
		if encoded, err := json.Marshal(extras.Atlas); err != nil || len(encoded) <= openedBytes {
			return err
		}
	}
	extras.Opens, grouped = false, nil
	for _, contents := range extras.Contents {
		contents.Members = contents.Members[:min(len(contents.Members), mostNamed)]
		grouped = append(grouped, contents.Members...)
	}
	m.readCards(r, drawn, grouped)
	return nil
}

func (m *Map) readCards(r *region, refs, named []graph.Ref) {
	for _, ref := range refs {
		refs = append(refs, r.containersOf(ref)...)
	}
	refs = sets.NonZero(refs)
	m.Aside(func() {
		cut := map[graph.Ref]bool{}
		leaving := m.edgesAt(refs, false, mostCounted, cut)
		entering := m.edgesAt(refs, true, mostCounted, cut)
		entering = slices.DeleteFunc(entering, func(edge graph.Edge) bool {
			return sets.Has(refs, edge.From) && !cut[edge.From]
		})
		m.Extras.Atlas, _ = m.atlasOf(r, refs, named, append(leaving, entering...))
		for _, entry := range m.Extras.Atlas.Entries {
			if cut[entry.Ref] {
				entry.AtLeast = true
			}
		}
	})
}

// edgesAt halves the entities until their edges can be read, so that a hub does not cost the others their counts.
// The halves are first only counted, by a limit of one.
func (m *Map) edgesAt(refs []graph.Ref, incoming bool, limit int, cut map[graph.Ref]bool) []graph.Edge {
	if len(refs) == 0 {
		return nil
	}
	edges := m.Edges(graph.EdgeQuery{Refs: refs, Incoming: incoming}, graph.Page{Limit: limit})
	switch {
	case edges.Total == len(edges.Rows):
		return edges.Rows
	case limit < mostCounted && (edges.Total <= mostCounted || len(refs) == 1):
		return m.edgesAt(refs, incoming, mostCounted, cut)
	case len(refs) == 1:
		cut[refs[0]] = true
		return edges.Rows
	}
	first := m.edgesAt(refs[:len(refs)/2], incoming, 1, cut)
	second := m.edgesAt(refs[len(refs)/2:], incoming, 1, cut)
	return slices.Concat(first, second)
}

// headingsOf names the lists in which the cards of an edge's two ends have each other.
func headingsOf(edge graph.Edge) (atFrom, atTo string) {
	switch need, isNeed := graph.DependencyOf(edge.From, edge.Relation, edge.To); {
	case !isNeed:
		return string(edge.Relation), string(edge.Relation) + " this"
	case need.Dependent == edge.From:
		return "needs", "dependents"
	default:
		return "dependents", "needs"
	}
}

// atlasOf makes a card for each of refs. The cards count all the edges; the atlas keeps those between two cards, and
// the first few to other entities.
func (m *Map) atlasOf(r *region, refs, named []graph.Ref, edges []graph.Edge) (diagram.Atlas, []graph.Entity) {
	atlas := diagram.Atlas{Entries: []diagram.Entry{}, Links: []diagram.Link{}}
	known := m.Entities(refs...)
	cards := m.cardsOf(r, refs, known)
	m.markOutputs(edges)
	type row struct {
		ref, other graph.Ref
		heading    string
	}
	// listed is true for the rows that a card names.
	listed := make(map[row]bool, 2*len(edges))
	list := func(at row) bool {
		if _, isCounted := listed[at]; !isCounted && cards[at.ref] != nil {
			cards[at.ref].Counts[at.heading]++
			listed[at] = cards[at.other] != nil || cards[at.ref].Counts[at.heading] <= mostNamed
			if listed[at] && cards[at.other] == nil {
				named = append(named, at.other)
			}
		}
		return listed[at]
	}
	var kept []graph.Edge
	for _, edge := range edges {
		atFrom, atTo := headingsOf(edge)
		if from, to := list(row{edge.From, edge.To, atFrom}), list(row{edge.To, edge.From, atTo}); from || to {
			kept = append(kept, edge)
		}
	}
	others := m.Entities(sets.NonZero(named)...)
	all := sets.NonZero(slices.Concat(refs, named))
	entities, places := make([]graph.Entity, len(all)), make(map[graph.Ref]int, len(all))
	for i, ref := range all {
		if entities[i], places[ref] = known[ref], i; cards[ref] == nil {
			entities[i] = others[ref]
		}
		entry := diagram.Entry{
			Ref: ref, Label: labelOf(ref, entities[i].Name), Missing: !entities[i].Defined, Card: cards[ref],
		}
		if _, name, _ := strings.Cut(string(ref), ":"); name == entry.Label {
			entry.Label = ""
		}
		atlas.Entries = append(atlas.Entries, entry)
	}
	for _, edge := range kept {
		link := diagram.Link{
			From: places[edge.From], To: places[edge.To], Relation: edge.Relation, Evidence: edge.Evidence,
		}
		if need, isNeed := graph.DependencyOf(edge.From, edge.Relation, edge.To); isNeed {
			link.Need = needOf(&edge, &entities[link.From], &entities[link.To])
			link.Turned = need.Dependent != edge.From
		}
		atlas.Links = append(atlas.Links, link)
	}
	return atlas, entities
}

func needOf(edge *graph.Edge, from, to *graph.Entity) string {
	switch {
	case edge.IsHard(from, to):
		return "hard"
	case edge.Delays(from, to):
		return "delays"
	default:
		return "soft"
	}
}

// markOutputs gives the relation feeds to the edges from data products to their outputs.
func (m *Map) markOutputs(edges []graph.Edge) {
	var refs []graph.Ref
	for _, edge := range edges {
		if edge.From.Is(graph.KindDataProduct) {
			refs = append(refs, edge.From)
		}
	}
	if len(refs) == 0 {
		return
	}
	products := m.Entities(sets.NonZero(refs)...)
	for i, edge := range edges {
		if edge.Relation == graph.About && isOutputOf(products[edge.From], edge.To) {
			edges[i].Relation = feeds
		}
	}
}

func isOutputOf(product graph.Entity, ref graph.Ref) bool {
	own := analysis.KnowledgeOf(product).Diagram
	return own != nil && slices.ContainsFunc(own.Boxes, func(box graph.Box) bool {
		_, _, name, _ := graph.SplitRef(box.Names)
		return strings.EqualFold(name, ref.Name()) &&
			slices.ContainsFunc(own.Arrows, func(arrow graph.Arrow) bool { return arrow.To == box.ID })
	})
}

func (m *Map) cardsOf(
	r *region, refs []graph.Ref, known map[graph.Ref]graph.Entity,
) map[graph.Ref]*diagram.Card {
	runbooks := m.RunbooksOf(slices.Collect(maps.Values(known))...)
	cards := make(map[graph.Ref]*diagram.Card, len(refs))
	for _, ref := range refs {
		entity := known[ref]
		card := &diagram.Card{
			Title:   oneLine(m.ifShareable(entity.Title), labelRunes),
			Summary: oneLine(m.ifShareable(entity.Description), noteRunes),
			Type:    oneLine(entity.Type, labelRunes), Lifecycle: oneLine(entity.Lifecycle, labelRunes),
			Tier: entity.Tier, Owner: entity.Owner, System: entity.System, In: r.containerOf(ref),
			Pager: entity.PagerDuty, HasPagerKey: entity.HasPagerKey, HasMembers: entity.HasMembers,
			Chat: entity.Chat(), Runbook: m.sharedRunbook(entity.Runbook), Counts: map[string]int{},
		}
		if documents := runbooks[ref].Documents; card.Runbook == "" && len(documents) > 0 {
			card.Runbook = string(documents[0].From)
		}
		if hasDiagram(entity) {
			card.ToolDraws = NeighbourhoodView
		} else if ref.IsPlace() {
			card.ToolDraws = BlastRadiusView
		}
		cards[ref] = card
	}
	return cards
}

// sharedRunbook withholds what answers do: an annotation that is no link or path may be prose.
func (m *Map) sharedRunbook(runbook string) string {
	if m.MetadataOnly && !answer.HasShape("runbook", runbook) {
		return ""
	}
	return runbook
}
