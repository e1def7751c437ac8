package knowledge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// entries returns the terms of a glossary that lists several, and else the page itself.
func (p *page) entries() (entries []*page) {
	list := p.matter.First("dictionary", "terms")
	if p.kind != glossary.kind || !list.Filled() {
		return []*page{p}
	}
	add := func(word string, matter form.Field) {
		entry := &page{place: p.place, reader: p.reader, matter: matter, outer: p.matter}
		// Autocatalog keeps a domain's dictionary in glossary/<domain>.md.
		if !p.isIndex && p.matter.Get("dictionary").Filled() {
			entry.domainOfFile = redact.Name(p.stem)
		}
		if entry.stem = word; !matter.IsMapping() && word != "" {
			entry.body = string(matter.Prose())
		}
		entries = append(entries, entry)
	}
	if list.IsMapping() {
		for word, meaning := range list.Entries {
			add(word.Term(), meaning)
		}
		return entries
	}
	for _, item := range list.Items() {
		add("", item)
	}
	return entries
}

// readTerm takes the first paragraph for the meaning, where the front matter gives none.
func (p *page) readTerm() {
	for paragraph := range strings.SplitSeq(string(p.Entity.Document), "\n\n") {
		for strings.HasPrefix(paragraph, "#") {
			_, paragraph, _ = strings.Cut(paragraph, "\n")
		}
		p.Entity.Description = cmp.Or(p.Entity.Description, graph.Text(strings.TrimSpace(paragraph)))
	}
}

func (p *page) readEntity() {
	p.knowledge.Identifier = p.matter.Get("identifier").Term()
	p.readProperties(p.matter.Get("properties"), "")
	p.readSchemaProperties()
	for _, item := range splitItems(p.matter.Get("services")) {
		p.refer(item, graph.About, nameIn(item, graph.KindComponent), 0)
	}
}

// readProperties takes a list, or a mapping from names to types or to details.
func (p *page) readProperties(properties form.Field, prefix string) {
	if properties.IsMapping() {
		for key, details := range properties.Entries {
			p.readProperty(prefix, key.Term(), details, details)
		}
		return
	}
	for _, item := range properties.Items() {
		p.readProperty(prefix, item.ID("name"), item, item.Get("type"))
	}
}

func (p *page) readProperty(prefix, called string, details, typed form.Field) {
	if called == "" || len(prefix) > graph.MaxRefLength {
		details.LeaveOut("it has no name, or is nested too deeply")
		return
	}
	if typed.IsMapping() {
		typed = typed.Get("type")
	}
	property := graph.Property{
		Name: prefix + called, Type: typed.Term(), Required: details.Get("required").Flag(),
		Enum: details.Get("enum").Terms(), Description: details.Get("description").Prose(),
	}
	if other := nameIn(details.Get("references"), graph.KindDomainEntity); other.name != "" {
		property.References = graph.NewRef(other.kind, other.namespace, other.name)
		p.refer(details, graph.About, other, graph.MatchOptional)
	}
	p.knowledge.Properties = append(p.knowledge.Properties, property)
	p.readProperties(details.Get("properties"), property.Name+".")
	p.readProperties(details.Get("items").Get("properties"), property.Name+"[].")
}

func (p *page) readDecision() {
	p.knowledge.Supersedes = p.otherDecisions(p.matter.Relation("supersedes"))
	p.knowledge.SupersededBy = p.otherDecisions(p.matter.First("supersededBy", "superseded_by", "superseded-by"))
}

// otherDecisions takes ids, and paths of files. An earlier version of the page's own id is no other.
func (p *page) otherDecisions(list form.Field) (others []graph.Ref) {
	for _, item := range splitItems(list) {
		id := strings.TrimPrefix(strings.TrimSuffix(path.Base("/"+item.ID("id")), ".md"), "decision:")
		id = p.reader.byID(name{kind: p.kind, name: id}).name
		ref, err := refs.New(p.kind, p.Entity.Ref.Namespace(), id)
		if err == nil && id != "/" && id != "" && ref != p.Entity.Ref {
			others = append(others, ref)
			p.refer(item, graph.About, name{kind: p.kind, name: id}, 0)
		}
	}
	return others
}

// noteSuccessors marks the decisions that another supersedes, as their own files seldom say so.
func (r *reader) noteSuccessors() {
	byRef := map[graph.Ref]*graph.Knowledge{}
	for _, p := range r.pages {
		byRef[p.Entity.Ref] = &p.knowledge
	}
	for _, p := range r.pages {
		inForce := !slices.Contains([]string{"proposed", "draft", "rejected"}, p.Entity.Lifecycle)
		for _, ref := range p.knowledge.Supersedes {
			if old := byRef[ref]; old != nil && inForce && !slices.Contains(old.SupersededBy, p.Entity.Ref) {
				old.SupersededBy = append(old.SupersededBy, p.Entity.Ref)
			}
		}
	}
}

var runbookWord = lazy.Regexp(`(?i)^runbook[-_. ]|[-_. ]runbook$`)

// readRunbook infers a subject from the file's name where none is given, as
// EventCatalog's documents have no key for one.
func (p *page) readRunbook() {
	if len(p.relationItems("about", "appliesTo")) > 0 {
		return
	}
	stem := runbookWord().ReplaceAllString(p.stem, "")
	for _, spelt := range []string{stem, strings.ReplaceAll(stem, "-", "")} {
		if service, err := parseName(spelt, graph.KindComponent); err == nil {
			p.References = append(p.References, graph.Reference{
				Relation: graph.About, Name: service.String(), Evidence: graph.Inferred,
				Match: graph.MatchSubject | graph.MatchOptional,
			})
		}
	}
}
