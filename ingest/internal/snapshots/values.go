package snapshots

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// maxCount is the largest whole number that JavaScript counts to.
const maxCount = 1 << 53

func wholeNumber(value yamljson.Value) (number int64, ok bool) {
	parsed, err := strconv.ParseFloat(value.Text(), 64)
	if err != nil || parsed < 0 || parsed > maxCount || parsed != math.Trunc(parsed) {
		return 0, false
	}
	return int64(parsed), true
}

// count reads that of an event or of one of its sources.
func (r *reader) count(at yamljson.Value, source members) (count int64, known bool) {
	written := source["observedcount"]
	if !written.Present() {
		written = source["count"]
	}
	if count, known = wholeNumber(written); !known {
		r.note("invalid-count", at, "the count is left out: it must be a whole number, and not negative")
	}
	return count, known
}

// time returns the zero time for one that is absent, or with a finding.
func (r *reader) time(value yamljson.Value, name string) time.Time {
	if !value.Present() || string(value.Raw()) == `""` {
		return time.Time{}
	}
	parsed, err := time.Parse(time.RFC3339, value.Text())
	if parsed = parsed.UTC(); err != nil || parsed.Year() < 1 || parsed.Year() > 9999 {
		r.note("invalid-field", value, "%s is left out: write it as in 2026-01-31T09:30:00Z", name)
		return time.Time{}
	}
	return parsed
}

// terms returns a list of names, or a lone one, as a sorted set. The effect is that of leaving one out.
func (r *reader) terms(value yamljson.Value, name string, effect graph.Effect) (terms []string) {
	items := slices.Collect(value.Items())
	if value.Present() && !value.IsList() && string(value.Raw()) != `""` {
		items = append(items, value)
	}
	for _, item := range items {
		if term := redact.Name(item.Text()); term != "" && len(term) <= graph.MaxRefLength {
			terms = append(terms, term)
		} else {
			const leftOut = "a value of %s is left out: it must be a string of 1 to %d bytes"
			finding := files.Noted("invalid-field", item.Origin(), fmt.Sprintf(leftOut, name, graph.MaxRefLength))
			finding.Effect = effect
			r.findings = append(r.findings, finding)
		}
	}
	return sets.Sorted(terms)
}
