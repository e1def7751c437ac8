package lint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const (
	baselineFormat  = "ccg-lint-baseline/v1"
	maxBaselineSize = 256 << 20
)

// fault is a baseline's entry: the part of a finding that stays the same until it is fixed. It has no line, and no
// file where it has an entity.
type fault struct {
	Rule   string    `json:"rule"`
	Entity graph.Ref `json:"entity,omitempty"`
	File   string    `json:"file,omitempty"`
	// Detail is a relation, a name, or else the finding's message.
	Detail string `json:"detail,omitempty"`
	// Subject identifies the fault when its message has been reworded.
	Subject string `json:"subject,omitempty"`
}

// hasSubjectOf compares a fault with an entry of the same rule and place. An entry without a subject has
// it somewhere in its detail.
func (f fault) hasSubjectOf(entry fault) bool {
	if entry.Subject != "" {
		return entry.Subject == f.Subject
	}
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,:;()", r) })
	}
	return f.Subject == f.File || len(sets.Without(split(f.Subject), split(entry.Detail))) == 0
}

func relationFault(rule string, entity graph.Ref, verb string, target graph.Ref) fault {
	return fault{Rule: rule, Entity: entity, Detail: strings.TrimSpace(verb + " " + string(target))}
}

func compareFaults(a, b fault) int {
	return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.File, b.File),
		cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Subject, b.Subject))
}

// Baseline holds the faults that are accepted, each as often as it is.
type Baseline []fault

type baselineCounts struct {
	// Baselined counts the accepted findings, and Fixed the entries that match none.
	Baselined int `json:"baselined"`
	Fixed     int `json:"fixed"`
}

// Baseline returns the one that accepts the report's findings.
func (r *Report) Baseline() Baseline {
	var faults []fault
	for _, finding := range r.findings {
		faults = append(faults, finding.faults...)
	}
	slices.SortFunc(faults, compareFaults)
	return faults
}

// Accept sets aside the findings that a baseline holds. Of more equal ones than
// it holds, the last are new.
func (r *Report) Accept(baseline Baseline) {
	unused := map[fault][]fault{}
	for _, entry := range baseline {
		unused[entry.withoutSubject()] = append(unused[entry.withoutSubject()], entry)
	}
	// Equal details are matched first, so that a new fault cannot take the entry of an unchanged one.
	unmatched := make([][]fault, len(r.findings))
	for i, finding := range r.findings {
		for _, found := range finding.faults {
			if key := found.withoutSubject(); len(unused[key]) > 0 {
				unused[key] = unused[key][1:]
			} else {
				unmatched[i] = append(unmatched[i], found)
			}
		}
	}
	byPlace := map[fault][]fault{}
	left := slices.Concat(slices.Collect(maps.Values(unused))...)
	slices.SortFunc(left, compareFaults)
	for _, entry := range left {
		byPlace[entry.place()] = append(byPlace[entry.place()], entry)
	}
	isReworded := func(found fault) bool {
		entries := byPlace[found.place()]
		at := -1
		if found.Subject != "" {
			at = slices.IndexFunc(entries, found.hasSubjectOf)
		}
		if at >= 0 {
			byPlace[found.place()] = slices.Delete(entries, at, at+1)
		}
		return at >= 0
	}
	r.baseline = &baselineCounts{}
	for i := range r.findings {
		finding := &r.findings[i]
		finding.baselined = len(finding.faults) > 0 && len(slices.DeleteFunc(unmatched[i], isReworded)) == 0
		if finding.baselined {
			r.baseline.Baselined++
		}
	}
	for place, entries := range byPlace {
		if !r.options.isOff(place.Rule) {
			r.baseline.Fixed += len(entries)
		}
	}
}

func (f fault) withoutSubject() fault {
	f.Subject = ""
	return f
}

func (f fault) place() fault {
	return fault{Rule: f.Rule, Entity: f.Entity, File: f.File}
}

// Encode returns the baseline's file. It has an entry a line, for diffs.
func (b Baseline) Encode() []byte {
	file := fmt.Appendf(nil, `{"format":%q,"entries":[`, baselineFormat)
	separator := "\n"
	for _, accepted := range b {
		if accepted.Subject == quotations(accepted.Detail) {
			accepted.Subject = ""
		}
		file = append(append(file, separator...), bytes.TrimSpace(encodeJSON(accepted))...)
		separator = ",\n"
	}
	return append(file, "\n]}\n"...)
}

// baselineOpening recognises a baseline that is cut short or holds a merge conflict.
var baselineOpening = lazy.Regexp(`^(<{7} .*\n)?\s*\{\s*"format"\s*:\s*"` + baselineFormat + `"`)

// CheckBaselinePath returns an error if a baseline written to path would replace anything
// but a baseline or an empty file.
func CheckBaselinePath(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("it is a link to a missing file")
	case err != nil:
		return textfile.WithoutPath(err)
	case info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return textfile.WithoutPath(err)
	}
	defer file.Close()
	text, err := baselineText(file)
	if err != nil || len(text) == 0 || baselineOpening().Match(text) {
		return textfile.WithoutPath(err)
	}
	if _, err := readBaseline(bytes.NewReader(text)); err != nil {
		return errors.New("it is not a baseline")
	}
	return nil
}

func baselineText(from io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(textfile.NewReader(from), maxBaselineSize+1))
}

// readBaseline reads what Encode wrote.
func readBaseline(from io.Reader) (Baseline, error) {
	text, err := baselineText(from)
	if err != nil {
		return nil, err
	}
	if len(text) > maxBaselineSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxBaselineSize>>20)
	}
	var file struct {
		Format  string  `json:"format"`
		Entries []fault `json:"entries"`
	}
	err = json.Unmarshal(text, &file)
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("it is not JSON at line %d, as when it is cut short or holds a merge conflict", line)
	}
	lacksRule := func(entry fault) bool { return entry.Rule == "" }
	switch {
	case file.Format == "":
		return nil, fmt.Errorf(`it lacks "format": %q`, baselineFormat)
	case file.Format != baselineFormat:
		return nil, fmt.Errorf("its format is %.60q, and this ccg reads %s", file.Format, baselineFormat)
	case err != nil || file.Entries == nil || slices.ContainsFunc(file.Entries, lacksRule):
		return nil, errors.New(`its "entries" must be a list of objects that each have a "rule", ` +
			`and only text as values`)
	}
	return file.Entries, nil
}
