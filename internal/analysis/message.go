package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// HasMessages also counts those that are only sent or received, and not defined.
func HasMessages(counts graph.Counts) bool {
	return DefinedMessages(counts)+counts.Relations[graph.Sends]+counts.Relations[graph.Receives] > 0
}

// DefinedMessages counts the events, commands and queries that a catalog defines.
func DefinedMessages(counts graph.Counts) (total int) {
	for _, kind := range graph.MessageKinds() {
		total += counts.Entities[kind]
	}
	return total
}

// Message is an entity whose Message is not nil, with the edges of those who send and receive it.
type Message struct {
	graph.Entity
	Edges []graph.Edge
}

// Parties returns the message's senders or its receivers.
func (m Message) Parties(relation graph.Relation) []contract.Party {
	return contract.Parties(m.Message, m.Edges, relation)
}

// exposed returns those whom a change to the message breaks.
func (m Message) exposed() []contract.Party {
	return m.Parties(contract.Exposed(m.Ref))
}

// supplying returns the relation of those who own a message's contract.
func supplying(ref graph.Ref) graph.Relation {
	if ref.IsEvent() {
		return graph.Sends
	}
	return graph.Receives
}

// isSupplying reports whether an edge leads to an API or a message from one who owns its contract.
func isSupplying(edge graph.Edge) bool {
	return edge.Relation == graph.ProvidesAPI || edge.Relation == supplying(edge.To)
}

// MessageNamed takes a path, such as event/id, unless that is a message's domain and id.
func (q *Query) MessageNamed(text string) (graph.Entity, error) {
	asRef, isPath := graph.RefFromPath(text)
	if isPath && strings.Count(text, "/") == 1 {
		if entity, err := q.onlyMessageNamed(text); !errors.Is(err, ErrNoEntity) {
			return entity, err
		}
	}
	kind, domain, id, err := graph.SplitRef(asRef)
	if err != nil {
		return graph.Entity{}, err
	}
	if ref := graph.NewRef(kind, domain, id); ref.IsMessage() {
		// A path may leave the domain out, so a defined message elsewhere comes first.
		found := q.Entities(ref)
		if entity, exists := found[ref]; exists && (entity.Defined || !isPath || domain != "") {
			q.noteNamesakes(entity, found)
			return entity, nil
		}
	} else if kind != "" {
		return graph.Entity{}, words.Usagef("%s is not an event, a command or a query; "+
			"the tool entity lists what it sends and receives", asRef)
	}
	if entity, err := q.onlyMessageNamed(asRef); !errors.Is(err, ErrNoEntity) {
		return entity, err
	}
	hint := cmp.Or(q.NearestAmong(id, graph.Ref.IsMessage), "try list_events or search")
	return graph.Entity{}, q.WithStateOfInputs(fmt.Errorf("no event, command or query is named %s; %s", asRef, hint))
}

// onlyMessageNamed reads "[kind:][domain/]id". The domain is the message's namespace or, failing that,
// one that it is part of. Its error is ErrNoEntity if no message fits.
func (q *Query) onlyMessageNamed(text string) (graph.Entity, error) {
	kind, domain, id, _ := graph.SplitRef(text) // The argument was checked.
	named := q.named(id, strings.ToLower(kind))
	if named.Total > len(named.Rows) {
		return graph.Entity{}, ambiguous(text, named)
	}
	candidates := sets.Filter(named.Rows, func(entity graph.Entity) bool { return entity.Ref.IsMessage() })
	if scoped := sets.Filter(candidates, isIn(domain)); len(scoped) > 0 {
		candidates = scoped
	} else if domain != "" {
		containers := q.Climb(RefsOf(candidates), graph.PartOf)
		candidates = sets.Filter(candidates, func(entity graph.Entity) bool {
			return slices.Contains(containers.Above(entity.Ref), graph.NewRef(graph.KindDomain, "", domain))
		})
	}
	if len(candidates) == 0 {
		return graph.Entity{}, ErrNoEntity
	}
	return q.chooseAmong(text, asRows(candidates...), "")
}

// WithParties returns one message for each entity.
func (q *Query) WithParties(entities ...graph.Entity) []Message {
	entering := ByEnd(q.AllEdges(inFull(Into(RefsOf(entities), graph.Sends, graph.Receives))))
	return sets.Map(entities, func(entity graph.Entity) Message {
		entity.Message = cmp.Or(entity.Message, &graph.Message{})
		return Message{entity, entering[entity.Ref]}
	})
}

// NoteUnattachedParties names the senders and receivers that may be missing from a message.
func (q *Query) NoteUnattachedParties(entity graph.Entity) {
	if len(entity.Unattached()) > 0 {
		q.Incompletef("Not counted, as a name in it matches no single entity, though it may be about %s: %s.",
			entity.Ref, words.Some(entity.Unattached()))
	}
}

// NoteSchemaGaps says when a message's schema is missing, or was not read in full.
func (q *Query) NoteSchemaGaps(m Message) {
	switch stored := m.Message.Schema; {
	case stored == nil && m.Defined:
		q.Gapf("The catalog has no schema for %s.", m.Ref)
	case stored == nil:
	case !contract.Readable(stored):
		q.Gapf("The schema of %s, in the format %.100s, could not be read and is only kept as text, "+
			"so its fields are unknown.%s", m.Ref, stored.Format, q.causes(stored.Gaps))
	case len(stored.Gaps) > 0:
		q.Gapf("The schema of %s was not read in full, so fields may be missing.%s", m.Ref, q.causes(stored.Gaps))
	}
}

// causes ends a gap with its causes. They may quote a file, and so are not metadata.
func (q *Query) causes(sentences []string) string {
	switch {
	case len(sentences) == 0:
		return ""
	case q.MetadataOnly:
		return " The cause is withheld, as this server shares only metadata."
	default:
		return fmt.Sprintf(" Cause: %s.", words.Excerpt(words.UpTo(2, sentences), 500))
	}
}

// RefsOfParties returns the parties' references, in order.
func RefsOfParties(parties []contract.Party) []graph.Ref {
	return sets.Map(parties, func(party contract.Party) graph.Ref { return party.Ref })
}

// NoteExposed says whom a message's consumers are, where that may surprise.
func (q *Query) NoteExposed(m Message) {
	exposed := m.exposed()
	switch {
	case len(exposed) == 0:
		q.Gapf("No input says that a service %s %s. That is no proof that none does.", contract.Exposed(m.Ref), m.Ref)
	case !m.Ref.IsEvent():
		q.Gapf("The receiver of a %s owns its schema, so the consumers here are its senders.", m.Ref.Kind())
	}
	var unknown []string
	for _, party := range exposed {
		for _, name := range contract.Lacking(m.Message, party.Fields) {
			unknown = append(unknown, name+" by "+string(party.Ref))
		}
	}
	if len(unknown) > 0 {
		q.Gapf("Declared as used, but no field of %s, so a slip may hide a consumer: %s.",
			m.Ref, words.Some(unknown))
	}
}
