package incidents

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// ReadText reads an incident in ccg's own JSON, or a list of them. It is written
// for ccg and is no other tool's export, so an unknown field is a mistake.
func ReadText(text files.Whole) graph.Claims {
	var found contents
	values, faults := yamljson.ReadJSON(text.Name, text.Text)
	for _, value := range values {
		if !value.IsList() {
			found.readOwn(value)
		}
		for item := range value.Items() {
			found.readOwn(item)
		}
	}
	return claimsOf(found.incidents, append(found.Findings, faults...))
}

func (c *contents) readOwn(value yamljson.Value) {
	const fields = `"id", "title", "date" and "affects"`
	if !value.IsMapping() {
		c.Lose("invalid-incident", value.Origin(), errors.New("an incident is a JSON object with "+fields))
		return
	}
	for name, member := range value.Members() {
		if !slices.Contains([]string{"id", "title", "date", "affects"}, name) {
			c.Lose("invalid-incident", member.Origin(),
				fmt.Errorf("an incident has no field %s, only %s", redact.Quote(name), fields))
		} else if name != "affects" && (member.IsMapping() || member.IsList()) {
			c.Lose("invalid-incident", member.Origin(), fmt.Errorf("%q must be a single value", name))
		}
	}
	var written object
	_ = value.Decode(&written) // Any object fits.
	row := written.ownRow()
	row.origin, row.zone = value.Origin(), time.UTC
	c.add(row)
}
