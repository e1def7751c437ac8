package calls

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// maxCount keeps every sum finite.
const maxCount = 1e18

// Count returns the count that text holds, or nil.
func Count(text string) *float64 {
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || !(count >= 0 && count <= maxCount) {
		return nil
	}
	return &count
}

// NoteBadCount reports a value that Count refused.
func NoteBadCount(report *files.Report, field, value string, origin graph.Origin) {
	report.Notef("invalid-count", origin,
		"%s %s is not a count, so the call is kept without it: write a plain number, such as 1200",
		field, redact.Quote(value))
}

// Tally counts one kind of fault for each service, to make a single finding of them all.
type Tally struct {
	counts map[string]int
	first  graph.Origin
}

// Add counts one occurrence.
func (t *Tally) Add(service string, origin graph.Origin) {
	if t.counts == nil {
		t.counts, t.first = map[string]int{}, origin
	}
	t.counts[service]++
}

// Names lists the services, the most frequent first.
func (t *Tally) Names() string {
	return t.list(redact.Quote)
}

// Counts is Names with the count of each.
func (t *Tally) Counts() string {
	return t.list(func(name string) string { return fmt.Sprintf("%s (%d)", redact.Quote(name), t.counts[name]) })
}

func (t *Tally) list(show func(name string) string) string {
	const most = 10
	names := slices.SortedFunc(maps.Keys(t.counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.counts[b], t.counts[a]), cmp.Compare(a, b))
	})
	return words.ListedAs(names, most, len(names), show)
}

// Notef reports a finding at the first occurrence, if there was one.
func (t *Tally) Notef(report *files.Report, rule, format string, arguments ...any) {
	if t.counts != nil {
		report.Notef(rule, t.first, format, arguments...)
	}
}
