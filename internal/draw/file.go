package draw

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file draws what a flow, a design or a data product describes, with the graph's edges among its boxes.

const mostNotes = 20

func (m *Map) drawFile(focus graph.Entity) error {
	file := *focus.Knowledge.Diagram
	file.Boxes, file.Arrows, file.Notes = slices.Clone(file.Boxes), slices.Clone(file.Arrows), nil
	groups := map[graph.Text]graph.Text{"": ""}
	for i, box := range file.Boxes {
		if _, known := groups[box.Group]; !known {
			groups[box.Group] = cmp.Or(m.ifShareable(box.Group), graph.Text(fmt.Sprint("Group ", len(groups))))
		}
		box.Label, box.Note, box.Group = m.ifShareable(box.Label), m.ifShareable(box.Note), groups[box.Group]
		file.Boxes[i] = box
	}
	for i, arrow := range file.Arrows {
		if file.Arrows[i].Label = m.ifShareable(arrow.Label); focus.Ref.Is(graph.KindDataProduct) {
			// These arrows follow the data, where others point to what is needed.
			file.Arrows[i].Label = cmp.Or(file.Arrows[i].Label, graph.Text(feeds))
		}
	}
	m.Extras.About = diagram.About{
		Status: oneLine(focus.Lifecycle, labelRunes), Owner: string(focus.Owner),
		Summary: oneLine(m.ifShareable(focus.Description), noteRunes),
	}
	for _, note := range focus.Knowledge.Diagram.Notes {
		if m.ifShareable(note) != "" {
			file.Notes = append(file.Notes, note)
		}
	}
	return m.drawDiagram(focus.Ref.Kind(), cmp.Or(string(m.ifShareable(focus.Title)), focus.Name), file)
}

// drawDiagram takes a diagram whose texts may all be shared.
func (m *Map) drawDiagram(view, name string, file graph.Diagram) error {
	m.setView(view)
	m.Set("name", answer.Name(oneLine(name, labelRunes)))
	m.setNotes(file.Notes)
	boxes := file.Boxes[:min(len(file.Boxes), mostBoxes)]
	refs, err := m.RefsOfBoxes(boxes)
	if err != nil {
		return err
	}
	m.groupBoxes(boxes, refs, file.GroupBy)
	edges := m.edgesForMap(sets.Without(refs, []graph.Ref{""}), false)
	r := newRegion()
	m.readParents(r, sets.NonZero(refs))
	for ; ; boxes = boxes[:len(boxes)*4/5] {
		picture, keys := pictureOfBoxes(boxes, refs)
		picture.Edges = withArrows(picture.Nodes, edges, file.Arrows, keys, view == "design")
		m.describe(picture)
		levels := []diagram.Picture{picture}
		if view == "design" {
			levels = m.levelsOf(picture, r)
		}
		if len(boxes) > 0 && !sets.All(levels, m.hasRoomFor) {
			continue
		}
		if len(boxes) < len(file.Boxes) {
			m.Incompletef("Only the first %d of its %d boxes fit a map.", len(boxes), len(file.Boxes))
		}
		m.noteMissing(picture)
		if view == "design" {
			m.Set("level", m.Level)
			m.Extras.Levels, picture = levels, levels[m.Level-1]
		}
		m.setPicture(picture)
		return m.readExtras(r, levels...)
	}
}

// groupBoxes puts each box without a group in that of its entity's domain, system or owner.
func (m *Map) groupBoxes(boxes []graph.Box, refs []graph.Ref, by string) {
	if by == "" {
		return
	}
	entities := m.Entities(refs...)
	containers := m.Climb(refs, graph.PartOf)
	for i, ref := range refs {
		group := ""
		switch wholes := sets.Filter(containers.Above(ref), func(whole graph.Ref) bool { return whole.Kind() == by }); {
		case by == "owner":
			group = entities[ref].Owner.Name()
		case len(wholes) > 0:
			group = wholes[0].Name()
		case by == "domain" && ref.IsMessage() && ref.Namespace() != "default":
			group = ref.Namespace()
		}
		boxes[i].Group = cmp.Or(boxes[i].Group, graph.Text(group))
	}
}

