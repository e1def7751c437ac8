package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// Alert says that an entity is in trouble. All but the Scope is optional.
type Alert struct {
	Scope
	// Severity is as the alert gives it, such as "critical" or "P2". A word that is not known counts as none.
	Severity string
	// Size is how large the anomaly is, or zero. Sizes are compared only if their Measure is the same.
	Size    float64
	Measure string
	// Since is when the alert began.
	Since time.Time
}

// severitySizes puts severities on a scale that is compared as sizes are. A warning often
// causes a critical alert, so it is not far smaller.
var severitySizes = map[string]float64{
	"info": 1, "informational": 1, "notice": 1, "p5": 1, "sev5": 1,
	"low": 3, "minor": 3, "p4": 3, "sev4": 3,
	"warning": 5, "warn": 5, "medium": 5, "moderate": 5, "ticket": 5, "p3": 5, "sev3": 5,
	"error": 7, "high": 7, "major": 7, "p2": 7, "sev2": 7,
	"critical": 10, "crit": 10, "page": 10, "fatal": 10, "emergency": 10, "disaster": 10,
	"p1": 10, "p0": 10, "sev1": 10, "sev0": 10,
}

var withoutSeparators = strings.NewReplacer("-", "", " ", "")

func (a Alert) severitySize() float64 {
	return severitySizes[strings.ToLower(withoutSeparators.Replace(a.Severity))]
}

// timesAsLargeAs compares two alerts by size or else by severity. It returns 1 if they have neither in common.
func (a Alert) timesAsLargeAs(other Alert) float64 {
	if ratio := math.Abs(a.Size / other.Size); a.Measure == other.Measure && ratio > 0 && !math.IsInf(ratio, 0) {
		return ratio
	}
	if own, theirs := a.severitySize(), other.severitySize(); own > 0 && theirs > 0 {
		return own / theirs
	}
	return 1
}

// accountsFor says how far an alert can be the cause of another, from 0 to 1.
// A small anomaly rarely explains a far larger one.
func (a Alert) accountsFor(other Alert) float64 {
	switch ratio := other.timesAsLargeAs(a); {
	case ratio > 4:
		return 0
	case ratio > 2:
		return 0.5
	default:
		return 1
	}
}

// onePerEntity gives each entity its largest alert, with the earliest start, in the order of the references.
func onePerEntity(alerts []Alert) (merged []Alert) {
	for _, alert := range alerts {
		at := slices.IndexFunc(merged, func(known Alert) bool { return known.Ref == alert.Ref })
		if at < 0 {
			merged = append(merged, alert)
			continue
		}
		known := &merged[at]
		if alert.severitySize() > known.severitySize() {
			known.Severity = alert.Severity
		}
		if known.Size == 0 || alert.Measure == known.Measure && math.Abs(alert.Size) > math.Abs(known.Size) {
			known.Size, known.Measure = alert.Size, alert.Measure
		}
		known.Since = Earlier(known.Since, alert.Since)
	}
	slices.SortFunc(merged, func(a, b Alert) int { return cmp.Compare(a.Ref, b.Ref) })
	return merged
}

// CompareSeverities puts the more severe first, and takes an unknown one for a warning.
func CompareSeverities(a, b string) int {
	size := func(severity string) float64 {
		return cmp.Or(Alert{Severity: severity}.severitySize(), severitySizes["warning"])
	}
	return cmp.Compare(size(b), size(a))
}
