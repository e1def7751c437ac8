package answer

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Sharing is how much a service's answers may hold.
type Sharing int

// The levels.
const (
	// ShareFull adds free text and people's details.
	ShareFull Sharing = iota
	// ShareMetadata keeps to names, references, relations, statuses and times.
	ShareMetadata
)

var sharingNames = []string{"full", "metadata"}

func (s Sharing) String() string {
	return sharingNames[s]
}

// ParseSharing is the inverse of String.
func ParseSharing(name string) (Sharing, error) {
	if at := slices.Index(sharingNames, name); at >= 0 {
		return Sharing(at), nil
	}
	return ShareMetadata, words.Usagef("%.40q is not a level of data sharing%s",
		name, words.Choices(name, sharingNames))
}

// Withhold takes out of an answer all that is not known to be metadata, and says so.
func (a *Answer) Withhold() {
	var w withholder
	a.subject, a.fields, a.bulk = w.fields(a.subject), w.fields(a.fields), w.fields(a.bulk)
	var spares []spare
	for _, each := range a.spares {
		for _, kept := range w.fields([]field{each.field}) {
			spares = append(spares, spare{kept, each.instead})
		}
	}
	a.spares = spares
	var lists []list
	for _, list := range a.lists {
		if list.isFreeText {
			w.names = append(w.names, list.name)
			continue
		}
		rows := make([]any, 0, len(list.rows))
		for _, row := range list.rows {
			if kept, shared := w.row(list.name, row); shared {
				rows = append(rows, kept)
			}
		}
		if len(rows) < len(list.rows) {
			// A list that lost rows would no longer page.
			continue
		}
		list.rows = rows
		lists = append(lists, list)
	}
	a.lists = lists
	ends, _ := w.row("loose_ends", a.notes.LooseEnds)
	a.notes.LooseEnds, _ = ends.([]graph.LooseEnd)
	if len(w.names) > 0 {
		a.notes.Gaps = slices.Insert(a.notes.Gaps, 0, WithheldGap(w.names))
	}
}

// WithheldGap is the sentence that names withheld fields.
func WithheldGap(names []string) string {
	return "Withheld, as this server shares only metadata: " + strings.Join(sets.NonZero(names), ", ") + "."
}

// withholder copies values without their free text, and collects its names.
type withholder struct {
	names []string
}

func (w *withholder) fields(all []field) (kept []field) {
	for _, each := range all {
		if value, shared := w.row(each.name, each.value); shared {
			kept = append(kept, field{each.name, value})
		}
	}
	return kept
}

func (w *withholder) row(name string, row any) (any, bool) {
	if member, isField := row.(field); isField {
		value, shared := w.row(name, member.value)
		return field{member.name, value}, shared
	}
	if row == nil {
		return nil, true
	}
	kept, shared := w.value(name, reflect.ValueOf(row), false)
	return kept.Interface(), shared
}

// value returns a copy, or the zero value if all of it is withheld. A tag covers
// the items of lists and maps, but each member of a struct needs its own.
func (w *withholder) value(name string, value reflect.Value, tagged bool) (reflect.Value, bool) {
	kept := reflect.New(value.Type()).Elem()
	if !isMetadata(name, value, tagged) {
		w.names = append(w.names, name)
		return kept, false
	}
	switch whole := value.Interface().(type) {
	case time.Time, Document:
		return value, true
	case graph.Schema:
		kept.Set(reflect.ValueOf(w.schema(whole)))
		return kept, true
	}
	if value.IsZero() {
		return value, true
	}
	shared := true
	copyOf := func(part reflect.Value) reflect.Value {
		copied, partShared := w.value(name, part, tagged)
		shared = shared && partShared
		return copied
	}
	switch value.Kind() {
	case reflect.Struct:
		w.members(value, kept)
	case reflect.Pointer:
		kept.Set(copyOf(value.Elem()).Addr())
	case reflect.Interface:
		kept.Set(copyOf(value.Elem()))
	case reflect.Slice, reflect.Array:
		if value.Kind() == reflect.Slice {
			kept.Set(reflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		}
		for i := range value.Len() {
			kept.Index(i).Set(copyOf(value.Index(i)))
		}
	case reflect.Map:
		kept.Set(reflect.MakeMap(value.Type()))
		for key, item := range value.Seq2() {
			kept.SetMapIndex(key, copyOf(item))
		}
	default:
		kept.Set(value)
	}
	if !shared {
		kept.SetZero()
	}
	return kept, shared
}

func (w *withholder) members(from, to reflect.Value) {
	for member, value := range from.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		switch {
		case !member.IsExported() && !member.Anonymous || value.IsZero() || name == "-":
		case member.Anonymous && name == "" && value.Kind() == reflect.Struct:
			w.members(value, to.FieldByIndex(member.Index))
		case member.Anonymous && name == "" && value.Kind() == reflect.Pointer && member.IsExported():
			to.FieldByIndex(member.Index).Set(reflect.New(member.Type.Elem()))
			w.members(value.Elem(), to.FieldByIndex(member.Index).Elem())
		case member.IsExported():
			kept, _ := w.value(name, value, isTagged(member))
			to.FieldByIndex(member.Index).Set(kept)
		}
	}
}

// MetadataReader keeps what is withheld from being found, or quoted in a sentence.
func MetadataReader(reader graph.Reader, notes *analysis.Notes) graph.Reader {
	return metadataReader{reader, notes}
}

type metadataReader struct {
	graph.Reader
	notes *analysis.Notes
}

func (r metadataReader) Search(ctx context.Context, query graph.SearchQuery) (graph.Rows[graph.Entity], error) {
	if query.InText {
		query.InText = false
		r.notes.Gapf("Titles and descriptions were not searched, as this server shares only metadata.")
	}
	return r.Reader.Search(ctx, query)
}

func (r metadataReader) Find(ctx context.Context, query graph.FindQuery) (graph.Rows[graph.Entity], error) {
	if r.withholds(query.Attribute, query.Value) {
		return graph.Rows[graph.Entity]{}, nil
	}
	return r.Reader.Find(ctx, query)
}

func (r metadataReader) Walk(ctx context.Context, query graph.WalkQuery) (graph.Walk, error) {
	for _, condition := range query.Where {
		isWithheld := func(value string) bool { return r.withholds(condition.Attribute, value) }
		if slices.ContainsFunc(condition.Values, isWithheld) {
			return graph.Walk{}, nil
		}
	}
	return r.Reader.Walk(ctx, query)
}

func (r metadataReader) withholds(attribute, sought string) bool {
	_, value, _ := strings.Cut(sought, "=")
	if attribute != "label" || HasShape("labels", value) {
		return false
	}
	r.notes.Gapf("Labels whose values are not names were not searched, as this server shares only metadata.")
	return true
}

func (r metadataReader) Findings(ctx context.Context, limit int) (graph.Rows[graph.Finding], error) {
	findings, err := r.Reader.Findings(ctx, limit)
	findings.Rows = slices.Clone(findings.Rows)
	for i, finding := range findings.Rows {
		if kept, withheld := MetadataOfFinding(finding); withheld {
			findings.Rows[i] = kept
			r.notes.Gapf("Withheld, as this server shares only metadata: the messages of findings that may quote a " +
				"file. ccg lint prints them.")
		}
	}
	return findings, err
}
