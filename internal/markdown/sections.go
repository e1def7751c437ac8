package markdown

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/render"
)

func (p *Page) addProperties(e graph.Entity) {
	p.pending = "\n"
	p.item("Name", codes(e.Name))
	p.item("Title", prose(e.Title))
	p.item("Type", codes(e.Type))
	p.item("Version", codes(e.Version))
	p.item("Lifecycle", codes(e.Lifecycle))
	if e.Tier != nil {
		p.item("Tier", strconv.Itoa(*e.Tier))
	}
	p.item("Date", timeOf(e.Date()))
	p.item("Resolved", timeOf(e.Resolved()))
	p.item("Tags", codes(e.Tags...))
	p.item("Names in telemetry", codes(e.Aliases...))
	p.item("Can do without", codes(e.Soft...))
	p.item("Email", codes(e.Email))
	p.item("PagerDuty", codes(e.PagerDuty))
	p.item("Runbook", codes(e.Runbook))
	for _, origin := range append([]graph.Origin{e.Origin}, e.Joined()...) {
		p.item("Defined at", phrase(codes(origin.String()), labelled("source", codes(origin.Source))))
	}
}

func timeOf(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339)
}

func (p *Page) addOwners(entity graph.Entity) {
	// No one is expected to own these, so a missing owner is no gap.
	needsNoOwner := entity.Ref.IsKnowledge() || entity.Ref.Is(graph.KindIncident) || analysis.IsPeople(entity.Ref)
	if needsNoOwner && entity.Owner == "" {
		return
	}
	owner, standIn := p.OwnerOf(entity)
	if owner == "" {
		return
	}
	chain := p.EscalationFrom(owner)
	team := sharedOn(p, graph.Entity{Email: chain[0].Email, PagerDuty: chain[0].PagerDuty})
	p.item("Owner", phrase(p.mention(owner), labelled("as the owner of", p.mention(standIn.Ref)), codes(team.Email),
		labelled("PagerDuty", codes(team.PagerDuty))))
	p.item("Escalation", p.mention(analysis.RefsOf(chain[1:])...))
}

func (p *Page) addRelations(side string, ref graph.Ref, incoming bool) {
	edges := p.Edges(graph.EdgeQuery{Refs: []graph.Ref{ref}, Incoming: incoming}, graph.Page{Limit: p.MostEdges})
	p.section(side + " relations")
	if edges.Total > len(edges.Rows) {
		p.Incompletef("Only %d of %d %s relations are listed; the tool entity pages through them all.",
			len(edges.Rows), edges.Total, strings.ToLower(side))
	}
	for _, whole := range edges.Rows {
		edge := sharedOn(p, whole)
		row := fmt.Sprint(edge.Relation, " ", p.mention(edge.To))
		if incoming {
			row = fmt.Sprint(p.mention(edge.From), " ", edge.Relation, " this")
		}
		facts := []string{
			strings.Join(edge.Evidence.Names(), ", "),
			countOf(edge.Requests, "requests"), countOf(edge.Failures, "failures"),
		}
		for _, use := range edge.Uses {
			facts = append(facts, labelled("pins", codes(use.Version)), labelled("uses", codes(use.Fields...)))
			if use.Runtime != nil {
				facts = append(facts, phrase(fmt.Sprint(use.Runtime.Count, " messages"),
					labelled("last seen", timeOf(use.Runtime.LastSeen))))
			}
		}
		p.item(row, phrase(facts...))
	}
}

func countOf(count *float64, unit string) string {
	if count == nil {
		return ""
	}
	return strconv.FormatFloat(*count, 'f', -1, 64) + " " + unit
}

// wordIf is empty unless something holds.
func wordIf(holds bool, word string) string {
	if holds {
		return word
	}
	return ""
}

