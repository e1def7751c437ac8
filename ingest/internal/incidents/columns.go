package incidents

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
)

// headings lists what each field's column may be called, best first, as
// headingKey spells it.
var headings = map[string][]string{
	"id":     strings.Fields("id incidentid key issuekey reference ticket ticketid"),
	"number": strings.Fields("incidentnumber incident# incidentno number #"),
	"title":  strings.Fields("title incidenttitle summary incidentname name subject shortdescription description"),
	"date": strings.Fields(`date incidentdate startedat started startdate starttime start
		createdat createdon created createddate openedon openedat opened datetime timestamp`),
	"resolved": strings.Fields(`resolvedat resolvedon resolved resolveddate endedat ended enddate endtime end
		closedat closed`),
	"secondsToResolve": {"secondstoresolve"},
	"updated":          {"updatedat"},
	"status":           {"status", "state"},
	"urgency":          {"urgency"},
	"priority":         {"priority", "priorityname", "severity"},
	"link":             {"link", "url", "htmlurl"},
	"serviceID":        {"serviceid", "pagerdutyserviceid"},
	"serviceName":      {"servicename"},
	// Some call the ID "Incident" and some the title, so it comes last for both.
	"incident": {"incident"},
}

// affectsHeadings all count, where a sheet has several.
var affectsHeadings = []string{
	"affects", "affected", "affectedservice", "affectedservices", "affectedentities", "affectedcomponents",
	"impactedservice", "impactedservices", "service", "services", "component", "components", "entity", "entities",
}

// headingKey drops case, spacing, punctuation and a closing "UTC".
func headingKey(heading string) string {
	return strings.TrimSuffix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, heading), "utc")
}

// header says which columns hold what.
type header struct {
	keys          []string
	columns       map[string]int
	affects       []int
	fromPagerDuty bool
}

func parseHeader(cells []string) header {
	h := header{columns: map[string]int{}}
	for _, cell := range cells {
		h.keys = append(h.keys, headingKey(cell))
	}
	for field, names := range headings {
		for _, name := range slices.Backward(names) {
			if column := slices.Index(h.keys, name); column >= 0 {
				h.columns[field] = column
			}
		}
	}
	// PagerDuty's basic export has no service ID, and "Service" is a display name.
	h.fromPagerDuty = h.has("serviceID") || slices.Contains(h.keys, "#") && slices.Contains(h.keys, "openedon")
	for column, key := range h.keys {
		if key == "service" && h.fromPagerDuty && !h.has("serviceName") {
			h.columns["serviceName"] = column
		} else if slices.Contains(affectsHeadings, key) {
			h.affects = append(h.affects, column)
		}
	}
	h.fallBack("id", "number")
	h.fallBack("id", "incident")
	if h.columns["id"] != h.columns["incident"] {
		h.fallBack("title", "incident")
	}
	return h
}

func (h header) fallBack(field, other string) {
	if !h.has(field) && h.has(other) {
		h.columns[field] = h.columns[other]
	}
}

func (h header) has(field string) bool {
	_, found := h.columns[field]
	return found
}

func (h header) usable() bool {
	return h.has("id") && h.has("date")
}

func (h header) namesTargets() bool {
	return len(h.affects) > 0 || h.has("serviceID") || h.has("serviceName")
}

// named returns the number of columns up to the last that has a heading.
func (h header) named() int {
	count := len(h.keys)
	for count > 0 && h.keys[count-1] == "" {
		count--
	}
	return count
}

func (h header) row(cells []string, origin graph.Origin) row {
	cell := func(field string) string {
		if column, found := h.columns[field]; found && column < len(cells) && !isBlank(cells[column]) {
			return cells[column]
		}
		return ""
	}
	row := row{
		origin: origin, zone: time.UTC, fromPagerDuty: h.fromPagerDuty, dateField: "date",

		id: cell("id"), number: cell("number"), title: cell("title"),
		status: cell("status"), urgency: cell("urgency"), priority: cell("priority"), link: cell("link"),

		date: cell("date"), resolved: cell("resolved"), secondsToResolve: cell("secondsToResolve"),
		updated: cell("updated"),

		serviceID: cell("serviceID"), serviceName: cell("serviceName"),
	}
	for _, column := range h.affects {
		if column < len(cells) {
			row.affects = append(row.affects, splitCell(cells[column])...)
		}
	}
	if h.namesTargets() {
		row.lacksTarget = "this incident names nothing that it affected"
	}
	return row
}

// splitCell reads a list as people type it, or as a script prints one.
func splitCell(cell string) (targets []string) {
	if strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]") {
		cell = cell[1 : len(cell)-1]
	}
	for target := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\n，、", r) }) {
		if target = strings.Trim(strings.TrimSpace(target), `"'`); !isBlank(target) {
			targets = append(targets, target)
		}
	}
	return targets
}
