package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Writer changes a caller's own sources, and nothing else.
type Writer interface {
	// Write makes a change, unless it removes something and is not confirmed.
	Write(context.Context, Write) (Written, error)
}

// Write is a change to one source.
type Write struct {
	// Caller is a Caller's ID, and Source a name among that caller's sources.
	Caller, Source    string
	Catalog, Incident string
	// Replace drops all else that the source holds. Delete drops the source.
	Replace, Delete bool
	Confirmation    string
	// Patience is the longest wait for pushes.
	Patience time.Duration
}

// Written is what a Write did or, if it has a Confirmation, would do.
type Written struct {
	// Source is the full name.
	Source, Revision    string
	Confirmation        string
	Expires             time.Time
	Entities, Relations Tally
	Removals            []string
	// Shadowed lists the definitions that lose to a pipeline's.
	Shadowed []graph.Ref
	// Unread lists the APIs whose definition would give messages in a push.
	Unread   []graph.Ref
	Findings graph.Rows[graph.Finding]
}

// TextError refuses the text of a Write. Its Cause may quote that text, and so stays out of the audit log.
type TextError struct {
	Faults int
	Cause  error
}

func (e TextError) Error() string {
	return e.Cause.Error()
}

// Tally counts differences in the graph.
type Tally struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// ConfirmationLife is how long a confirmation code works.
const ConfirmationLife = 10 * time.Minute

var confirmationParam = Param{
	Name: "confirmation", Type: String, Help: "The code from this call's preview, once the user agrees", unlogged: true,
}

func hasWriter(_ context.Context, s *Service) bool {
	return s.Writer != nil
}

func (c *call) write(change Write) error {
	timeout := cmp.Or(c.service.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeout(c.Ctx, timeout)
	defer cancel()
	change.Caller, change.Confirmation, change.Patience = access.CallerOf(ctx).ID(), c.text("confirmation"), timeout/2
	written, err := c.service.Writer.Write(ctx, change)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the call did not end within its deadline of %s, and can be repeated: %w", timeout, err)
	}
	if err != nil {
		return err
	}
	c.Status.Revision = written.Revision
	c.About("source", answer.Name(written.Source))
	c.Set("written", written.Confirmation == "")
	c.detail = fmt.Sprintf("wrote %s: entities %+v, relations %+v, revision %s", written.Source, written.Entities,
		written.Relations, written.Revision)
	if written.Confirmation != "" {
		c.Set("confirmation", answer.Name(written.Confirmation))
		c.Set("expires", written.Expires)
		c.Gapf("This is a preview, and nothing was written. Show the user the removals; " +
			"if they agree, repeat the call with the confirmation code.")
		c.detail = fmt.Sprintf("previewed %s from %s", words.Counted(len(written.Removals), "removal", "removals"),
			written.Source)
	}
	c.Set("entities", written.Entities)
	c.Set("relations", written.Relations)
	c.Set("removals_total", len(written.Removals))
	c.Set("findings_total", written.Findings.Total)
	c.GapIfAny("A pipeline defines %s too and wins, so your definition has no effect while that lasts.",
		words.Some(written.Shadowed))
	c.GapIfAny("The definition of %s was not read: messages, and who sends and receives them, "+
		"come only from a pipeline's push.", words.Some(written.Unread))
	if unlisted := written.Findings.Total - len(written.Findings.Rows); unlisted > 0 {
		c.Gapf("%s not listed here; catalog_status has them.", words.Counted(unlisted, "finding is", "findings are"))
	}
	c.addNames("removals", written.Removals)
	answer.AddListUnlessEmpty(c.Answer, "findings", written.Findings.Rows)
	return nil
}