func (p *Page) addContract(m *graph.Message) {
	if m == nil {
		return
	}
	p.section("Contract")
	p.item("Versions", codes(m.Versions...))
	p.item("Channels", codes(m.Channels...))
	p.item("Classification", codes(m.Classification))
	p.item("Replaced by", codes(m.ReplacedBy))
	p.item("Provenance", phrase(codes(m.Provenance), wordIf(m.NeedsReview, "needs review")))
	addPairs(p, "Delivery", m.Delivery)
	p.item("Fields seen at run time", codes(m.SeenFields...))
	p.addFields("Fields", m.Fields)
	p.addFields("Headers", m.Headers)
	if m.Schema != nil {
		p.section("Schema, in " + render.MarkdownCode(m.Schema.Format))
		p.addBlock(m.Schema.Text)
	}
	for _, example := range m.Examples {
		p.section("Example " + phrase(codes(example.Name), prose(example.Summary)))
		p.addBlock(example.Payload)
	}
}

func (p *Page) addOperations(entity graph.Entity) {
	if !analysis.HasOperations(entity) {
		return
	}
	if p.MostParsed > 0 && entity.Specification != nil && entity.Specification.Bytes > p.MostParsed {
		p.Incompletef("The definition is large, so its operations are listed only by get_llm_text with this ref.")
		return
	}
	p.section("Operations")
	for _, operation := range p.ReadAPI(entity).Operations {
		summary := sharedOn(p, struct {
			Text graph.Text `json:"summary"`
		}{graph.Text(operation.Summary)})
		row := phrase(codes(analysis.IDsOf(operation)...), wordIf(operation.Deprecated, "deprecated"),
			prose(summary.Text))
		p.add(strings.TrimSuffix("- "+render.MarkdownCode(operation.Name)+": "+row, ": "))
	}
}

func (p *Page) addFields(title string, fields []graph.Field) {
	p.section(title)
	for _, each := range fields {
		p.item(render.MarkdownCode(each.Path), typeOf(each.Required, each.Types...))
	}
}

func typeOf(required bool, types ...string) string {
	return phrase(cmp.Or(codes(types...), "any type"), wordIf(required, "required"))
}

func (p *Page) addKnowledge(k *graph.Knowledge) {
	if k == nil {
		return
	}
	p.section("Knowledge")
	p.item("Also called", codes(k.Synonyms...))
	p.item("Identifier", codes(k.Identifier))
	p.item("Supersedes", codes(k.Supersedes...))
	p.item("Superseded by", codes(k.SupersededBy...))
	for _, each := range k.Properties {
		p.item("Property "+render.MarkdownCode(each.Name), phrase(typeOf(each.Required, each.Type),
			labelled("one of", codes(each.Enum...)), labelled("refers to", codes(each.References)),
			prose(each.Description)))
	}
	if k.Diagram == nil {
		return
	}
	p.section("Diagram")
	for _, box := range k.Diagram.Boxes {
		p.item("Box", phrase(codes(box.ID), codes(box.Names, box.Kind), prose(box.Label),
			labelled("in", prose(box.Group)), prose(box.Note)))
	}
	for _, arrow := range k.Diagram.Arrows {
		p.item("Arrow", phrase(render.MarkdownCode(arrow.From)+" to "+render.MarkdownCode(arrow.To),
			codes(arrow.Relation), prose(arrow.Label)))
	}
	for _, note := range k.Diagram.Notes {
		p.item("Note", prose(note))
	}
}

func (p *Page) addDetails(e graph.Entity) {
	p.section("Details")
	for _, workload := range e.Workloads() {
		p.item("Runs as", phrase(codes(workload.Kind+" "+workload.Name), labelled("in", codes(workload.Namespace))))
	}
	p.item("Callers that match no entity", codes(analysis.UnknownServices(e, graph.Dependents)...))
	p.item("Callees that match no entity", codes(analysis.UnknownServices(e, graph.Dependencies)...))
	for _, link := range e.Links {
		p.item("Link", phrase(codes(link.URL), prose(link.Title)))
	}
	addPairs(p, "Label", e.Labels)
	addPairs(p, "Annotation", e.Annotations)
}

func addPairs[T ~string](p *Page, label string, pairs map[string]T) {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		p.item(label+" "+render.MarkdownCode(key), render.MarkdownCode(pairs[key]))
	}
}
