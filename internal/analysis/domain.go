package analysis

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// InDomain returns the domain that a value names, and its wanted parts in order.
func (q *Query) InDomain(value string, wanted func(graph.Ref) bool) (domain graph.Ref, parts []graph.Ref, err error) {
	_, _, name, notRef := graph.SplitRef(value)
	if notRef != nil {
		name = value
	}
	messages := q.MessagesScopedBy(name)
	// A namespace of messages is a domain, whether or not an entity stands for it.
	domain = graph.NewRef(graph.KindDomain, "", name)
	if q.named(name, graph.KindDomain).Total > 0 || len(messages) == 0 {
		if domain, err = q.RefAmong([]string{graph.KindDomain}, value); err != nil {
			return "", nil, err
		}
	}
	return domain, sets.Filter(sets.NonZero(append(messages, RefsOfSteps(q.PartsOf(domain))...)), wanted), nil
}

// NamespaceAsDomain returns the domain that a text such as domain/payments names, which only the
// namespace of some messages stands for. If there is none, it returns the error that it is given.
func (q *Query) NamespaceAsDomain(text string, otherwise error) (graph.Entity, error) {
	text, _ = graph.RefFromPath(text)
	kind, _, name, err := graph.SplitRef(text)
	if err != nil || !strings.EqualFold(kind, graph.KindDomain) || len(q.MessagesScopedBy(name)) == 0 {
		return graph.Entity{}, otherwise
	}
	return graph.Entity{Ref: graph.NewRef(graph.KindDomain, "", name), Name: name}, nil
}

// MessagesScopedBy returns the messages whose namespace is a domain's name.
func (q *Query) MessagesScopedBy(domain string) (refs []graph.Ref) {
	if !HasMessages(q.Status.Counts) || strings.EqualFold(domain, "default") {
		return nil
	}
	page := graph.Page{Limit: q.Budget}
	for _, kind := range graph.MessageKinds() {
		found := q.Find(graph.FindQuery{Attribute: "namespace", Value: domain, Kind: kind, Page: page})
		if found.Total > q.Budget {
			q.Incompletef("The domain has more messages than the budget of %d.", q.Budget)
		}
		refs = append(refs, RefsOf(found.Rows)...)
	}
	return refs
}

// DomainsOf returns, for each message that has one, its namespace or else the name of the nearest domain above it.
func (q *Query) DomainsOf(messages ...graph.Ref) map[graph.Ref]string {
	h, names := q.Climb(messages, graph.PartOf), map[graph.Ref]string{}
	for _, ref := range messages {
		if ref.Namespace() != "default" {
			names[ref] = ref.Namespace()
		} else if domains := ofKinds(h.Above(ref), graph.KindDomain); len(domains) > 0 {
			names[ref] = domains[0].Name()
		}
	}
	return names
}
