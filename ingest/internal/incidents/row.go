package incidents

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/dates"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// row is an incident as any format writes it. It has no place for responders,
// so their details get no further than the parser.
type row struct {
	origin graph.Origin
	report *files.Report
	// zone is that of the times that name none.
	zone *time.Location
	// order is that of the file's dates.
	order dates.Order

	id, title, status, link          string
	date, resolved, secondsToResolve string
	number, urgency, priority        string
	serviceID, serviceName           string
	affects                          []string
	fromPagerDuty, merged            bool
	updated, mergedInto              string
	// dateField names the date in messages. With no lacksTarget message, an
	// incident that affects nothing is not reported.
	dateField, lacksTarget string
}

// incident is a definition, with what decides among PagerDuty's copies of it.
type incident struct {
	definition            *graph.Definition
	fromPagerDuty, merged bool
	updated               time.Time
	mergedInto            graph.Ref
}

func (r row) incident() (*incident, error) {
	entity, err := r.entity()
	if err != nil {
		return nil, err
	}
	references := r.references()
	resolved, err := r.resolution(entity.Date())
	if err != nil {
		r.report.Notef("invalid-field", r.origin,
			"the end of incident %s is left out, as it %v", redact.Quote(r.id), err)
	}
	entity.Ended = graph.TimeOrNil(resolved)
	if entity.Lifecycle == "" && entity.Ended != nil {
		entity.Lifecycle = "resolved"
	}
	r.describe(&entity)

	found := &incident{
		definition:    &graph.Definition{Entity: entity, Evidence: graph.Reported, References: references},
		fromPagerDuty: r.fromPagerDuty, merged: r.merged,
	}
	id, name := redact.Name(r.serviceID), redact.Name(r.serviceName)
	if id != "" && name != "" && len(id+name) <= graph.MaxRefLength {
		found.definition.Amend().PagerNames = map[string]string{id: name}
	}
	if found.updated, err = r.order.Parse(r.updated, r.zone); err != nil {
		found.updated = cmp.Or(resolved, entity.Date())
	}
	if r.mergedInto != "" {
		found.mergedInto = graph.NewRef(graph.KindIncident, "", r.mergedInto)
	}
	return found, nil
}

func (r row) entity() (graph.Entity, error) {
	id := redact.Name(r.id)
	if id == "" {
		return graph.Entity{}, errors.New(`this incident has no "id"`)
	}
	ref, err := refs.New(graph.KindIncident, "", id)
	if err != nil {
		return graph.Entity{}, fmt.Errorf("id %s: %w", redact.Quote(id), err)
	}
	if r.date == "" {
		return graph.Entity{}, fmt.Errorf("incident %s has no %q", redact.Quote(id), r.dateField)
	}
	date, err := r.order.Parse(r.date, r.zone)
	if err != nil {
		return graph.Entity{}, fmt.Errorf("date %s of incident %s %w", redact.Quote(r.date), redact.Quote(id), err)
	}
	title, dated := graph.Text(redact.Text(r.title)), graph.TimeOrNil(date)
	return graph.Entity{Ref: ref, Name: id, Defined: true, Title: title, Dated: dated, Origin: r.origin}, nil
}

// resolution returns the zero time for an incident that is open.
func (r row) resolution(began time.Time) (time.Time, error) {
	switch {
	case !isBlank(r.resolved):
		return r.order.Parse(r.resolved, r.zone)
	case isBlank(r.secondsToResolve):
		return time.Time{}, nil
	}
	lasted, err := parseSeconds(r.secondsToResolve)
	if err != nil {
		return time.Time{}, err
	}
	return dates.InRange(began.Add(lasted))
}

// isBlank knows what people and their tools write for no value.
func isBlank(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "–", "—", "n/a", "#n/a", "null", "none":
		return true
	}
	return false
}

// describe adds the status, the labels and the link.
func (r row) describe(entity *graph.Entity) {
	short := func(field, value string) string {
		if value = redact.Text(value); len(value) > graph.MaxRefLength {
			r.report.Notef("invalid-field", r.origin, "the %s is left out: %v", field, refs.ErrTooLong)
			return ""
		}
		return value
	}
	entity.Lifecycle = cmp.Or(short("status", strings.ToLower(r.status)), entity.Lifecycle)
	for _, label := range [][2]string{
		{"number", r.number}, {"urgency", r.urgency}, {"priority", r.priority}, {"service", r.serviceName},
	} {
		if value := short(label[0], label[1]); !isBlank(value) {
			if entity.Labels == nil {
				entity.Labels = map[string]string{}
			}
			entity.Labels[label[0]] = value
		}
	}
	if link, err := url.Parse(r.link); err == nil && (link.Scheme == "https" || link.Scheme == "http") {
		entity.Links = []graph.Link{{URL: redact.Text(r.link)}}
	} else if !isBlank(r.link) {
		r.report.Notef("invalid-field", r.origin, "the link is left out, as it is not an http or https URL")
	}
}

func (r row) references() (references []graph.Reference) {
	add := func(written string, reference graph.Reference, err error) {
		if err != nil {
			r.report.Ignoref("invalid-reference", r.origin, "affects %s: %v", redact.Quote(written), err)
			return
		}
		reference.Relation, reference.Line = graph.Affects, int32(r.origin.Line)
		references = append(references, reference)
	}
	// A display name may hold anything, so it is never taken for a reference.
	name := redact.Name(cmp.Or(r.serviceID, r.serviceName))
	if name != "" {
		reference := graph.Reference{Name: name}
		if r.serviceID != "" {
			reference.Match = graph.MatchPagerDuty
		}
		_, err := refs.New(graph.KindComponent, "", name)
		add(name, reference, err)
	}
	for _, target := range r.affects {
		reference, err := parseTarget(redact.Name(target))
		add(target, reference, err)
	}
	if name == "" && len(r.affects) == 0 && r.lacksTarget != "" {
		r.report.Notef("missing-field", r.origin, "%s, so it is tied to no entity", r.lacksTarget)
	}
	return refs.Unique(references)
}

// parseTarget reads a reference as ccg prints it, else as a catalog has it.
func parseTarget(text string) (graph.Reference, error) {
	if text == "" {
		return graph.Reference{}, errors.New(`each entry must be a reference in quotes, such as "component:checkout"`)
	}
	kind, namespace, name, err := graph.SplitRef(text)
	if err != nil || !utf8.ValidString(kind) || !utf8.ValidString(namespace) || !utf8.ValidString(name) {
		if kind, namespace, name, err = refs.Split(text); err != nil {
			return graph.Reference{}, err
		}
		kind, namespace, name = strings.TrimSpace(kind), strings.TrimSpace(namespace), strings.TrimSpace(name)
	}
	reference, err := refs.To(cmp.Or(kind, graph.KindComponent), namespace, name)
	if kind == "" && namespace == "" {
		return graph.Reference{Name: name}, err
	}
	return reference, err
}
