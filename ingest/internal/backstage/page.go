package backstage

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// page is an answer of the catalog API that has a list of items.
type page struct {
	origin graph.Origin
	// counted is false for an answer of by-refs, which has items alone.
	counted bool
	// total is zero when the server was asked not to count.
	total      int
	nextCursor string
	hasEarlier bool
}

// asPage returns a page and its items, or nil for any other value.
func asPage(value yamljson.Value) (*page, yamljson.Value) {
	found := &page{origin: value.Origin()}
	var items yamljson.Value
	var cursors struct{ NextCursor, PrevCursor string }
	for name, member := range value.Members() {
		switch name {
		case "kind", "metadata":
			return nil, items // An entity, or a list of Kubernetes objects.
		case "items":
			items = member
		case "totalItems":
			found.counted, found.total = true, countOf(member)
		case "pageInfo":
			if found.counted = true; member.Decode(&cursors) != nil {
				return nil, items
			}
		}
	}
	if !items.IsList() {
		return nil, items
	}
	found.nextCursor, found.hasEarlier = cursors.NextCursor, cursors.PrevCursor != ""
	return found, items
}

// countOf returns zero for a value that is no count, as for none.
func countOf(value yamljson.Value) int {
	count, err := strconv.ParseFloat(strings.Trim(string(value.Raw()), `"`), 64)
	if err == nil && count > 0 && count < math.MaxInt32 {
		return int(count)
	}
	return 0
}

// series is the saved pages of one query.
type series struct {
	last              *page
	hasFirst, hasLast bool
	entities          map[string]bool
}

// missingPages reports each query whose saved pages are evidently not all
// there. Queries are told apart by their totals, which a cursor carries on.
func missingPages(outcomes []outcome) (findings []graph.Finding) {
	var all []*series
	byTotal := map[int]*series{}
	for _, outcome := range outcomes {
		page := outcome.served.page
		if page == nil || !page.counted {
			continue
		}
		query := byTotal[page.total]
		if query == nil {
			query = &series{entities: map[string]bool{}}
			all, byTotal[page.total] = append(all, query), query
		}
		query.last = page
		query.hasFirst = query.hasFirst || !page.hasEarlier
		query.hasLast = query.hasLast || page.nextCursor == ""
		query.entities[outcome.served.identity] = true
	}
	for _, query := range all {
		if sign := query.signOfGap(); sign != "" {
			findings = append(findings, graph.Finding{
				Rule: "missing-pages", Effect: graph.Lost, Origin: query.last.origin,
				Message: sign + ": give every page to --catalog, or read the server with --backstage",
			})
		}
	}
	return findings
}

func (s *series) signOfGap() string {
	switch {
	case len(s.entities) < s.last.total:
		return fmt.Sprintf("the saved pages hold %d of the %d entities that their totalItems counts",
			len(s.entities), s.last.total)
	case !s.hasLast:
		return "this page has a nextCursor, but the last page is not there"
	case !s.hasFirst:
		return "this page has a prevCursor, but the first page is not there"
	default:
		return ""
	}
}
