// Package answer builds the answer of a tool, withholds what may not be shared, and fits it to its bytes.
package answer

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Answer collects what a tool found. It is written in this order: the subject,
// the revision and completeness, the fields, what was omitted, the gaps, the lists, the bulk.
type Answer struct {
	// Page is the rows that were asked for, and Part the part of a document.
	Page  graph.Page
	Part  int
	notes *analysis.Notes

	subject, fields []field
	lists           []list
	// bulk holds long fields. Each of the spares joins it if that costs no row.
	bulk   []field
	spares []spare
	// MayGrow marks a schema or a document, which takes the large limit if it needs to.
	MayGrow bool
	// Aim, unless zero, is a size below the limit at which the lists end. They keep LeastRows, and at least one.
	Aim, LeastRows int
}

// spare is a field, with the gap that stands for it when there is no room.
type spare struct {
	field
	instead string
}

type field struct {
	name  string
	value any
}

// list is one page of rows, which encoding may cut further.
type list struct {
	name string
	rows []any
	// total counts the rows on all pages.
	total int
	// isObject is true when the rows are fields.
	isObject bool
	// isFreeText has the list withheld whole.
	isFreeText bool
}

// About adds a field that names what was asked about.
func (a *Answer) About(name string, value any) {
	a.subject = append(a.subject, field{name, value})
}

// Set adds a field.
func (a *Answer) Set(name string, value any) {
	a.fields = append(a.fields, field{name, value})
}

// Reserve keeps the next place among the fields for one that may be filled in later.
func (a *Answer) Reserve(name string) (fill func(value any)) {
	at := len(a.fields)
	return func(value any) { a.fields = slices.Insert(a.fields, min(at, len(a.fields)), field{name, value}) }
}

// SetUnlessZero adds a field, unless its value is zero.
func (a *Answer) SetUnlessZero(name string, value any) {
	if !reflect.ValueOf(value).IsZero() {
		a.Set(name, value)
	}
}

// AddRows adds a list of which the requested page has been read.
func AddRows[T, Row any](a *Answer, name string, page graph.Rows[T], row func(T) Row) {
	rows := sets.Map(page.Rows, func(item T) any { return row(item) })
	a.lists = append(a.lists, list{name: name, rows: rows, total: page.Total})
}

// AddListAs adds the requested page of a whole list, with a row made of each item.
func AddListAs[T, Row any](a *Answer, name string, all []T, row func(T) Row) {
	AddRows(a, name, analysis.PageOf(all, a.Page), row)
}

// AddList is AddListAs for items that are rows already.
func AddList[T any](a *Answer, name string, all []T) {
	AddListAs(a, name, all, Itself)
}

// Itself is the row function for items that are rows already.
func Itself[T any](item T) T {
	return item
}

// AddListUnlessEmpty is AddList for a list that is left out when empty.
func AddListUnlessEmpty[T any](a *Answer, name string, all []T) {
	if len(all) > 0 {
		AddList(a, name, all)
	}
}

// AddFreeText is AddList for rows that mean nothing without their free text.
func AddFreeText[T any](a *Answer, name string, all []T) {
	AddList(a, name, all)
	a.lists[len(a.lists)-1].isFreeText = true
}

// AddObject adds the requested page of a map, unless the map is empty.
func AddObject[V any](a *Answer, name string, all map[string]V) {
	if len(all) > 0 {
		AddListAs(a, name, slices.Sorted(maps.Keys(all)), func(key string) field { return field{key, all[key]} })
		a.lists[len(a.lists)-1].isObject = true
	}
}

// quotedRef matches a JSON string that is an entity's reference.
var quotedRef = lazy.Regexp(`"([a-z][a-z0-9]*:[^" ]+)"`)

// RefsInAnswer returns each reference once, the subject's first.
func (a *Answer) RefsInAnswer() (refs []graph.Ref, err error) {
	values := sets.Map(slices.Concat(a.subject, a.fields, a.bulk), func(each field) any { return each.value })
	for _, list := range a.lists {
		values = append(values, list.rows)
	}
	encoded, err := json.Marshal(values)
	seen := map[graph.Ref]bool{}
	for _, match := range quotedRef().FindAllSubmatch(encoded, -1) {
		if ref := graph.Ref(match[1]); !seen[ref] {
			seen[ref], refs = true, append(refs, ref)
		}
	}
	return refs, err
}

// Few returns, never as nil, the start of a list that lies inside a row or a field and so does not page.
func Few[T ~string](a *Answer, all []T) (kept []T, omitted int) {
	room := cmp.Or(a.Aim, BytesFor(a.Page)) / 16
	kept = []T{}
	for _, item := range all {
		if room -= len(item) + len(`"",`); room < 0 {
			break
		}
		kept = append(kept, item)
	}
	return kept, len(all) - len(kept)
}

// New returns an empty answer, whose gaps are the notes.
func New(notes *analysis.Notes, page graph.Page, part int) *Answer {
	return &Answer{notes: notes, Page: page, Part: part}
}

// SetLast adds a long field, which is written after the lists.
func (a *Answer) SetLast(name string, value any) {
	a.bulk = append(a.bulk, field{name, value})
}

// Offer adds a long field if that costs no row, and else the gap.
func (a *Answer) Offer(name string, value any, gap string) {
	a.spares = append(a.spares, spare{field{name, value}, gap})
}

// DocumentBytes is the size of the documents among the long fields.
func (a *Answer) DocumentBytes() (size int) {
	for _, each := range a.bulk {
		if document, is := each.value.(Document); is {
			size += document.Size()
		}
	}
	return size
}

// SetImpactCounts counts the grades of a walk.
func (a *Answer) SetImpactCounts(graded analysis.Grades) {
	var counts analysis.ImpactCounts
	assumed := 0
	for _, grade := range graded {
		counts.Add(grade.Impact)
		if grade.Assumed {
			assumed++
		}
	}
	a.Set("by_impact", counts)
	a.SetUnlessZero("down_by_default", assumed)
}
