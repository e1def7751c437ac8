package alerts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var errUnknownFormat = errors.New("it is no alert: give an Alertmanager or Grafana webhook, " +
	"the list of Alertmanager's or Prometheus's API, or a PagerDuty incident; names go in refs")

// Parse tells the format from the content. Lists may mix formats.
func Parse(text []byte) (Batch, error) {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return Batch{}, fmt.Errorf("it is not JSON: %w", err)
	}
	var batch Batch
	err := batch.read(value)
	return batch, err
}

// object is a JSON object. A member that is absent, or of another type, reads as zero.
type object map[string]any

func (o object) text(name string) string {
	text, _ := o[name].(string)
	return strings.TrimSpace(text)
}

func (o object) object(name string) object {
	inner, _ := o[name].(map[string]any)
	return inner
}

func (o object) list(name string) []any {
	items, _ := o[name].([]any)
	return items
}

func (o object) has(name string) bool {
	_, has := o[name]
	return has
}

// scalars returns the members that are texts or numbers.
func (o object) scalars() map[string]string {
	texts := map[string]string{}
	for name, value := range o {
		switch value.(type) {
		case string, float64:
			texts[name] = strings.TrimSpace(fmt.Sprint(value))
		}
	}
	return texts
}

// envelopes are the members under which the formats keep their alerts.
var envelopes = []string{"alerts", "incidents", "incident", "messages", "event", "data", "groups", "rules"}

func (b *Batch) read(value any) error {
	if items, isList := value.([]any); isList {
		for i, item := range items {
			if err := b.read(item); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return nil
	}
	var o object
	o, _ = value.(map[string]any)
	switch {
	case o.object("service") != nil && o.has("status"):
		return b.readIncident(o)
	case o.has("evalMatches"):
		b.readLegacyGrafana(o)
		return nil
	// A group and a rule have labels too.
	case o.object("labels") != nil && !o.has("alerts"):
		return b.readAlert(o)
	case o.text("status") == "error":
		return errors.New("it is an error of Prometheus's API, and no list of alerts")
	case o.text("resource_type") != "" && o.object("data").object("service") == nil:
		return errors.New("this PagerDuty event does not hold the incident: give one such as incident.triggered")
	}
	at := slices.IndexFunc(envelopes, func(name string) bool { return o.object(name) != nil || o.list(name) != nil })
	if at < 0 {
		return errUnknownFormat
	}
	truncated, _ := o["truncatedAlerts"].(float64)
	b.Truncated += int(min(max(truncated, 0), 1e9))
	b.HasMore = b.HasMore || o["more"] == true
	if err := b.read(o[envelopes[at]]); err != nil {
		return fmt.Errorf("%s: %w", envelopes[at], err)
	}
	return nil
}

func (b *Batch) readAlert(o object) error {
	start, err := timeOf(o, "startsAt", "activeAt")
	labels, notes := o.object("labels").scalars(), o.object("annotations")
	idle := idleIn(cmp.Or(o.text("status"), o.text("state")))
	// An inhibited alert is a symptom, and stays.
	if len(o.object("status").list("silencedBy")) > 0 {
		idle = Silenced
	}
	b.add(Alert{
		Name: labels["alertname"], Labels: labels, Severity: cmp.Or(labels["severity"], labels["priority"]),
		Start: start, Size: sizeOf(o, labels["alertname"]),
		Runbook: cmp.Or(notes.text("runbook_url"), notes.text("runbook")),
	}, idle)
	return err
}

// Only a rule's name says which way its value goes.
var (
	moreIsWorse = lazy.Regexp(`(?i)high|error|fail|5xx|latency|slow|lag|burn|backlog|anomal`)
	lessIsWorse = lazy.Regexp(`Low|LOW|(\b|_)low|(?i:below|success|availab|remaining|free|apdex)`)
)

// sizeOf reads Prometheus's value, an annotation of that name, or Grafana's values if they hold one measurement.
func sizeOf(alert object, rule string) float64 {
	if !moreIsWorse().MatchString(rule) || lessIsWorse().MatchString(rule) {
		return 0
	}
	// Grafana gives the outcome of a condition as 0 or 1.
	measured := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(alert.object("values").scalars()))),
		func(value string) bool { return value == "0" || value == "1" })
	text := cmp.Or(alert.scalars()["value"], alert.object("annotations").scalars()["value"])
	if text == "" && len(measured) == 1 {
		text = measured[0]
	}
	if size, err := strconv.ParseFloat(text, 64); err == nil && size > 0 && !math.IsInf(size, 0) {
		return size
	}
	return 0
}

// idleIn takes an unknown state as firing. Grafana may add a reason, as in "Normal (NoData)".
func idleIn(state string) string {
	switch word, _, _ := strings.Cut(strings.ToLower(state), " "); word {
	case "resolved", "inactive", "normal", "ok", "paused":
		return Resolved
	case "pending":
		return Pending
	default:
		return ""
	}
}

// readLegacyGrafana reads the webhook of Grafana's alerts on dashboards, which has a match for each series.
func (b *Batch) readLegacyGrafana(o object) {
	matches := o.list("evalMatches")
	if len(matches) == 0 {
		matches = []any{nil}
	}
	for _, match := range matches {
		series, _ := match.(map[string]any)
		labels := o.object("tags").scalars()
		maps.Copy(labels, object(series).object("tags").scalars())
		b.add(Alert{Name: o.text("ruleName"), Labels: labels, Severity: labels["severity"]}, idleIn(o.text("state")))
	}
}

func (b *Batch) readIncident(o object) error {
	start, err := timeOf(o, "reopened_at", "created_at", "created_on")
	service := o.object("service")
	incident := Alert{
		Name: o.text("id"), Start: start, Title: cmp.Or(o.text("title"), o.text("summary")),
		Severity:  cmp.Or(o.text("severity"), o.text("urgency"), o.object("priority").text("summary")),
		ServiceID: service.text("id"), ServiceName: cmp.Or(service.text("name"), service.text("summary")),
	}
	for _, labels := range labelsBehind(o) {
		incident.Labels = labels
		b.add(incident, idleIn(o.text("status")))
	}
	return err
}

// listedLabel matches a line of the details that Alertmanager sends to PagerDuty.
var listedLabel = lazy.Regexp(`(?m)^ - (\w+) = (.*)$`)

// labelsBehind returns the labels of each alert in an incident's details, and at least one set.
func labelsBehind(incident object) (sets []map[string]string) {
	details := incident.object("body").object("details")
	if details == nil {
		details = incident.object("first_trigger_log_entry").object("channel").object("details")
	}
	for _, alert := range strings.Split(details.text("firing"), "Labels:\n")[1:] {
		lines, _, _ := strings.Cut(alert, "Annotations:")
		labels := map[string]string{}
		for _, pair := range listedLabel().FindAllStringSubmatch(lines, -1) {
			labels[pair[1]] = strings.TrimSpace(pair[2])
		}
		sets = append(sets, labels)
	}
	if len(sets) == 0 {
		return []map[string]string{details.scalars()}
	}
	return sets
}

// timeOf reads the first of the members that is set.
func timeOf(o object, names ...string) (time.Time, error) {
	for _, name := range names {
		if text := o.text(name); text != "" {
			at, err := time.Parse(time.RFC3339, text)
			if err != nil {
				return at, fmt.Errorf("%s: %.40q is not a time such as 2026-12-14T02:30:00Z", name, text)
			}
			return at.UTC(), nil
		}
	}
	return time.Time{}, nil
}
