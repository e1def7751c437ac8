package lint

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/fix"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Fix declares the undeclared calls in the catalogs' files, and logs what it did and did not.
func (r *Report) Fix(ctx context.Context, catalogs ingest.Inputs, logf func(format string, values ...any)) {
	undeclared := sets.Filter(r.findings, func(finding Finding) bool { return finding.call != nil })
	if len(undeclared) == 0 {
		logf("nothing was added, as the rule undeclared-call found nothing; it needs observed calls, " +
			"such as --service-graph")
		return
	}
	warnOfUnfixed := func(call fix.Call, cause error) {
		place := cmp.Or(call.Client.Origin, graph.Origin{File: "the telemetry"})
		logf("%s: the call from %s to %s was not added: %v", place, call.Client.Ref, call.Server.Ref, cause)
	}
	local := localDefinitions(ctx, catalogs)
	var additions []fix.Addition
	var calls []fix.Call
	for _, finding := range undeclared {
		call := finding.call.forFixing()
		added, err := fix.Declaring(call)
		if err == nil && local[call.Client.Ref] != call.Client.Origin.String() {
			err = errors.New("the caller's definition was not read from --catalog")
		}
		// An origin has such a name with its bytes replaced, and that may be a link out of the folder.
		if err == nil && strings.ContainsRune(call.Client.Origin.File, utf8.RuneError) {
			err = errors.New("the file's name is not UTF-8")
		}
		if err != nil {
			warnOfUnfixed(call, err)
			continue
		}
		additions, calls = append(additions, added), append(calls, call)
	}
	for i, err := range fix.Apply(additions) {
		if added := additions[i]; err == nil {
			logf("%s: added %s to %s of %s", added.Origin.File, added.Item, added.Field, calls[i].Client.Ref)
		} else {
			warnOfUnfixed(calls[i], textfile.WithoutPath(err))
		}
	}
}

// localDefinitions returns where --catalog defines each entity. The graph cannot tell:
// an export may share the source's name, and its paths may exist here too.
func localDefinitions(ctx context.Context, catalogs ingest.Inputs) map[graph.Ref]string {
	// Linting has judged the faults of these files.
	read, _ := ingest.Read(ctx, catalogs)
	places := map[graph.Ref]string{}
	for _, definition := range read.Claims.Definitions {
		places[definition.Entity.Ref] = cmp.Or(places[definition.Entity.Ref], definition.Entity.Origin.String())
	}
	return places
}
