package incidents

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

var (
	errIncidentIO = errors.New(
		"this is an export of incident.io, whose incidents have no standard field for the service: " + giveCSV)
	errOpsgenie = errors.New(
		"this is an export of Opsgenie, whose service IDs no catalog annotation holds: " + giveCSV)
	errAPIError  = errors.New("this is an error that the API returned in place of incidents: fetch the page again")
	errOtherJSON = errors.New(`the file is not a list of incidents, and has none under "incidents" or "data"`)
)

// object has the fields of a row of any JSON format. They are of type any so
// that one of another type costs only itself.
type object struct {
	ID, Title, Date, Affects any

	// PagerDuty's REST API, and its Analytics API, whose fields are flat.
	Description, Status, Urgency, Service, Priority any

	Number        any `json:"incident_number"`
	Created       any `json:"created_at"`
	Updated       any `json:"updated_at"`
	Resolved      any `json:"resolved_at"`
	StatusChanged any `json:"last_status_change_at"`
	ResolveReason any `json:"resolve_reason"`
	Link          any `json:"html_url"`
	ServiceID     any `json:"service_id"`
	ServiceName   any `json:"service_name"`
	PriorityName  any `json:"priority_name"`

	// The marks of incident.io and of Opsgenie.
	IncidentStatus any `json:"incident_status"`
	TinyID         any
}

func (c *contents) readJSON(values []yamljson.Value, named bool) {
	for _, value := range values {
		err := c.readValue(value, len(values) > 1)
		switch {
		case err == nil:
			continue
		case errors.Is(err, errOtherJSON) && !named && len(c.incidents) == 0:
			c.Notef("not-incidents", value.Origin(), "passed over: %v", err)
			return
		}
		c.Lose("invalid-document", value.Origin(), err)
		if len(c.incidents) == 0 && !errors.Is(err, errAPIError) {
			return
		}
	}
}

// readValue reads a list, a page, or one incident.
func (c *contents) readValue(value yamljson.Value, oneOfSeveral bool) error {
	if value.IsList() {
		_, err := c.readList(value, time.UTC)
		return err
	}
	members := map[string]yamljson.Value{}
	for name, member := range value.Members() {
		members[strings.ToLower(name)] = member
	}
	switch incidents, data := members["incidents"], members["data"]; {
	case members["pagination_meta"].Present():
		return errIncidentIO
	case incidents.IsList():
		return c.readPage(value, incidents)
	case data.IsList() && (members["more"].Present() || startsWithIncident(data)):
		return c.readPage(value, data)
	case members["id"].Present() || oneOfSeveral && members["date"].Present():
		_, err := c.readObject(value, time.UTC)
		return err
	case members["incident"].IsMapping():
		_, err := c.readObject(members["incident"], time.UTC)
		return err
	case members["error"].Present():
		return errAPIError
	}
	return errOtherJSON
}

// startsWithIncident tells incidents from the much else that APIs call "data".
func startsWithIncident(list yamljson.Value) bool {
	for first := range list.Items() {
		return first.Member("id").Present()
	}
	return false
}

func (c *contents) readPage(value, list yamljson.Value) error {
	page := page{origin: value.Origin()}
	if value.Decode(&page) != nil {
		c.Notef("invalid-field", value.Origin(), `"more", "offset" or another field of this page is not as `+
			`PagerDuty writes it, so a missing page may go unnoticed`)
	}
	zone, err := time.LoadLocation(page.TimeZone)
	if err != nil || zone == time.Local {
		zone = time.UTC
		c.Notef("invalid-field", value.Origin(),
			"time zone %s is not known here, so times are read as UTC", redact.Quote(page.TimeZone))
	}
	if page.ids, err = c.readList(list, zone); err == nil {
		c.pages = append(c.pages, page)
	}
	return err
}

// readList returns the ID of each row, read or lost.
func (c *contents) readList(list yamljson.Value, zone *time.Location) (ids []string, err error) {
	for item := range list.Items() {
		id, err := c.readObject(item, zone)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	c.hasList = true
	return ids, nil
}

// readObject fails only for a row of another product, as the rest will be too.
func (c *contents) readObject(value yamljson.Value, zone *time.Location) (id string, err error) {
	if !value.IsMapping() {
		c.Lose("invalid-incident", value.Origin(), errors.New("this row is not an object"))
		return "", nil
	}
	var fields object
	_ = value.Decode(&fields) // Any object fits.
	rowOf := fields.ownRow
	namesService := fields.Service != nil || fields.ServiceID != nil || fields.ServiceName != nil
	switch {
	case fields.Date != nil:
	case fields.IncidentStatus != nil:
		return "", errIncidentIO
	case fields.TinyID != nil:
		return "", errOpsgenie
	case fields.Number != nil || fields.Created != nil && namesService:
		rowOf = fields.pagerDutyRow
	}
	row := rowOf()
	row.origin, row.zone = value.Origin(), zone
	c.add(row)
	return row.id, nil
}

func (o object) ownRow() row {
	row := row{id: text(o.ID), title: text(o.Title), date: text(o.Date), dateField: "date"}
	switch affects := o.Affects.(type) {
	case nil:
		row.lacksTarget = `this incident has no "affects"`
	case []any:
		for _, target := range affects {
			row.affects = append(row.affects, text(target))
		}
	case string:
		for target := range strings.FieldsFuncSeq(affects, func(r rune) bool { return r == ',' }) {
			row.affects = append(row.affects, text(target))
		}
	default:
		row.affects = []string{text(affects)}
	}
	return row
}

func (o object) pagerDutyRow() row {
	row := row{
		fromPagerDuty: true, dateField: "created_at", lacksTarget: "this incident names no service",

		id: text(o.ID), number: text(o.Number), title: cmp.Or(text(o.Title), text(o.Description)),
		status: text(o.Status), urgency: text(o.Urgency), link: text(o.Link),
		priority: cmp.Or(text(o.Priority, "summary"), text(o.Priority, "name"), text(o.PriorityName)),

		date: text(o.Created), resolved: text(o.Resolved), updated: cmp.Or(text(o.Updated), text(o.StatusChanged)),

		serviceID:   cmp.Or(text(o.Service, "id"), text(o.ServiceID)),
		serviceName: cmp.Or(text(o.Service, "summary"), text(o.Service, "name"), text(o.ServiceName), text(o.Service)),

		merged:     text(o.ResolveReason, "type") == "merge_resolve_reason",
		mergedInto: text(o.ResolveReason, "incident", "id"),
	}
	if row.status == "resolved" {
		// Older answers of the API have no resolved_at.
		row.resolved = cmp.Or(row.resolved, text(o.StatusChanged))
	}
	return row
}

// text follows a path through objects to a string or a number.
func text(value any, path ...string) string {
	for _, name := range path {
		members, _ := value.(map[string]any)
		value = members[name]
	}
	return yamljson.DecodedText(value)
}