func (m *Map) setNotes(texts []graph.Text) {
	var notes []string
	for _, text := range texts[:min(len(texts), mostNotes)] {
		notes = append(notes, oneLine(text, noteRunes))
	}
	if len(texts) > mostNotes {
		m.Gapf("Only the first %d of %d notes are shown.", mostNotes, len(texts))
	}
	if len(notes) > 0 {
		m.SetLast("notes", answer.SharedValue(notes))
	}
}

func (m *Map) noteMissing(picture diagram.Picture) {
	var missing []graph.Ref
	for _, node := range picture.Nodes {
		if node.Missing && !slices.Contains(missing, node.Ref) {
			missing = append(missing, node.Ref)
		}
	}
	if len(missing) > 0 {
		m.Gapf("Not in the catalog, so drawn in outline: %s.", words.Some(missing))
	}
}

// pictureOfBoxes also returns the key of each box's node. The file's own ids stay out, as they can be prose.
func pictureOfBoxes(boxes []graph.Box, refs []graph.Ref) (picture diagram.Picture, keys map[string]string) {
	keys, groups := map[string]string{}, map[graph.Text]string{"": ""}
	for i, box := range boxes {
		if _, known := groups[box.Group]; !known {
			groups[box.Group] = fmt.Sprint("group-", len(groups))
			picture.Groups = append(picture.Groups, diagram.Group{
				ID: groups[box.Group], Label: cmp.Or(oneLine(box.Group, labelRunes), groups[box.Group]),
			})
		}
		node := diagram.Node{
			Ref: refs[i], Label: oneLine(box.Label, labelRunes), Group: groups[box.Group],
			Note: oneLine(box.Note, noteRunes),
		}
		if node.Ref == "" || slices.Index(refs, node.Ref) < i {
			node.ID = fmt.Sprint("step-", i+1)
		}
		if node.Ref == "" {
			node.Kind, node.Label = cmp.Or(box.Kind, "step"), cmp.Or(node.Label, fmt.Sprint("Step ", i+1))
		} else {
			node.Kind = oneLine(node.Ref.Kind(), labelRunes)
		}
		keys[box.ID], picture.Nodes = node.Key(), append(picture.Nodes, node)
	}
	return picture, keys
}

// withArrows returns the file's arrows, and then the graph's other edges among the nodes. An
// arrow that is an edge has its evidence. Any other is declared by the file or, in a design, proposed.
func withArrows(
	nodes []diagram.Node, edges []graph.Edge, arrows []graph.Arrow, keys map[string]string, isDesign bool,
) (all []diagram.Edge) {
	refs := map[string]graph.Ref{}
	for _, node := range nodes {
		refs[node.Key()] = node.Ref
	}
	edges = sets.Filter(edges, func(edge graph.Edge) bool {
		return refs[string(edge.From)] != "" && refs[string(edge.To)] != ""
	})
	drawn := make([]bool, len(edges))
	// joined holds the nodes by which an arrow joins two entities, of which a flow may have several.
	joined := map[graph.Pair][2]string{}
	for _, arrow := range arrows {
		row := diagram.Edge{
			From: keys[arrow.From], To: keys[arrow.To], Relation: arrow.Relation,
			Label: oneLine(arrow.Label, labelRunes),
		}
		if row.From == "" || row.To == "" {
			continue
		}
		from, to := refs[row.From], refs[row.To]
		joined[graph.Pair{From: from, To: to}] = [2]string{row.From, row.To}
		joined[graph.Pair{From: to, To: from}] = [2]string{row.To, row.From}
		at := slices.IndexFunc(edges, func(edge graph.Edge) bool {
			return edge.From == from && edge.To == to &&
				(edge.Relation == arrow.Relation || isDesign && arrow.Relation == "")
		})
		switch {
		case at >= 0:
			row.Relation, row.Evidence, drawn[at] = edges[at].Relation, edges[at].Evidence, true
		case isDesign:
			row.Proposed = true
		default:
			row.Relation, row.Evidence = cmp.Or(row.Relation, diagram.Next), graph.Declared
		}
		all = append(all, row)
	}
	for i, edge := range edges {
		if !drawn[i] {
			ends := cmp.Or(joined[graph.Pair{From: edge.From, To: edge.To}],
				[2]string{string(edge.From), string(edge.To)})
			all = append(all, diagram.Edge{
				From: ends[0], To: ends[1], Relation: edge.Relation, Evidence: edge.Evidence,
			})
		}
	}
	return all
}
