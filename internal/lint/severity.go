package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Severity says how much a finding matters.
type Severity int

// The severities, least first. Their names are SARIF's levels too.
const (
	Off Severity = iota
	Note
	Warning
	Error
)

var severityNames = []string{"off", "note", "warning", "error"}

func (s Severity) String() string {
	return severityNames[s]
}

// MarshalText writes the severity's name.
func (s Severity) MarshalText() ([]byte, error) {
	return []byte(s.String()), nil
}

// ParseSeverity returns the severity of a name.
func ParseSeverity(name string) (severity Severity, known bool) {
	at := slices.Index(severityNames, name)
	return Severity(max(at, 0)), at >= 0
}

// severityWhenIgnored holds the rules that weigh more where they cost a relation.
var severityWhenIgnored = map[string]Severity{
	"invalid-field": Error, "unresolved-placeholder": Error, "remote-placeholder": Warning,
}

// severityOf weighs a finding of reading. Its effect decides for a rule that is
// not listed, as one that a newer ccg stored.
func severityOf(finding graph.Finding) Severity {
	switch listed := rules[finding.Rule].severity; finding.Effect {
	case graph.Lost:
		return Error
	case graph.Ignored:
		return cmp.Or(severityWhenIgnored[finding.Rule], listed, Warning)
	default:
		return cmp.Or(listed, Note)
	}
}

// ParseSeverities reads settings of the form RULE=SEVERITY. The last for a rule counts.
func ParseSeverities(settings []string) (map[string]Severity, error) {
	severities := map[string]Severity{}
	for _, setting := range settings {
		name, level, _ := strings.Cut(setting, "=")
		if _, known := rules[name]; !known {
			return nil, fmt.Errorf("there is no rule %.60q; the nearest is %s", name, nearestRule(name))
		}
		severity, known := ParseSeverity(level)
		if !known {
			return nil, fmt.Errorf("%.80q gives no severity: write %s=error, =warning, =note or =off", setting, name)
		}
		severities[name] = severity
	}
	return severities, nil
}

func nearestRule(name string) string {
	name = strings.ToLower(fmt.Sprintf("%.60s", name))
	distance := func(rule string) int {
		if strings.Contains(rule, name) {
			return 0
		}
		return levenshtein.ComputeDistance(name, rule)
	}
	return slices.MinFunc(slices.Sorted(maps.Keys(rules)), func(a, b string) int { return distance(a) - distance(b) })
}

// severityCounts counts findings by severity.
type severityCounts [Error + 1]int

// inWords puts a separator before the last count.
func (c severityCounts) inWords(separator string) string {
	return words.Counted(c[Error], "error", "errors") + ", " + words.Counted(c[Warning], "warning", "warnings") +
		separator + words.Counted(c[Note], "note", "notes")
}
