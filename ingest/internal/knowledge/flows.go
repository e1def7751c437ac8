package knowledge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// namingKeys are the keys by which a step names an entity. Most say its kind.
var namingKeys = strings.Fields(`ref about service component agent message event command query container resource api
	system flow dataProduct data-product channel`)

// otherSteps holds the keys of the steps that name no entity, with the kinds of their boxes.
var otherSteps = []struct{ key, kind string }{
	{"actor", "actor"}, {"externalSystem", "external"}, {"external", "external"}, {"custom", "step"},
}

var nextKeys = strings.Fields("next next_step next_steps compensated_by")

func (p *page) readFlow() {
	// A lifecycle names the entity whose states it follows.
	entity := p.matter.Get("entity")
	p.refer(entity, graph.About, nameIn(entity, graph.KindDomainEntity), graph.MatchOptional)
	steps := p.matter.Relation("steps").Items()
	if len(steps) == 0 {
		return
	}
	diagram := &graph.Diagram{GroupBy: groupBy(p.matter.First("lanes", "group_by"))}
	ids, groups := map[string]bool{}, groupsOfSteps(p.matter.First("groups", "lanes"))
	for i, step := range steps {
		box := p.boxOfStep(step)
		if box.ID = cmp.Or(box.ID, "#"+strconv.Itoa(i+1)); ids[box.ID] {
			step.Note("invalid-field",
				"two steps have the id %s, and arrows lead to the first: rename one", redact.Quote(box.ID))
			box.ID += "#" + strconv.Itoa(i+1)
		}
		box.Group = cmp.Or(groups[string(box.Group)], box.Group, groups["step "+box.ID])
		ids[box.ID], diagram.Boxes = true, append(diagram.Boxes, box)
	}
	linked := slices.ContainsFunc(steps, func(step form.Field) bool { return step.First(nextKeys...).Filled() })
	for i, step := range steps {
		from := diagram.Boxes[i].ID
		if !linked && i > 0 {
			diagram.Arrows = append(diagram.Arrows, graph.Arrow{From: diagram.Boxes[i-1].ID, To: from})
		}
		for _, key := range nextKeys {
			for _, next := range step.Get(key).Aside().Items() {
				if to := next.ID("id"); ids[to] {
					label := next.Get("label").Prose()
					diagram.Arrows = append(diagram.Arrows, graph.Arrow{From: from, To: to, Label: label})
				} else if to != "" {
					next.LeaveOut("no step has the id %s", redact.Quote(to))
				}
			}
		}
	}
	p.knowledge.Diagram = diagram
}

func groupBy(lanes form.Field) string {
	if lanes.IsMapping() {
		lanes = lanes.Get("by")
	} else if lanes.Filled() && len(lanes.Node.Content) > 0 {
		return ""
	}
	by := lanes.OneOf("domain", "system", "owner", "team", "domain-system")
	return strings.NewReplacer("team", "owner", "domain-system", "system").Replace(by)
}

// groupsOfSteps returns the label of each group by its id, and by "step " and the id of each step that it lists.
func groupsOfSteps(groups form.Field) map[string]graph.Text {
	labels := map[string]graph.Text{}
	add := func(label graph.Text, steps form.Field) {
		for _, id := range steps.Terms() {
			labels["step "+id] = label
		}
	}
	if groups.IsMapping() && !groups.Get("by").Filled() {
		for label, steps := range groups.Entries {
			add(label.Prose(), steps)
		}
		return labels
	}
	for _, group := range groups.Items() {
		label := textIn(group, "label", "name", "title", "id")
		if id := group.Get("id").Term(); id != "" {
			labels[id] = label
		}
		add(label, group.Get("steps"))
	}
	return labels
}

func (p *page) boxOfStep(step form.Field) graph.Box {
	if !step.IsMapping() {
		return p.boxOfLine(step)
	}
	box := graph.Box{
		ID: step.Get("id").Term(), Kind: "step", Label: step.First("title", "label", "name").Prose(),
		Group: textIn(step.First("group", "lane", "stage"), "label", "name", "id", "team", "system", "domain"),
		Note:  noteOfStep(step),
	}
	for _, key := range namingKeys {
		value := step.Get(key)
		// On a storming board, a command is a phrase.
		if !value.Filled() || key == "command" && strings.Contains(value.Node.Value, " ") {
			continue
		}
		named := nameIn(value, kindOf(key))
		if p.refer(value, graph.About, named, 0); box.Names == "" && p.isEntity(named) {
			box.Names, box.Kind = p.reader.byID(named).String(), ""
		} else {
			box.Label = cmp.Or(box.Label, graph.Text(named.name))
		}
	}
	for _, other := range otherSteps {
		if value := step.Get(other.key); value.Filled() && box.Names == "" {
			box.Kind, box.Label = other.kind, cmp.Or(box.Label, textIn(value, "name", "title"))
			box.Note = cmp.Or(box.Note, value.Get("summary").Prose())
		}
	}
	if box.Names == "" {
		box.Label = cmp.Or(box.Label, graph.Text(box.ID))
	}
	return box
}

// noteOfStep adds to a step's own note what Autocatalog says of a lifecycle.
func noteOfStep(step form.Field) graph.Text {
	lines := []graph.Text{step.First("summary", "note", "description").Prose()}
	add := func(label, text graph.Text) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	transition, stuck := step.Get("transition"), step.Get("stuck")
	from := graph.Text(strings.Join(transition.Get("from").Terms(), " or "))
	add("State: ", joined(" to ", from, transition.Get("to").Prose()))
	for _, rule := range step.Get("rules").Items() {
		add("Rule: ", textIn(rule, "text", "rule"))
	}
	add("Stuck if: ", stuck.Get("signs").Prose())
	add("Recovery: ", stuck.Get("recovery").Prose())
	return joined("\n", lines...)
}

// boxOfLine reads a step without spaces as a reference. One without a kind need not match an entity.
func (p *page) boxOfLine(step form.Field) graph.Box {
	text := step.Prose()
	var named name
	if !strings.ContainsAny(string(text), " \n") {
		named = nameIn(step, "")
	}
	if !p.isEntity(named) {
		return graph.Box{Kind: "step", Label: text}
	}
	var match graph.Match
	if named.kind == "" {
		match = graph.MatchOptional
	}
	p.refer(step, graph.About, named, match)
	return graph.Box{Names: named.String()}
}

// readDataProduct makes the product depend on its inputs. It receives no message, as it is no party to a contract.
func (p *page) readDataProduct() {
	const self = "product"
	diagram := &graph.Diagram{Boxes: []graph.Box{{ID: self, Names: string(p.Entity.Ref)}}}
	add := func(key string, group graph.Text, relation graph.Relation) {
		for i, item := range splitItems(p.matter.Relation(key)) {
			named := nameIn(item, "")
			if named.name == "" {
				continue
			}
			p.refer(item, relation, named, 0)
			box := graph.Box{ID: key + "-" + strconv.Itoa(i+1), Names: named.String(), Group: group}
			if box.Note = textIn(item.Get("contract"), "name", "path"); !p.isEntity(named) {
				box.Names, box.Kind, box.Label = "", "external", graph.Text(named.name)
			}
			arrow := graph.Arrow{From: self, To: box.ID}
			if relation == graph.DependsOn {
				arrow = graph.Arrow{From: box.ID, To: self}
			}
			diagram.Boxes, diagram.Arrows = append(diagram.Boxes, box), append(diagram.Arrows, arrow)
		}
	}
	add("inputs", "Inputs", graph.DependsOn)
	add("outputs", "Outputs", graph.About)
	p.knowledge.Diagram = diagram
}
