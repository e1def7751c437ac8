package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file tells the messages of AsyncAPI documents apart by their channels. Each document
// names its messages for itself, so one name may be two messages, and two names one.

var (
	channelSeparators = strings.NewReplacer("/", ".", ":", ".", "_", ".", "-", ".")
	// channelWildcard is a parameter, or a wildcard of MQTT, AMQP or NATS.
	channelWildcard = lazy.Regexp(`\$?\{[^{}]*\}|[*+#>]`)
)

// plainChannel drops what the spellings of one address differ in.
func plainChannel(address string) string {
	address = strings.ToLower(channelWildcard().ReplaceAllString(address, "*"))
	return strings.Trim(channelSeparators.Replace(address), ".")
}

// shareChannel reports whether some address in one list may be one in the other.
func shareChannel(first, second []string) bool {
	covers := func(pattern, address string) bool {
		matches, _ := path.Match(pattern, address) // A malformed pattern matches nothing.
		return matches || pattern == address
	}
	for _, a := range first {
		if slices.Contains(second, a) {
			return true
		}
	}
	return slices.ContainsFunc(first, func(a string) bool {
		a = plainChannel(a)
		return slices.ContainsFunc(second, func(b string) bool {
			b = plainChannel(b)
			return covers(a, b) || covers(b, a)
		})
	})
}

func channelsOf(entity *graph.Entity) []string {
	if entity == nil || entity.Message == nil {
		return nil
	}
	return entity.Message.Channels
}

func handleOfChannel(address string) string {
	return KeyedHandle + "channel " + plainChannel(address)
}

// splitByChannel returns the definitions that describe the same message as the first, and the others.
// A catalog's page vouches for all of its name, and a definition without channels goes with the first.
func splitByChannel(ranked []*graph.Definition) (same, others []*graph.Definition) {
	if ranked[0].Joins < graph.JoinsAsSender {
		return ranked, nil
	}
	var channels []string
	others = slices.Clone(ranked)
	for before := 0; before != len(others); {
		before = len(others)
		others = slices.DeleteFunc(others, func(definition *graph.Definition) bool {
			own := channelsOf(&definition.Entity)
			belongs := len(channels) == 0 || len(own) == 0 || shareChannel(channels, own)
			if belongs {
				channels = union(channels, own)
			}
			return belongs
		})
	}
	return sets.Without(ranked, others), others
}

// renameNamesakes moves each message of a source whose name is taken on other channels into its channel's namespace.
func renameNamesakes(definitions []*graph.Definition) {
	groups := map[graph.Ref][]*graph.Definition{}
	for _, definition := range definitions {
		if ref := definition.Entity.Ref; definition.Entity.Message != nil {
			groups[ref] = append(groups[ref], definition)
		}
	}
	for ref, group := range groups {
		slices.SortStableFunc(group, compareJoins)
		for _, rest := splitByChannel(group); len(rest) > 0; {
			own, _ := standInFor(ref.Kind(), namespaceOfChannel(channelsOf(&rest[0].Entity)[0]), ref.Name())
			group, rest = splitByChannel(rest)
			for _, definition := range group {
				definition.Entity.Ref = cmp.Or(own, ref)
			}
		}
	}
}

var notInNamespace = lazy.Regexp(`[^a-z0-9]+`)

func namespaceOfChannel(address string) string {
	return cmp.Or(strings.Trim(notInNamespace().ReplaceAllString(plainChannel(address), "-"), "-"), "channel")
}

// route is what a document says of a message besides its name. It is a NameID's Detail.
type route struct {
	Channels []string `json:"channels"`
	// SeeksSender marks the second name of a received event, which means what may be sent in its place.
	SeeksSender bool     `json:"seeks_sender,omitempty"`
	Payload     []string `json:"payload,omitempty"`
}

