package check

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file compares the definitions of OpenAPI, gRPC and GraphQL APIs.

// apiTimeout ends the comparison of one API, which then fails as not compared.
const apiTimeout = 2 * time.Minute

// compareAPI reports whether it compared the two definitions. If not, the caller compares their digests.
func (c comparison) compareAPI(before, after *graph.Entity) (judged bool) {
	was, is := specificationOf(before), specificationOf(after)
	if was.Bytes == 0 || is.Bytes == 0 || !strings.EqualFold(before.Type, after.Type) {
		return false
	}
	base, q := analysis.New(c.ctx, c.before, c.before.status), analysis.New(c.ctx, c.after, c.after.status)
	old, next := base.SourceOf(*before), q.SourceOf(*after)
	c.keep(base.Err(), q.Err())
	if c.err != nil || old == nil || next == nil {
		return false
	}
	// Equal texts with another digest differ in what was redacted, or in a file that is not kept.
	isUnchanged := was.Digest == is.Digest && slices.Equal(referredTexts(old), referredTexts(next))
	if isUnchanged || maps.Equal(old.Files, next.Files) {
		return false
	}
	limited, cancel := context.WithTimeout(c.ctx, apiTimeout)
	defer cancel()
	result, err := contract.CompareAPIs(limited, old, next, c.options.Strict)
	if err != nil {
		result = contract.NotComparedResult("its definition changed, and cannot be compared: " + err.Error())
	}
	c.APIs = append(c.APIs, Verdict{after.Ref, result.Compatible})
	for _, reason := range result.Reasons {
		c.gapf("Not all of %s was compared: %s.", after.Ref, strings.TrimSuffix(reason, "."))
	}
	api := analysis.API{Entity: *after}
	if result.Compatible != schema.Yes || len(result.Findings) > 0 {
		api.Operations, _, _ = contract.Operations(limited, old) // Without them, every caller is unsure.
	}
	c.keep(q.UseEnvironment(""))
	traffic := q.TrafficOf(api)
	for _, found := range result.Findings {
		use := traffic.ReachedBy(found)
		finding := Finding{
			Class: found.Class, Rule: found.Rule, Ref: after.Ref, Operations: found.Operations, Path: found.Path,
			Message: found.Message, Consumers: sets.Sorted(use.Reached()), Seen: use.Seen,
		}
		if len(use.Seen) > 0 {
			finding.OnlyDeclared = use.OnlyDeclared
		}
		origin := next.Origin(found.File, found.Line)
		if found.Old {
			origin = oldOrigin(old, next, found.File, found.Line)
		}
		finding.File, finding.Line, finding.InOld = origin.File, origin.Line, found.Old && origin.Line > 0
		c.addContractChange(finding)
	}
	c.keep(q.Err(), c.ctx.Err())
	return true
}

// oldOrigin names an old file as the new side does, since the old side may lie in a temporary folder.
func oldOrigin(old, next *graph.APISource, file string, line int) graph.Origin {
	if _, remains := next.Files[file]; !remains && file == old.Main && (old.At != graph.Origin{} || old.Offset > 0) {
		return next.Origin("", 0)
	}
	moved := *old
	moved.Folder, moved.At = next.Folder, next.At
	return moved.Origin(file, line)
}

// referredTexts returns the texts beside the main one. A digest may miss an import that a format finds.
func referredTexts(api *graph.APISource) (texts []graph.Text) {
	for name, text := range api.Files {
		if name != api.Main {
			texts = append(texts, text)
		}
	}
	return sets.Sorted(texts)
}
