package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/graphql"
	"github.com/catalog-context-graph/ccg/internal/contract/openapi"
	"github.com/catalog-context-graph/ccg/internal/contract/protobuf"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// This file reads and compares the definitions of APIs, each by the package of its format.

// DefinitionNotCompared is the rule for a definition that changed, and cannot be shown to be safe.
const DefinitionNotCompared = "definition-not-compared"

// InlineName is the file name of an inline definition whose lines are not those of a file.
const InlineName = "spec.definition"

// The types of API whose definitions are read. Only OpenAPI is written in YAML or JSON.
const (
	OpenAPI = "openapi"
	GRPC    = "grpc"
	GraphQL = "graphql"
)

var formats = map[string]definition.Format{
	OpenAPI: openapi.Format{}, GRPC: protobuf.Format{}, GraphQL: graphql.Format{},
}

// FormatOf returns the format of an API's type, or nil if its definitions are not read.
func FormatOf(apiType string) definition.Format {
	return formats[strings.ToLower(apiType)]
}

// open puts an inline definition on its lines of the catalog file, so that errors name those.
func open(api *graph.APISource) (definition.Format, definition.Source, error) {
	format, source := FormatOf(api.Format), definition.Source{Main: api.Main, Files: map[string]string{}}
	for name, text := range api.Files {
		source.Files[name] = string(text)
	}
	switch _, hasMain := api.Files[api.Main]; {
	case format == nil || !hasMain:
		return nil, source, errors.New("its text is not in the graph")
	case source.IsTooLarge():
		return nil, source, definition.ErrTooLarge
	}
	if api.Offset > 0 && api.Offset < definition.MaxBytes-source.Size() {
		source.Files[api.Main] = strings.Repeat("\n", api.Offset) + source.Files[api.Main]
	}
	return format, source, nil
}

// Operations is as in definition.Format.
func Operations(ctx context.Context, api *graph.APISource) ([]definition.Operation, []string, error) {
	format, source, err := open(api)
	if err != nil {
		return nil, nil, err
	}
	return format.Operations(ctx, source)
}

// Excerpt is as in definition.Format.
func Excerpt(ctx context.Context, api *graph.APISource, operation string) (string, error) {
	format, source, err := open(api)
	if err != nil {
		return "", err
	}
	return format.Excerpt(ctx, source, operation)
}

// WithText returns a copy of a definition in which one file has another text.
func WithText(api *graph.APISource, file, text string) *graph.APISource {
	edited := *api
	edited.Files = maps.Clone(api.Files)
	if isInline := api.Offset > 0 || api.At != (graph.Origin{}); isInline && file == api.Main {
		delete(edited.Files, file)
		file = path.Join(path.Dir(file), InlineName)
		edited.Main, edited.Offset, edited.At = file, 0, graph.Origin{}
	}
	edited.Files[file] = graph.Text(text)
	return &edited
}

// CompareAPIs returns the findings worst first. Unless the result is compatible, one is worse than additive.
// The error is that of a side that cannot be read, or of the context.
func CompareAPIs(ctx context.Context, before, after *graph.APISource, strict bool) (definition.Result, error) {
	format, was, err := open(before)
	if err != nil {
		return definition.Result{}, fmt.Errorf("the old definition: %w", err)
	}
	_, is, err := open(after)
	if err != nil {
		return definition.Result{}, fmt.Errorf("the new definition: %w", err)
	}
	result, err := format.Compare(ctx, was, is, definition.Options{Strict: strict})
	if err != nil {
		return definition.Result{}, err
	}
	isUnsafe := func(found definition.Finding) bool { return found.Class.IsUnsafe() }
	if result.Compatible != schema.Yes && !slices.ContainsFunc(result.Findings, isUnsafe) {
		partial := NotComparedResult("its definition could not be compared in full")
		result.Findings = append(result.Findings, partial.Findings...)
	}
	slices.SortStableFunc(result.Findings, func(a, b definition.Finding) int {
		return cmp.Or(a.Class.Rank()-b.Class.Rank(), slices.Compare(a.Operations, b.Operations), a.Compare(b.Finding))
	})
	return result, nil
}

// NotComparedResult is the result of a change that cannot be judged.
func NotComparedResult(message string) definition.Result {
	finding := schema.Finding{Class: schema.Suspicious, Rule: DefinitionNotCompared, Message: message}
	return definition.Result{Compatible: schema.Unknown, Findings: []definition.Finding{{Finding: finding}}}
}