// nameOfSent returns the name by which a receiver finds what is sent to it, if it looks for that.
func nameOfSent(exchange graph.Exchange) (id NameID, seeks bool) {
	if !exchange.SeeksSender {
		return id, false
	}
	detail := asKey(route{exchange.Use.Channels, true, exchange.Payload})
	match := graph.MatchMessage | graph.MatchOptional
	return NameID{Text: exchange.Message, Hint: true, Match: match, Detail: detail}, true
}

// routedName is a message's name with its channels.
type routedName struct {
	messageName
	route
}

func routedNameOf(id NameID) matcher {
	name := routedName{messageNameOf(id), fromKey[route](id.Detail)}
	if name.SeeksSender {
		return sentName{name}
	}
	return name
}

func (r routedName) rank(node *Node) int {
	if node.Ref.Kind() != cmp.Or(r.kind, graph.KindEvent) || node.Ref.Name() != strings.ToLower(r.id) {
		return noMatch
	}
	channels, namespace := channelsOf(node.Claimed), node.Ref.Namespace()
	exact, shared := namespace == cmp.Or(r.domain, defaultNamespace), shareChannel(r.Channels, channels)
	givesNamespace := func(address string) bool { return namespace == namespaceOfChannel(address) }
	own, renamed := slices.ContainsFunc(r.Channels, givesNamespace), slices.ContainsFunc(channels, givesNamespace)
	return firstThatHolds(
		exact && (shared || len(channels) == 0), own && shared, renamed && shared, own && node.Claimed == nil)
}

func (r routedName) standIn() (graph.Ref, string) {
	return standInFor(cmp.Or(r.kind, graph.KindEvent), namespaceOfChannel(r.Channels[0]), r.id)
}

// sentName means the messages that are sent to a receiver: its own if that has a sender, else
// those on its channels, else its namesake on another channel if their payloads are alike.
type sentName struct {
	routedName
}

func (s sentName) handles() []string {
	var channels []string
	for _, address := range s.Channels {
		channels = append(channels, handleOfChannel(address))
	}
	return withFirst(strings.ToLower(s.id), channels...)
}

func (s sentName) rank(node *Node) int {
	if !node.Ref.IsEvent() || node.Claimed == nil || node.Claimed.Message == nil || node.Claimed.Message.Unsent {
		return noMatch
	}
	shared := shareChannel(s.Channels, channelsOf(node.Claimed))
	return firstThatHolds(s.routedName.rank(node) != noMatch, shared,
		node.Ref.Name() == strings.ToLower(s.id) && payloadsAreAlike(s.Payload, node.Claimed.Message.Fields))
}

func (sentName) standIn() (graph.Ref, string) {
	return "", ""
}

// payloadsAreAlike is true when either is unknown, or at least half of the paths are among the fields.
func payloadsAreAlike(paths []string, fields []graph.Field) bool {
	found := 0
	for _, field := range fields {
		if slices.Contains(paths, field.Path) {
			found++
		}
	}
	return len(fields) == 0 || 2*found >= len(paths)
}

// noteOtherSenders notes a loose end where nothing is known to send a received event, but others may be the same.
func (w *work) noteOtherSenders(exchange graph.Exchange, service, message *Name, sign int) {
	id, seeks := nameOfSent(exchange)
	if !seeks {
		return
	}
	sent := w.nameFor(id, sign).Candidates
	if len(sent) == 0 || slices.Contains(sent, message.Ref) {
		return
	}
	for _, ref := range service.targets() {
		end := graph.LooseEnd{From: ref, Name: exchange.NameOnChannel(), Candidates: sent, Origin: exchange.Origin}
		w.noteLooseEnd(looseEnd{Cause: unsentMessage, LooseEnd: end}, sign)
	}
}

// sameRoutes reports whether every routed name ranks two messages alike.
func sameRoutes(a, b *graph.Message) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Unsent == b.Unsent && slices.Equal(a.Channels, b.Channels) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y graph.Field) bool { return x.Path == y.Path })
}
