package incidents

import (
	"encoding/json"
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// page is one answer of PagerDuty's API. The REST API counts its place by
// Offset, and the Analytics API by the cursors StartingAfter and Last.
type page struct {
	More          bool
	Offset        *int
	Limit         int
	StartingAfter string `json:"starting_after"`
	Last          string
	Filters       json.RawMessage
	TimeZone      string `json:"time_zone"`

	origin graph.Origin
	ids    []string
}

// missingPages reports where the pages, in whatever order, stop short of the
// whole answer.
func missingPages(pages []page) []graph.Finding {
	byOffset := sets.Filter(pages, func(p page) bool { return p.Offset != nil })
	byCursor := sets.Filter(pages, func(p page) bool { return p.Offset == nil })
	return append(missingOffsets(byOffset), missingCursors(byCursor)...)
}

// edge is one end of a page: the offset, and the incident there. Copies of a
// page have equal edges, and pages of different queries do not.
type edge struct {
	offset int
	id     string
}

func (p page) edges() (start, end edge) {
	start.offset, end.offset = *p.Offset, *p.Offset+len(p.ids)
	if len(p.ids) > 0 {
		start.id, end.id = p.ids[0], p.ids[len(p.ids)-1]
	}
	return start, end
}

// missingOffsets lets each page continue only one other, as a long period is
// fetched in several queries that each count from zero.
func missingOffsets(pages []page) (findings []graph.Finding) {
	noGapBefore, noGapAfter := innerIDs(pages)
	waiting := map[int][]page{}
	starts, ends := map[edge]bool{}, map[edge]bool{}
	for _, page := range pages {
		if start, _ := page.edges(); start.offset > 0 && !starts[start] {
			starts[start] = true
			waiting[start.offset] = append(waiting[start.offset], page)
		}
	}
	takeNext := func(offset int) bool {
		if len(waiting[offset]) == 0 {
			return false
		}
		start, _ := waiting[offset][0].edges()
		delete(starts, start)
		waiting[offset] = waiting[offset][1:]
		return true
	}
	for _, page := range pages {
		_, end := page.edges()
		continued := !page.More || ends[end] || takeNext(end.offset) || takeNext(*page.Offset+page.Limit)
		if !continued && !noGapAfter[end.id] {
			findings = append(findings,
				page.missing("More remained at offset %d: fetch the pages from there on", end.offset))
		}
		ends[end] = ends[end] || page.More
	}
	for _, page := range pages {
		// The page before a gap has reported it already.
		if start, _ := page.edges(); len(findings) == 0 && starts[start] && !noGapBefore[start.id] {
			findings = append(findings,
				page.missing("This one starts at offset %d: fetch the pages before it", start.offset))
		}
	}
	return findings
}

// innerIDs returns the incidents before which, and after which, some page
// leaves no gap. They show where pages overlap.
func innerIDs(pages []page) (noGapBefore, noGapAfter map[string]bool) {
	noGapBefore, noGapAfter = map[string]bool{}, map[string]bool{}
	for _, page := range pages {
		for i, id := range page.ids {
			noGapBefore[id] = noGapBefore[id] || i > 0 || *page.Offset == 0
			noGapAfter[id] = noGapAfter[id] || i < len(page.ids)-1 || !page.More
		}
	}
	return noGapBefore, noGapAfter
}

// missingCursors trusts a query's last page when no page says what it follows.
func missingCursors(pages []page) (findings []graph.Finding) {
	followed, lasts, finished := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, page := range pages {
		if page.StartingAfter != "" {
			followed[page.StartingAfter] = true
		}
		lasts[page.Last] = true
		if !page.More && page.Last != "" {
			finished[string(page.Filters)] = true
		}
	}
	for _, page := range pages {
		if page.More && !followed[page.Last] && (len(followed) > 0 || !finished[string(page.Filters)]) {
			findings = append(findings, page.missing("More remained after this one: fetch the pages that follow it"))
		}
	}
	for _, page := range pages {
		if len(findings) == 0 && page.StartingAfter != "" && !lasts[page.StartingAfter] {
			findings = append(findings, page.missing("This one follows another: fetch the pages before it"))
		}
	}
	return findings
}

func (p page) missing(advice string, arguments ...any) graph.Finding {
	return graph.Finding{
		Rule: "more-incidents", Effect: graph.Ignored, Origin: p.origin,
		Message: "the given pages are not all that PagerDuty has. " + fmt.Sprintf(advice, arguments...),
	}
}
