// Package writer carries out the tools that write. It decides what a caller may
// change, and leaves the change itself to the ordinary push.
package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/tools"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Writer implements tools.Writer.
type Writer struct {
	// Store has the role of a push.
	Store *push.Database
	Keys  ingest.Keys
}

// Write implements tools.Writer.
func (w Writer) Write(ctx context.Context, request tools.Write) (written tools.Written, err error) {
	if request.Source, err = sourceOf(request.Caller, request.Source); err != nil {
		return written, err
	}
	given := resolve.Input{Source: graph.Source{Name: request.Source}}
	if !request.Delete {
		if given, err = w.read(ctx, request); err != nil {
			return written, err
		}
	}
	turn := push.Turn{Patience: request.Patience}
	err = w.Store.Edit(ctx, request.Source, turn, func(ctx context.Context, editor *push.Editor) (err error) {
		written, err = edit(ctx, editor, request, given)
		return err
	})
	return written, err
}

func edit(ctx context.Context, editor *push.Editor, request tools.Write, given resolve.Input) (tools.Written, error) {
	// The findings are about this one text, so they are answered and not kept.
	next := resolve.Input{Source: graph.Source{Name: request.Source}, Records: given.Records}
	if !request.Delete && !request.Replace {
		next.Records = merged(editor.Records, given.Records)
	}
	next.Recount()
	change := confirmation{key: editor.Key, caller: request.Caller, revision: editor.Version, input: next}
	if request.Confirmation != "" {
		if err := change.check(request.Confirmation, editor.Now); err != nil {
			return tools.Written{}, err
		}
	}
	if err := checkSource(next, ownSources(request.Caller, editor.Sources)); err != nil {
		return tools.Written{}, err
	}
	shadowed, err := checkOtherWriters(ctx, editor, given)
	if err != nil {
		return tools.Written{}, err
	}
	delta, result, err := editor.Rehearse(ctx, next)
	if err != nil {
		return tools.Written{}, err
	}
	if !request.Delete {
		if err := checkNames(delta, editor.Records); err != nil {
			return tools.Written{}, err
		}
	}

	written := tools.Written{
		Source: request.Source, Removals: removalsIn(delta), Shadowed: shadowed, Unread: asyncAPIs(given.Records),
	}
	if len(written.Removals) > 0 && request.Confirmation == "" {
		written.Expires = editor.Now.Add(tools.ConfirmationLife).Truncate(time.Second)
		written.Confirmation = change.code(written.Expires)
	} else if result, err = editor.Push(ctx, next); err != nil {
		return tools.Written{}, fmt.Errorf("the change may or may not have been written; the same call, "+
			"without a confirmation code, is safe to repeat: %w", err)
	}
	written.Revision = result.Revision
	written.Entities, written.Relations = tools.Tally(result.Entities), tools.Tally(result.Relations)
	written.Findings = graph.Rows[graph.Finding]{
		Rows: slices.Concat(given.Findings, result.Findings.Rows), Total: len(given.Findings) + result.Findings.Total,
	}
	return written, nil
}

// merged returns the given records, and the held ones about other entities.
func merged(held, given []*resolve.Record) []*resolve.Record {
	all := slices.Concat(given, held)
	slices.SortStableFunc(all, func(a, b *resolve.Record) int { return cmp.Compare(a.Key(), b.Key()) })
	return slices.CompactFunc(all, func(a, b *resolve.Record) bool { return a.Key() == b.Key() })
}

func asyncAPIs(records []*resolve.Record) (refs []graph.Ref) {
	for _, record := range records {
		if entity := record.Definition.Entity; entity.IsAsyncAPI() {
			refs = append(refs, entity.Ref)
		}
	}
	return refs
}

// refusal gives as many causes as an agent can use, and is nil for none.
func refusal(causes ...string) error {
	const most = 10
	if len(causes) == 0 {
		return nil
	}
	return errors.New("nothing was written: " + words.Lines(causes, most))
}

func refusef(format string, values ...any) error {
	return refusal(fmt.Sprintf(format, values...))
}
