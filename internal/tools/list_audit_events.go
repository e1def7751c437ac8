package tools

import (
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var listAuditEvents = Tool{
	Name:        "list_audit_events",
	Description: "This replica's latest tool calls and refusals, newest first: who, which client, arguments, outcome.",
	Toolset:     accountToolset,
	Role:        access.AdminRole,
	Params: []Param{
		{Name: "since", Type: String, Help: sinceHelp, check: checkSince},
		{Name: "caller", Type: String, Help: "Only this caller, as whoami prints it"},
		{Name: "tool", Type: String, Help: "Only calls of this tool"},
		{Name: "outcome", Type: String, Help: "Only this outcome", Enum: []string{
			access.Answered, access.Failed, access.Refused,
		}},
		limitParam, offsetParam,
	},
	offered:      isAudited,
	besidesGraph: true,
	run:          runListAuditEvents,
}

func runListAuditEvents(c *call) error {
	var since time.Time
	if c.text("since") != "" {
		since, _ = parseSince(c.text("since"), c.Now) // checkSince has passed it.
	}
	differs := func(argument, value string) bool {
		return c.text(argument) != "" && !strings.EqualFold(c.text(argument), value)
	}
	events, dropped := c.service.Audit.Events()
	events = slices.DeleteFunc(events, func(event access.Event) bool {
		return event.Time.Before(since) || differs("caller", event.Caller) || differs("tool", event.Tool) ||
			differs("outcome", event.Outcome)
	})
	c.Set("total", len(events))
	answer.AddList(c.Answer, "events", events)
	c.Gapf("These are one replica's events since it started; the server's log has those of all replicas and times.")
	if dropped {
		c.Incompletef("This replica holds only its latest %d events of known callers, and as many of unknown ones.",
			access.KeptEvents)
	}
	return nil
}
