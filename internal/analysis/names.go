package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// EntityCalled takes a reference or a name or, failing those, what another system calls the entity.
func (q *Query) EntityCalled(text string) (graph.Entity, error) {
	entity, err := q.entityNamed(text)
	if !errors.Is(err, ErrNoEntity) {
		return entity, err
	}
	read, err := q.entityKnownAs(text)
	if err == nil {
		q.Gapf("%s.", read.sentence(text))
	} else if errors.Is(err, ErrNoEntity) {
		err = q.WithStateOfInputs(err)
	}
	return read.entity, err
}

// entityNamed takes a path, such as service/cart, unless that is an entity's namespace and name.
func (q *Query) entityNamed(text string) (graph.Entity, error) {
	if CheckRef(text) != nil {
		return graph.Entity{}, ErrNoEntity
	}
	ref, isPath := graph.RefFromPath(text)
	if !isPath {
		return q.entityReferredTo(text)
	}
	if strings.Count(text, "/") == 1 {
		if entity, err := q.entityReferredTo(text); !errors.Is(err, ErrNoEntity) {
			return entity, err
		}
	}
	return q.entityMatching(ref, true)
}

func (q *Query) entityReferredTo(text string) (graph.Entity, error) {
	return q.entityMatching(text, !strings.Contains(text, ":"))
}

// entityMatching chooses, if loosely, among the entities that have the parts which the text gives.
func (q *Query) entityMatching(text string, loosely bool) (graph.Entity, error) {
	kind, namespace, name, err := graph.SplitRef(text)
	if err != nil {
		return graph.Entity{}, err
	}
	ref := graph.NewRef(cmp.Or(kind, graph.KindComponent), namespace, name)
	found := q.Entities(withNamesakes(ref)...)
	exact, exists := found[ref]
	isExact := exists && (!loosely || kind != "" && namespace != "")
	named, areTooMany := asRows(), false
	// A term's namespace is its domain, which few would think to give.
	if !isExact && (loosely || ref.IsKnowledge()) {
		named, areTooMany = q.namedIn(namespace, name, strings.ToLower(kind))
	}
	if isExact || exists && areTooMany {
		q.noteNamesakes(exact, found)
		return exact, nil
	}
	if exists && !slices.Contains(RefsOf(named.Rows), ref) {
		named.Rows = append(named.Rows, exact)
	}
	switch {
	case areTooMany:
		return graph.Entity{}, ambiguous(name, named)
	case len(named.Rows) > 0:
		chosen, err := q.chooseAmong(text, named, ref)
		if err == nil && kind != "" {
			q.noteNamesakes(chosen, found)
		}
		return chosen, err
	case (kind == "" || ref.IsMessage()) && HasMessages(q.Status.Counts):
		return q.onlyMessageNamed(text)
	default:
		return graph.Entity{}, ErrNoEntity
	}
}

// ErrNoEntity means that a name matches nothing.
var ErrNoEntity = errors.New("no entity is named")

func ambiguous(text string, named graph.Rows[graph.Entity]) error {
	return fmt.Errorf("%s is ambiguous; give a full reference: %s", text,
		words.Listed(RefsOf(named.Rows), 2*words.InSentence, named.Total))
}

// mostNamesakes bounds the entities of one name that a look-up reads.
const mostNamesakes = 1000

// named returns the entities of a name. An empty kind means any.
func (q *Query) named(name, kind string) graph.Rows[graph.Entity] {
	found, _ := q.namedIn("", name, kind)
	return found
}

// namedIn is named within a namespace, unless that is empty. It also reports if too many have the name to tell.
func (q *Query) namedIn(namespace, name, kind string) (_ graph.Rows[graph.Entity], areTooMany bool) {
	found := q.Find(graph.FindQuery{Attribute: "name", Value: name, Kind: kind, Page: graph.Page{Limit: mostNamesakes}})
	if namespace != "" && found.Total > mostNamesakes {
		return found, true
	} else if namespace != "" {
		found = narrowed(found, isIn(namespace))
	}
	// A word's entry in a glossary, or a cluster, does not make the thing of that name ambiguous.
	things := narrowed(found, func(entity graph.Entity) bool { return !entity.Ref.IsKnowledge() && !entity.IsPlace() })
	if len(things.Rows) > 0 {
		return things, false
	}
	return found, false
}

func isIn(namespace string) func(graph.Entity) bool {
	return func(entity graph.Entity) bool { return strings.EqualFold(entity.Ref.Namespace(), namespace) }
}

// RefAmong returns the entity that a value names, preferring the defined, then the first kind in
// the default namespace. If there is none, it says so and returns the plain reading.
func (q *Query) RefAmong(kinds []string, value string) (graph.Ref, error) {
	kind, namespace, name, err := graph.SplitRef(value)
	if err != nil {
		name = value
	}
	if kind != "" {
		kinds = []string{kind}
	}
	plain := graph.NewRef(kinds[0], namespace, name)
	var candidates []graph.Entity
	for _, kind := range kinds {
		named, areTooMany := q.namedIn(namespace, name, kind)
		if areTooMany {
			return "", ambiguous(name, named)
		}
		candidates = append(candidates, named.Rows...)
	}
	switch {
	case kind != "" && slices.Contains(RefsOf(candidates), plain):
		return plain, nil
	case kind == "" && len(candidates) > 0:
		chosen, err := q.chooseAmong(value, asRows(candidates...), plain)
		return chosen.Ref, err
	}
	q.Gapf("There is no %s; %s", plain, cmp.Or(q.DidYouMean(name), "try search."))
	return plain, nil
}

// RefsOfBoxes returns what each box names: the defined entity so spelt, else the one
// chosen among those that have the parts which it gives, else a new one.
func (q *Query) RefsOfBoxes(boxes []graph.Box) ([]graph.Ref, error) {
	refs := make([]graph.Ref, len(boxes))
	for i, box := range boxes {
		if kind, namespace, name, err := graph.SplitRef(box.Names); err == nil {
			refs[i] = graph.NewRef(cmp.Or(kind, graph.KindComponent), namespace, name)
		}
	}
	known := q.Entities(refs...)
	for i, box := range boxes {
		if known[refs[i]].Defined || refs[i] == "" {
			continue
		}
		kind, namespace, name, _ := graph.SplitRef(box.Names)
		named, areTooMany := q.namedIn(namespace, name, kind)
		// A path names a message's domain, which not every format makes its namespace.
		if named.Total == 0 && namespace != "" && refs[i].IsMessage() {
			named, areTooMany = q.namedIn("default", name, kind)
		}
		if areTooMany {
			return nil, ambiguous(name, named)
		}
		if len(named.Rows) == 0 {
			continue
		}
		if chosen, err := q.chooseAmong(box.Names, named, refs[i]); err != nil {
			q.Gapf("%v.", err)
		} else {
			refs[i] = chosen.Ref
		}
	}
	return refs, nil
}

// CheckRef offers the encoded form of a reference that was typed as its name is written.
func CheckRef(text string) error {
	asRef, _ := graph.RefFromPath(text)
	_, _, _, err := graph.SplitRef(asRef)
	if err == nil {
		return nil
	}
	encoded := partOfRef().ReplaceAllStringFunc(text, func(part string) string {
		return strings.TrimPrefix(string(graph.NewRef("", "", part)), ":")
	})
	if _, _, _, stillWrong := graph.SplitRef(encoded); stillWrong != nil {
		return err
	}
	return fmt.Errorf("%q is not a reference, in which all but letters, digits and -_. is percent-encoded; %s",
		text, words.DidYouMean(encoded))
}

var partOfRef = lazy.Regexp(`[^:/]+`)
