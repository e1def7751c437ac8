package knowledge

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/dates"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// page is a file, or one term of a file that has several.
type page struct {
	place
	graph.Definition
	reader *reader
	matter form.Field
	// outer is the front matter around a term, which gives what the term does not say.
	outer       form.Field
	body        string
	namedByPath bool
	// domainOfFile is a term's domain if nothing else gives one.
	domainOfFile string
	knowledge    graph.Knowledge
}

// relationItems returns the values that state a relation, in the page or else around it.
func (p *page) relationItems(keys ...string) (items []form.Field) {
	for _, holder := range []form.Field{p.matter, p.outer} {
		for _, key := range keys {
			if holder.Get(key).Filled() {
				items = append(items, splitItems(holder.Relation(key))...)
			}
		}
		if len(items) > 0 {
			break
		}
	}
	return items
}

// splitItems is Items, but also splits a single text at its commas.
func splitItems(value form.Field) (items []form.Field) {
	text := value.Scalar()
	if !strings.Contains(text, ",") {
		return value.Items()
	}
	for part := range strings.SplitSeq(text, ",") {
		item, node := value, *value.Node
		if node.Value, item.Node = strings.TrimSpace(part), &node; item.Filled() {
			items = append(items, item)
		}
	}
	return items
}

// identify gives the page its reference, or reports why it has none.
func (p *page) identify() bool {
	id := p.matter.Get("id").Term()
	if p.outer.Filled() {
		id = cmp.Or(id, p.matter.First("term", "name", "title").Term(), p.stem)
	} else if id == "" {
		id, p.namedByPath = redact.Name(p.stem), true
	}
	ref, err := refs.New(p.kind, p.namespace(), id)
	switch {
	case id == "":
		p.matter.Report("invalid-document", graph.Lost, `this %s has no name: give it an "id"`, p.kind)
	case err != nil:
		p.matter.Report("invalid-document", graph.Lost, "this %s is not read, because of its id: %v", p.kind, err)
	}
	p.Evidence, p.Entity = graph.Declared, graph.Entity{Ref: ref, Name: id, Defined: true, Origin: p.matter.Origin()}
	return id != "" && err == nil
}

var heading = lazy.Regexp(`(?m)\A(?:.*\n){0,20}?#{1,2}[ \t]+(.*[^#\s])`)

func (p *page) readCommon() {
	entity := &p.Entity
	entity.Document = graph.Text(redact.Text(p.body))
	entity.Title = p.matter.First("name", "title", "term").Prose()
	if found := heading().FindStringSubmatch(string(entity.Document)); entity.Title == "" && found != nil {
		entity.Title = graph.Text(found[1])
	}
	entity.Description = p.matter.First("summary", "definition", "description").Prose()
	if more := p.matter.Get("description").Prose(); more != entity.Description {
		entity.Document = graph.Text(strings.TrimSpace(string(more + "\n\n" + entity.Document)))
	}
	entity.Version, entity.Lifecycle = p.matter.Get("version").Term(), strings.ToLower(p.matter.Get("status").Term())
	entity.Tags = p.matter.Get("tags").Terms()
	if written := p.matter.Get("date"); written.Term() != "" {
		date, err := dates.Parse(written.Term(), time.UTC)
		if err != nil {
			written.LeaveOut("%s %v", redact.Quote(written.Term()), err)
		}
		entity.Dated = graph.TimeOrNil(date)
	}
	for _, key := range []string{"aliases", "alias", "synonyms"} {
		for _, item := range splitItems(p.matter.Get(key)) {
			// Hugo's aliases are paths.
			if word := item.Term(); word != "" && !strings.HasPrefix(word, "/") {
				p.knowledge.Synonyms = append(p.knowledge.Synonyms, word)
			}
		}
	}
	p.readOwners()
	p.readSubjects()
}

func (p *page) readOwners() {
	var teams, users []graph.Reference
	for _, key := range []string{"owner", "owners"} {
		for _, holder := range []form.Field{p.matter, p.outer} {
			for _, item := range splitItems(holder.Get(key)) {
				owner := nameIn(item, "")
				if owner.kind == "" && p.reader.eventCatalog.IsUser(owner.name) {
					owner.kind = graph.KindUser
				}
				reference, valid := item.Refer(graph.OwnedBy, cmp.Or(owner.kind, graph.KindGroup), owner.name)
				reference.Target = graph.NewRef(reference.Target.Kind(), owner.namespace, owner.name)
				if valid && owner.kind == graph.KindUser {
					users = append(users, reference)
				} else if valid {
					teams = append(teams, reference)
				}
			}
		}
	}
	p.References = slices.Concat(p.References, teams, users)
}

// numberBoxes replaces the file's ids, which can be prose that a server must withhold.
func numberBoxes(diagram *graph.Diagram) {
	numbers := map[string]string{}
	for i, box := range diagram.Boxes {
		diagram.Boxes[i].ID = strconv.Itoa(i + 1)
		numbers[box.ID] = diagram.Boxes[i].ID
	}
	for i, arrow := range diagram.Arrows {
		diagram.Arrows[i].From, diagram.Arrows[i].To = numbers[arrow.From], numbers[arrow.To]
	}
}

func (p *page) finish() {
	if diagram := p.knowledge.Diagram; diagram != nil && len(diagram.Boxes)+len(diagram.Notes) == 0 {
		p.knowledge.Diagram = nil
	} else if diagram != nil {
		numberBoxes(diagram)
	}
	if !reflect.ValueOf(p.knowledge).IsZero() {
		p.Entity.Knowledge = new(p.knowledge)
	}
	p.References = refs.Unique(p.References)
}
