// Package refs reads references as people write them in files.
package refs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// ErrTooLong refuses a name or reference beyond graph.MaxRefLength.
var ErrTooLong = fmt.Errorf("it is longer than the limit of %d bytes", graph.MaxRefLength)

// Split reads "[kind:][namespace/]name" as Backstage does: a colon after the
// first slash belongs to the name, and nothing is trimmed.
func Split(text string) (kind, namespace, name string, err error) {
	name = text
	emptyPart := false
	if i := strings.IndexAny(name, ":/"); i >= 0 && name[i] == ':' {
		kind, name, emptyPart = name[:i], name[i+1:], i == 0
	}
	if before, after, found := strings.Cut(name, "/"); found {
		namespace, name, emptyPart = before, after, emptyPart || before == ""
	}
	if emptyPart || name == "" {
		return "", "", "", errors.New("it has an empty part: write [kind:][namespace/]name")
	}
	return kind, namespace, name, nil
}

// New is graph.NewRef with the limit on length.
func New(kind, namespace, name string) (graph.Ref, error) {
	ref := graph.NewRef(kind, namespace, name)
	if len(ref) > graph.MaxRefLength {
		return "", ErrTooLong
	}
	return ref, nil
}

// To returns a reference to a target, which keeps the name's spelling only
// where the Ref loses it.
func To(kind, namespace, name string) (graph.Reference, error) {
	target, err := New(kind, namespace, name)
	if name == strings.ToLower(name) {
		name = ""
	}
	return graph.Reference{Target: target, Name: name}, err
}

// Message returns a message's name as graph.Exchange takes it. Its kind and
// domain may be empty.
func Message(kind, domain, id string) (string, error) {
	ref, err := New(cmp.Or(kind, graph.KindCommand), domain, id)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", errors.New("it is empty")
	}
	text := string(ref)
	if kind == "" {
		_, text, _ = strings.Cut(text, ":")
	}
	// An id that needs no encoding keeps its spelling, for a message that nothing defines.
	scope, plain := strings.CutSuffix(text, strings.ToLower(id))
	if plain && len(scope)+len(id) == len(text) && !strings.Contains(id, "%") {
		return scope + id, nil
	}
	return text, nil
}

// Unique returns a new slice of exact size with the first statement of each
// relation. It overwrites its argument.
func Unique(references []graph.Reference) []graph.Reference {
	// Among few references, comparing costs less than a map.
	const few = 32
	var stated map[statement]bool
	if len(references) > few {
		stated = make(map[statement]bool, len(references))
	}
	kept := references[:0]
	for _, reference := range references {
		key := statementOf(reference)
		isSame := func(r graph.Reference) bool { return r.Target == key.target && statementOf(r) == key }
		if stated[key] || stated == nil && slices.ContainsFunc(kept, isSame) {
			continue
		}
		if stated != nil {
			stated[key] = true
		}
		kept = append(kept, reference)
	}
	return append([]graph.Reference(nil), kept...)
}

// statement is what two references share when they say the same.
type statement struct {
	relation graph.Relation
	inverse  bool
	target   graph.Ref
	bareName string
}

func statementOf(reference graph.Reference) statement {
	key := statement{relation: reference.Relation, inverse: reference.Inverse, target: reference.Target}
	if reference.Target == "" {
		key.bareName = strings.ToLower(reference.Name)
	}
	return key
}
