package resolve

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// Tally counts the records that say each thing, so that a change can take back only its own share.
// It holds no zero, and is nil when empty.
type Tally map[string]int

// TallyName says what a node's tally counts. The names are stored.
type TallyName string

// UnknownCallers counts the telemetry names that call the entity and match none.
const UnknownCallers TallyName = "unknown_callers"

const (
	unknownCallees TallyName = "unknown_callees"
	// An undefined entity lasts as long as one of these three counts a spelling of its name:
	// in a reference, in an unmatched workload, or in an unmatched service.
	mentions TallyName = "mentions"
	deployed TallyName = "deployed"
	adopted  TallyName = "adopted"
	// unattached counts the telemetry names of which the entity is a candidate.
	unattached TallyName = "unattached"
	// seenFields counts the paths that runtime evidence shows in a message.
	seenFields TallyName = "seen_fields"
	// impliedSoft counts the providers of the entity's soft APIs, and the APIs of its soft providers.
	impliedSoft TallyName = "implied_soft"
	// exportsTo and readsFrom count the references in the graph.Others fields of those names.
	exportsTo TallyName = "exports_to"
	readsFrom TallyName = "reads_from"
	// lentAddresses counts the hosts of the entity's workloads, and of the resources that it stands for.
	lentAddresses TallyName = "addresses"
	// placements counts where the entity's workloads run, in JSON.
	placements TallyName = "placements"
	// namedOwners counts the owners that were matched by a name, such as an e-mail address.
	namedOwners TallyName = "named_owners"
	// looseNeeds and looseDependents count loose ends in JSON, and openSorts their sorts.
	looseNeeds      TallyName = "loose_needs"
	looseDependents TallyName = "loose_dependents"
	openSorts       TallyName = "open"
)

// count adds to one of the node's tallies, or with sign -1 takes from it.
func (n *Node) count(name TallyName, key string, sign int) {
	tally := n.Tallies[name]
	addTo(&tally, key, sign)
	put(&n.Tallies, name, tally, tally == nil)
}

func (n *Node) has(name TallyName) bool {
	return n.Tallies[name] != nil
}

// counted returns the keys of a tally, in order.
func (n *Node) counted(name TallyName) []string {
	if !n.has(name) {
		return nil
	}
	return slices.Sorted(maps.Keys(n.Tallies[name]))
}

func (n *Node) countedRefs(name TallyName) (refs []graph.Ref) {
	for _, key := range n.counted(name) {
		refs = append(refs, graph.Ref(key))
	}
	return refs
}

// addTo keeps counts without zeros, and nil when there are none.
func addTo[Counts ~map[K]int, K comparable](counts *Counts, key K, count int) {
	sum := (*counts)[key] + count
	put(counts, key, sum, sum == 0)
}

// put sets or removes an entry. An empty map becomes nil, so that equal contents are deeply equal.
func put[M ~map[K]V, K comparable, V any](entries *M, key K, value V, remove bool) {
	switch {
	case remove:
		if delete(*entries, key); len(*entries) == 0 {
			*entries = nil
		}
	case *entries == nil:
		*entries = M{key: value}
	default:
		(*entries)[key] = value
	}
}

// withItem inserts an item into a sorted list, or with sign -1 removes it. An empty list becomes nil.
func withItem[T any](sorted []T, item T, sign int, compare func(a, b T) int) []T {
	switch at, found := slices.BinarySearchFunc(sorted, item, compare); {
	case sign > 0:
		return slices.Insert(sorted, at, item)
	case !found:
		return sorted
	case len(sorted) == 1:
		return nil
	default:
		return slices.Delete(sorted, at, at+1)
	}
}

// asKey makes a comparable key of a value that holds only texts and numbers, and so always encodes.
func asKey(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// fromKey undoes asKey.
func fromKey[T any](key string) (value T) {
	_ = json.Unmarshal([]byte(key), &value)
	return value
}
