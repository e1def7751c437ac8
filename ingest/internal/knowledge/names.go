package knowledge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// These words appear in place of a kind, but name none.
const (
	anyMessage = "message"
	channel    = "channel"
)

// name is a reference whose kind and namespace may be empty. The zero name names nothing.
type name struct {
	kind, namespace, name string
}

// kindOf returns what a word means as a kind, or "".
func kindOf(word string) string {
	switch word = strings.ToLower(word); word {
	case anyMessage, channel:
		return word
	case "dataproduct":
		return graph.KindDataProduct
	case "data":
		return graph.KindResource
	default:
		return graph.KindMeantBy(word)
	}
}

// nameIn reads a reference, a path, {ref}, {type, id} or {kind: id}. The kind
// is that of a name which gives none.
func nameIn(value form.Field, kind string) name {
	written := value
	if value.IsMapping() {
		written = value.First("ref", "id", "name")
		kind = cmp.Or(kindOf(value.First("type", "kind", "collection").Term()), kind)
		for key, entry := range value.Entries {
			if keyed := kindOf(key.Node.Value); keyed != "" && len(value.Node.Content) == 2 {
				written, kind = entry, keyed
			}
		}
		if !written.Filled() {
			value.LeaveOut(`it names nothing: write kind:name, or give it a "ref"`)
		}
	}
	text := written.Term()
	if text == "" {
		return name{}
	}
	found, err := parseName(text, kind)
	if err != nil {
		written.LeaveOut("%s is no reference: %v", redact.Quote(text), err)
	}
	return found
}

func parseName(text, kind string) (found name, err error) {
	// Autocatalog's table/server/database/name is resource:server.database/name.
	if parts := strings.Split(text, "/"); len(parts) == 4 && kindOf(parts[0]) == graph.KindResource {
		text = parts[0] + "/" + strings.TrimPrefix(parts[1]+"."+parts[2]+"/", "default.default/") + parts[3]
	}
	// In "message: payments/paid", the first part is a domain, whatever it is called.
	word, rest, _ := strings.Cut(text, "/")
	fitsKind := kind == "" || kindOf(word) == kind || kind == anyMessage && slices.Contains(graph.MessageKinds(), word)
	if rest != "" && kindOf(word) != "" && fitsKind {
		text = word + ":" + rest
	}
	if found.kind, found.namespace, found.name, err = graph.SplitRef(text); err != nil {
		found.kind, found.namespace, found.name, err = refs.Split(text)
	}
	found.kind = cmp.Or(kindOf(found.kind), strings.ToLower(found.kind), kind)
	found.name = strings.TrimSpace(found.name)
	if _, _, _, invalid := graph.SplitRef(found.String()); err != nil || invalid != nil {
		return name{}, cmp.Or(err, invalid)
	}
	return found, nil
}

var forbidden = lazy.Regexp(`[^A-Za-z0-9_.-]+`)

// String is in the grammar of graph.SplitRef. It keeps the spelling, for what nothing defines.
func (n name) String() string {
	escape := func(run string) string { return "%" + strings.ReplaceAll(fmt.Sprintf("% x", run), " ", "%") }
	encode := func(part string) string { return forbidden().ReplaceAllStringFunc(part, escape) }
	text := encode(n.name)
	if n.namespace != "" {
		text = encode(n.namespace) + "/" + text
	}
	if n.kind != "" && n.kind != anyMessage {
		text = encode(n.kind) + ":" + text
	}
	return text
}

// isEntity is false of nothing, and of a channel.
func (p *page) isEntity(n name) bool {
	return n.name != "" && n.kind != channel && (n.kind != "" || !p.reader.eventCatalog.IsChannel(n.name))
}

// refer states a relation, written at the value, which makes no entity of its own.
func (p *page) refer(at form.Field, relation graph.Relation, to name, match graph.Match) {
	to = p.reader.byID(to)
	hasOwnName := strings.EqualFold(to.name, p.Entity.Name)
	if !p.isEntity(to) || hasOwnName && to.kind == p.kind && to.namespace == "" {
		return
	}
	reference := graph.Reference{Relation: relation, Name: to.String(), Line: int32(at.Line())}
	switch {
	case to.kind == anyMessage:
		reference.Match = match | graph.MatchMessage
	case hasOwnName && to.kind == "" && to.namespace == "":
		// A plain name never matches a document, and so not this one.
		reference.Name, reference.Match = to.name, match
	default:
		reference.Match = match | graph.MatchSubject
	}
	p.References = append(p.References, reference)
}

// readSubjects reads what the page is about, by its keys and by the folder that it is in.
func (p *page) readSubjects() {
	p.matter.Relation("about")
	for _, item := range p.relationItems("about", "appliesTo") {
		p.refer(item, graph.About, nameIn(item, ""), 0)
	}
	belongs := graph.About
	if p.kind == graph.KindDataProduct {
		belongs = graph.PartOf
	}
	// A domain may be only the namespace of some messages.
	for _, item := range p.relationItems("domain", "domains") {
		p.refer(item, belongs, nameIn(item, graph.KindDomain), graph.MatchOptional)
	}
	if holders := p.reader.eventCatalog.Holders(p.matter.Path); len(holders) > 0 {
		if holders[0].Kind() != graph.KindDomain && holders[0].Kind() != graph.KindSystem {
			belongs = graph.About
		}
		p.References = append(p.References, graph.Reference{Relation: belongs, Target: holders[0]})
	}
}

// namespace returns a term's domain, as two domains may mean different things by one word.
func (p *page) namespace() string {
	if p.kind != glossary.kind {
		return ""
	}
	for _, item := range p.relationItems("domain", "domains") {
		return nameIn(item, graph.KindDomain).name
	}
	for _, item := range p.relationItems("about") {
		if subject := nameIn(item, ""); subject.kind == graph.KindDomain {
			return subject.name
		}
	}
	for _, holder := range p.reader.eventCatalog.Holders(p.matter.Path) {
		if holder.Kind() == graph.KindDomain {
			return holder.Name()
		}
	}
	return p.domainOfFile
}

// textIn returns a value's text, or that under the first of the keys.
func textIn(value form.Field, keys ...string) graph.Text {
	if value.IsMapping() {
		value = value.First(keys...)
	}
	return value.Prose()
}
