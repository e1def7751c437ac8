package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// This file matches the two ends of the claims that services send and receive messages.

func namesOfExchange(exchange graph.Exchange) (service, message NameID) {
	service = NameID{Text: exchange.Service, Match: exchange.ServiceMatch}
	if service.Match&(graph.MatchProviders|graph.MatchConsumers) == 0 {
		service.Match |= matchFromContract | graph.MatchAdopt
	}
	message = NameID{Text: exchange.Message, Match: graph.MatchMessage | graph.MatchAdopt}
	if exchange.Evidence&(graph.Observed|graph.Reported) != 0 {
		message.Match |= matchAnyStyle
	}
	if exchange.ByChannel && len(exchange.Use.Channels) > 0 {
		message.Detail = asKey(route{Channels: exchange.Use.Channels})
	}
	return service, message
}

func (w *work) stateExchanges(record *Record, sign int) {
	for at, exchange := range record.Exchanges {
		serviceID, messageID := namesOfExchange(exchange)
		service, message := w.nameFor(serviceID, sign), w.nameFor(messageID, sign)
		if service.Ambiguous || message.Ambiguous {
			claim := exchange.Service + " " + string(exchange.Relation) + " " + exchange.Message
			for _, ref := range slices.Concat(message.Candidates, message.targets()) {
				w.nodes[ref].After.count(unattached, claim, sign)
			}
		}
		w.noteAmbiguousParties(exchange, service, message, sign)
		w.noteOtherSenders(exchange, service, message, sign)
		if message.Ref == "" {
			continue
		}
		node := w.nodes[message.Ref].After
		for _, ref := range service.targets() {
			w.state(exchangeStatement(record, at, w.nodes[ref].After, node), sign)
		}
		if runtime := exchange.Use.Runtime; runtime != nil {
			for _, field := range runtime.Fields {
				node.count(seenFields, field.Path, sign)
			}
		}
	}
}

// noteAmbiguousParties notes the loose ends of an exchange whose service or message may be any of several.
func (w *work) noteAmbiguousParties(exchange graph.Exchange, service, message *Name, sign int) {
	if !service.Ambiguous && !message.Ambiguous {
		return
	}
	known, unknown, why := service, message, unknownMessage
	if !message.Ambiguous {
		known, unknown, why = message, service, ambiguousName
	}
	sides := known.targets()
	if known.Ambiguous {
		sides = known.Candidates
	}
	for _, ref := range sides {
		for _, candidate := range unknown.Candidates {
			party, carried := ref, candidate
			if known == message {
				party, carried = candidate, ref
			}
			end := looseEnd{Cause: why}
			end.Name, end.Candidates, end.Origin = unknown.Text, unknown.Candidates, exchange.Origin
			if need, _ := graph.DependencyOf(party, exchange.Relation, carried); need.Dependent == ref {
				end.From = ref
			} else {
				end.To = ref
			}
			w.noteLooseEnd(end, sign)
		}
	}
}

// messageName is a message's id, whose kind and domain may be left out.
type messageName struct {
	kind, domain, id string
	adopts, anyStyle bool
}

func messageNameOf(id NameID) messageName {
	kind, domain, name, _ := graph.SplitRef(id.Text) // Readers check the grammar.
	adopts, anyStyle := id.Match&graph.MatchAdopt != 0, id.Match&matchAnyStyle != 0
	return messageName{strings.ToLower(kind), strings.ToLower(domain), name, adopts, anyStyle}
}

func (m messageName) handles() []string {
	// An id may start with its message's kind, which an event catalog's page drops.
	_, afterKind, _ := strings.Cut(strings.ToLower(m.id), ":")
	if m.anyStyle {
		return withFirst(strings.ToLower(m.id), afterKind, handleIgnoringStyle(m.id))
	}
	return withFirst(strings.ToLower(m.id), afterKind)
}

var wordSeparators = strings.NewReplacer(".", "", "-", "", "_", "", " ", "")

// handleIgnoringStyle is the same for order.placed and OrderPlaced.
func handleIgnoringStyle(id string) string {
	return KeyedHandle + "message " + wordSeparators.Replace(strings.ToLower(id))
}

// rank lets formats that scope ids by domain meet those that do not.
func (m messageName) rank(node *Node) int {
	if !node.Ref.IsMessage() || m.kind != "" && node.Ref.Kind() != m.kind {
		return noMatch
	}
	namespace, defined := node.Ref.Namespace(), node.Claimed != nil
	exact := namespace == cmp.Or(m.domain, defaultNamespace)
	loose := m.domain == "" || namespace == defaultNamespace
	same := node.Ref.Name() == strings.ToLower(m.id)
	restyled := defined && (strings.EqualFold(node.Ref.Kind()+":"+node.Ref.Name(), m.id) ||
		m.anyStyle && handleIgnoringStyle(node.Ref.Name()) == handleIgnoringStyle(m.id))
	return firstThatHolds(same && defined && exact, same && defined && loose,
		restyled && exact, restyled && loose, same && exact, same && loose)
}

func (m messageName) standIn() (graph.Ref, string) {
	if !m.adopts {
		return "", ""
	}
	return standInFor(cmp.Or(m.kind, graph.KindEvent), m.domain, m.id)
}

// apiParties stands for an API's providers, or for its other consumers.
type apiParties struct {
	api       graph.Ref
	consumers bool
}

func (a apiParties) handles() []string {
	if a.consumers {
		return []string{handleOfAPI(graph.ConsumesAPI, a.api)}
	}
	return []string{handleOfAPI(graph.ProvidesAPI, a.api), a.api.Name()}
}

// rank lets an API without providers stand for them.
func (a apiParties) rank(node *Node) int {
	provides := slices.Contains(node.Provides, a.api)
	if a.consumers {
		return firstThatHolds(!provides && slices.Contains(node.Consumes, a.api))
	}
	return firstThatHolds(provides, node.Ref == a.api)
}

func handleOfAPI(relation graph.Relation, api graph.Ref) string {
	return KeyedHandle + string(relation) + " " + string(api)
}

// apisOf returns the APIs to which the definitions state a relation.
func apisOf(records []*Record, relation graph.Relation) (apis []graph.Ref) {
	for _, record := range records {
		for _, reference := range record.references() {
			if reference.Relation == relation && !reference.Inverse && reference.Target != "" {
				apis = append(apis, reference.Target)
			}
		}
	}
	return apis
}
