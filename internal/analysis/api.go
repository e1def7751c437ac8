package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// API is an entity with its definition, as far as that could be read.
type API struct {
	graph.Entity
	// Source is nil unless the graph has the definition's text, and Readable is true if that parses.
	Source     *graph.APISource
	Readable   bool
	Operations []definition.Operation
}

// HasOperations reports whether an entity is an API of a type whose definitions are read.
func HasOperations(entity graph.Entity) bool {
	return entity.Ref.Is(graph.KindAPI) && contract.FormatOf(entity.Type) != nil
}

// ContractNamed returns a message or an API. A bare name means a message first.
func (q *Query) ContractNamed(text string) (graph.Entity, error) {
	asAPI, _ := graph.RefFromPath(text)
	kind, _, _, _ := graph.SplitRef(asAPI) // The argument was checked.
	isAPI := strings.EqualFold(kind, graph.KindAPI)
	message, err := q.MessageNamed(text)
	if err == nil || !isAPI && (kind != "" || q.Status.Counts.Entities[graph.KindAPI] == 0) {
		return message, err
	}
	if !isAPI {
		asAPI = graph.KindAPI + ":" + text
	}
	switch api, apiErr := q.entityMatching(asAPI, true); {
	case apiErr == nil && !api.IsAsyncAPI():
		return api, nil
	case apiErr == nil || !isAPI && HasMessages(q.Status.Counts):
		return message, err
	default:
		return q.EntityCalled(asAPI)
	}
}

// SourceOf returns the text of an API's definition, or nil if the graph has none.
func (q *Query) SourceOf(entity graph.Entity) *graph.APISource {
	if entity.Specification != nil && entity.Specification.Bytes > 0 {
		if found := q.FindFirst(graph.DefinitionAttribute, string(entity.Ref), 1); len(found.Rows) > 0 {
			return sourceIn(found.Rows[0])
		}
	}
	return nil
}

func sourceIn(entity graph.Entity) *graph.APISource {
	if s := entity.Specification; s != nil && s.Source != nil && len(s.Source.Files) > 0 {
		return s.Source
	}
	return nil
}

// WithDefinition returns an API with its Source alone, and notes what the graph lacks of that.
func (q *Query) WithDefinition(entity graph.Entity) API {
	source := q.SourceOf(entity)
	switch s := cmp.Or(entity.Specification, &graph.Specification{}); {
	case !entity.Defined:
	case !HasOperations(entity):
		q.Gapf("The definition of %s is not read, as its type is not openapi, grpc or graphql.", entity.Ref)
	case source != nil && len(s.Gaps) > 0:
		q.Gapf("Part of the definition of %s is not in the catalog's files.%s", entity.Ref, q.causes(s.Gaps))
	case source != nil:
	case s.NotKept != "":
		q.Gapf("The definition of %s was not kept.%s", entity.Ref, q.causes([]string{s.NotKept}))
	case s.Bytes > 0:
		q.Gapf("The definition of %s was withheld by the site that it came from.", entity.Ref)
	case len(s.Gaps) > 0:
		q.Gapf("The definition of %s is not in the catalog's files.%s", entity.Ref, q.causes(s.Gaps))
	case s.Digest != "" || entity.Specification == nil:
		q.Gapf("%s was stored without its definition: push or export its catalog again.", entity.Ref)
	default:
		q.Gapf("The catalog has no definition for %s.", entity.Ref)
	}
	return API{Entity: entity, Source: source}
}

// ReadAPI is WithDefinition with the operations.
func (q *Query) ReadAPI(entity graph.Entity) API {
	api := q.WithDefinition(entity)
	if api.Source == nil {
		return api
	}
	operations, gaps, err := contract.Operations(q.Ctx, api.Source)
	if err != nil {
		q.Gapf("The definition of %s cannot be read, so its operations are unknown.%s",
			api.Ref, q.causes([]string{err.Error()}))
	} else if len(gaps) > 0 {
		q.Gapf("The definition of %s was not read in full, so operations or fields may be missing.%s",
			api.Ref, q.causes(gaps))
	}
	api.Operations, api.Readable = operations, err == nil
	q.fail(q.Ctx.Err())
	return api
}

// NoteNotCompared gives the reasons of a comparison, which may quote a file.
func (q *Query) NoteNotCompared(reasons []string) {
	q.GapIfAny("Not all of the change could be compared.%s", q.causes(reasons))
}

// IDsOf returns an operation's other names, without the routes that hold a part of a server's address.
func IDsOf(operation definition.Operation) []string {
	return sets.Filter(operation.Aliases, func(alias string) bool { return !strings.Contains(alias, "/") })
}

var pathParameter = lazy.Regexp(`\{[^}]*\}|/:\w+`)

// operationsNamed returns those that have a name or, failing that, whose name ends in it.
func (a API) operationsNamed(name string) []definition.Operation {
	loosely := func(text string) string {
		text = pathParameter().ReplaceAllStringFunc(text, func(match string) string {
			return match[:strings.Index(match, "/:")+1] + "{}"
		})
		return strings.ToLower(strings.Join(strings.Fields(text), " "))
	}
	sought := loosely(name)
	for _, matches := range []func(string) bool{
		func(own string) bool { return own == name },
		func(own string) bool { return loosely(own) == sought },
		func(own string) bool {
			start, found := strings.CutSuffix(loosely(own), sought)
			if strings.Contains(start, " ") {
				return found && strings.HasSuffix(start, " ")
			}
			return found && strings.TrimRight(start, "./") != start || "/"+loosely(own) == sought
		},
	} {
		found := sets.Filter(a.Operations, func(operation definition.Operation) bool {
			return matches(operation.Name) || slices.ContainsFunc(operation.Aliases, matches)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// OperationNamed returns the one operation that a name means.
func (a API) OperationNamed(name string) (none definition.Operation, err error) {
	switch found := a.operationsNamed(name); len(found) {
	case 1:
		return found[0], nil
	case 0:
		return none, fmt.Errorf("%s has no operation %.200q; %s", a.Ref, name, a.hintFor(name))
	default:
		return none, fmt.Errorf("%.200q is ambiguous; give one of %s", name, words.Some(NamesOf(found)))
	}
}

func (a API) hintFor(name string) string {
	names := NamesOf(a.Operations)
	for _, operation := range a.Operations {
		names = append(names, IDsOf(operation)...)
	}
	if nearest := words.Nearest(name, names); nearest != "" {
		return words.DidYouMean(nearest)
	}
	return "the tool entity lists its operations"
}

// NamesOf returns the operations' names, in order.
func NamesOf(operations []definition.Operation) []string {
	return sets.Map(operations, func(operation definition.Operation) string { return operation.Name })
}
