package company

import (
	"bytes"
	"strconv"
	"strings"
)

// kinds gives each kind's spelling and the field that names Entity.Parent.
var kinds = map[string]struct{ spelling, parentField string }{
	"api":       {"API", "system"},
	"component": {"Component", "system"},
	"domain":    {"Domain", "subdomainOf"},
	"group":     {"Group", "parent"},
	"resource":  {"Resource", "system"},
	"system":    {"System", "domain"},
	"user":      {"User", "memberOf"},
}

// documents builds a Backstage file. No generated value needs escaping, and a
// YAML encoder would take minutes over a million entities.
type documents struct {
	bytes.Buffer
}

func (d *documents) add(e *Entity) {
	if d.Len() > 0 {
		d.WriteString("---\n")
	}
	d.WriteString("apiVersion: backstage.io/v1alpha1\n")
	d.field("kind", kinds[e.Kind()].spelling)
	d.metadata(e)
	d.spec(e)
}

func (d *documents) metadata(e *Entity) {
	d.WriteString("metadata:\n")
	d.field("  name", e.Name())
	d.field("  description", e.Description)
	if len(e.Tags) > 0 {
		d.field("  tags", "["+strings.Join(e.Tags, ", ")+"]")
	}
	if e.Tier == 0 && e.Runbook == "" && e.PagerDuty == "" && e.Alias == "" {
		return
	}
	d.WriteString("  annotations:\n")
	if e.Tier != 0 {
		d.field("    cloudandsre.com/tier", strconv.Quote(strconv.Itoa(e.Tier)))
	}
	d.field("    cloudandsre.com/runbook", e.Runbook)
	d.field("    pagerduty.com/service-id", e.PagerDuty)
	d.field("    opentelemetry.io/service-name", e.Alias)
}

func (d *documents) spec(e *Entity) {
	d.WriteString("spec:\n")
	d.field("  type", e.Type)
	d.field("  lifecycle", e.Lifecycle)
	d.field("  owner", nameOf(e.Owner))
	parent := nameOf(e.Parent)
	switch e.Kind() {
	case "user":
		parent = "[" + parent + "]"
	case "group":
		d.field("  children", "[]")
	case "api":
		d.field("  definition", "See the provider's repository.")
	}
	d.field("  "+kinds[e.Kind()].parentField, parent)
	d.references("  providesApis", e.ProvidesAPIs)
	d.references("  consumesApis", e.ConsumesAPIs)
	d.references("  dependsOn", e.DependsOn)
}

func (d *documents) field(key, value string) {
	if value != "" {
		d.WriteString(key + ": " + value + "\n")
	}
}

func (d *documents) references(key string, refs []string) {
	if len(refs) > 0 {
		d.WriteString(key + ":\n")
	}
	for _, ref := range refs {
		d.WriteString("    - " + strings.TrimPrefix(ref, "api:") + "\n")
	}
}
