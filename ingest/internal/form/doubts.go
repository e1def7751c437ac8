package form

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// IgnoredField is a field that was meant to state dependencies, but made no edge.
type IgnoredField struct {
	// Meant is the field's right name.
	Meant string
	// Incoming is as in graph.Doubt.
	Incoming bool
	Value    yamljson.Value
	Origin   graph.Origin
}

// Doubts returns one for each name in the field or, if it shows none, one for the field.
func (f IgnoredField) Doubts() (doubts []graph.Doubt) {
	doubt := func(name string) graph.Doubt {
		return graph.Doubt{
			Name: name, Incoming: f.Incoming, Origin: f.Origin,
			Why: fmt.Sprintf("it seems meant for %s, but makes no relation as it is written", f.Meant),
			Fix: fmt.Sprintf("mend the field as ccg lint says, or --alias %s=REF, or --external %[1]s", name),
		}
	}
	for _, name := range namesIn(f.Value, maxNesting) {
		named := doubt(name)
		bare := strings.TrimRight(name, ":/")
		named.Hints = []string{bare[strings.LastIndexAny(bare, ":/")+1:]}
		doubts = append(doubts, named)
	}
	if len(doubts) == 0 {
		doubts = append(doubts, doubt(f.Meant))
	}
	return doubts
}

// maxNesting bounds the search for names, which YAML's aliases could multiply.
const maxNesting = 3

var (
	likeReference = lazy.Regexp(`^[:/]*[\pL\pN][\pL\pN_.:/-]*$`)
	// nameKeys are the keys under which a mapping names its subject. No other value is taken, as it may be a secret.
	nameKeys = strings.Fields("name id ref entityRef targetRef target service component resource api")
)

func namesIn(value yamljson.Value, depth int) (names []string) {
	switch {
	case depth == 0:
	case value.IsList():
		for item := range value.Items() {
			names = append(names, namesIn(item, depth-1)...)
		}
	case value.IsMapping():
		if at := slices.IndexFunc(nameKeys, func(key string) bool { return value.Get(key).Present() }); at >= 0 {
			return namesIn(value.Get(nameKeys[at]), depth-1)
		}
		for key, inner := range value.Entries() {
			if inner.IsList() {
				key = inner
			}
			names = append(names, namesIn(key, depth-1)...)
		}
	case !strings.Contains(value.Scalar(), "://") && redact.Text(value.Scalar()) == value.Scalar():
		isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n,;[]\"'", r) || textfile.IsOddSpace(r) }
		for word := range strings.FieldsFuncSeq(value.Scalar(), isSeparator) {
			if len(word) <= graph.MaxRefLength/2 && likeReference().MatchString(word) && !strings.HasSuffix(word, ":") {
				names = append(names, word)
			}
		}
	}
	return names
}

// isIncoming has the event catalogs' keys that state dependencies. It is true where the entity that the key
// names depends on the one that the file describes, given that the message is an event.
var isIncoming = map[string]bool{
	"sends": true, "consumers": true, "consumerFields": true,
	"receives": false, "producers": false, "writesTo": false, "readsFrom": false,
	"handler": true, "senders": false, "produces": true, "consumes": false,
	"model": false, "tools": false, "server": false, "servers": false,
}

// doubt remembers a value that was meant for the field's relation, if that is a dependency.
func (v Field) doubt(value yamljson.Value) {
	if incoming, isNeed := isIncoming[v.relation]; isNeed {
		origin := graph.Origin{File: v.Name, Line: value.Line()}
		v.ignored = append(v.ignored, IgnoredField{v.relation, incoming, value, origin})
	}
}

// TakeDoubts returns the doubts of the relations that were left out since the last call. A command or a
// query runs against an event's direction, and isRequest says whether a hint's message is one.
func (f *File) TakeDoubts(isRequest func(hint string) bool) (doubts []graph.Doubt) {
	met := map[string]bool{}
	for _, field := range f.ignored {
		for _, doubt := range field.Doubts() {
			if key := field.Meant + " " + doubt.Name; !met[key] {
				met[key] = true
				doubt.Incoming = doubt.Incoming != isRequest(strings.Join(doubt.Hints, ""))
				doubts = append(doubts, doubt)
			}
		}
	}
	f.ignored = nil
	return doubts
}
