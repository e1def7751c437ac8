package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Exposed returns the relation of those whom a change to the message breaks: an
// event's receivers, and the senders of a command or a query.
func Exposed(message graph.Ref) graph.Relation {
	if message.IsEvent() {
		return graph.Receives
	}
	return graph.Sends
}

// Party is a service that sends or receives a message.
type Party struct {
	Ref      graph.Ref
	Evidence graph.Evidence
	// Pins and Fields hold, sorted, the versions and the paths that any input names for it.
	Pins, Fields []string
	// used holds the keys of Fields, and of the paths that they are short for.
	used []string
}

// Parties returns the services on a message's edges of one relation, by reference.
// The message may be nil.
func Parties(message *graph.Message, edges []graph.Edge, relation graph.Relation) []Party {
	var parties []Party
	meanings := map[string][]string{}
	for _, edge := range edges {
		if edge.Relation != relation {
			continue
		}
		party := Party{Ref: edge.From, Evidence: edge.Evidence}
		for _, use := range edge.Uses {
			party.Pins, party.Fields = append(party.Pins, use.Version), append(party.Fields, use.Fields...)
		}
		party.Pins, party.Fields = sets.NonZero(party.Pins), sets.NonZero(party.Fields)
		for _, field := range party.Fields {
			if meanings[field] == nil {
				for _, path := range append(Resolve(message, field), field) {
					meanings[field] = append(meanings[field], Key(path))
				}
			}
			party.used = append(party.used, meanings[field]...)
		}
		parties = append(parties, party)
	}
	slices.SortFunc(parties, func(a, b Party) int { return cmp.Compare(a.Ref, b.Ref) })
	return parties
}

// Uses reports whether the party names the path, a parent or a child of it, or no field at all.
func (p Party) Uses(path string) bool {
	return p.usesKey(Key(path))
}

func (p Party) usesKey(key string) bool {
	overlaps := func(used string) bool { return isWithin(used, key) || isWithin(key, used) }
	return len(p.Fields) == 0 || slices.ContainsFunc(p.used, overlaps)
}

func isWithin(key, parent string) bool {
	rest, found := strings.CutPrefix(key, parent)
	return found && (parent == "" || rest == "" || rest[0] == '.')
}

var indexes = lazy.Regexp(`\[[0-9*]*\]`)

// Key returns the form in which paths are compared: without case, a leading "$."
// or indexes, with a JSON pointer's slashes as dots, and ending before any "*".
func Key(path string) string {
	if pointer, isPointer := strings.CutPrefix(path, "/"); isPointer {
		path = strings.ReplaceAll(pointer, "/", ".")
	}
	path, _, _ = strings.Cut(indexes().ReplaceAllString(strings.TrimPrefix(path, "$."), ""), "*")
	return strings.Trim(strings.ToLower(path), ".")
}

// Paths returns the sorted paths that a message's schema has or runtime evidence shows.
func Paths(message *graph.Message) []string {
	if message == nil {
		return nil
	}
	paths := slices.Clone(message.SeenFields)
	for _, field := range message.Fields {
		paths = append(paths, field.Path)
	}
	return sets.NonZero(paths)
}

// EndsIn reports whether a name is the path, or its last parts.
func EndsIn(path, name string) bool {
	return strings.HasSuffix("."+Key(path), "."+Key(name))
}

// Resolve returns the paths of a message that a name spells out or, failing that, ends.
func Resolve(message *graph.Message, name string) []string {
	paths := slices.DeleteFunc(Paths(message), func(path string) bool { return !EndsIn(path, name) })
	if whole := sets.Filter(paths, func(path string) bool { return Key(path) == Key(name) }); len(whole) > 0 {
		return whole
	}
	return paths
}

// Lacking returns the names that mean no field of a message. A field with no known
// parts, and a message with no known fields, may hold anything.
func Lacking(message *graph.Message, names []string) []string {
	var keys []string
	for _, path := range Paths(message) {
		keys = append(keys, Key(path))
	}
	isOpen := func(parent string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return key != parent && isWithin(key, parent) })
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		name = Key(name)
		return len(keys) == 0 || slices.ContainsFunc(keys, func(key string) bool {
			return strings.HasSuffix("."+key, "."+name) || isWithin(key, name) || isWithin(name, key) && isOpen(key)
		})
	})
}
