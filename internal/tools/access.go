package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The toolsets.
const (
	catalogToolset   = "catalog"
	impactToolset    = "impact"
	accountToolset   = "account"
	writeToolset     = "write"
	knowledgeToolset = "knowledge"
	// contractsToolset is listed only while the graph has messages, and in part while it has APIs' definitions.
	contractsToolset = "contracts"
)

// CheckToolsets refuses a name that is neither a toolset's nor a tool's.
func CheckToolsets(names []string) error {
	known := sets.Sorted(sets.Map(Declared(), func(tool Tool) string { return tool.Toolset }))
	for _, name := range names {
		if !slices.Contains(known, name) && !slices.Contains(namesOf(Declared()), name) {
			return words.Usagef("there is no toolset or tool %.60q%s", name, words.Choices(name, known))
		}
	}
	return nil
}

// Tools lists what a role can call on this service now.
func (s *Service) Tools(ctx context.Context, role access.Role) []Tool {
	brief, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if status, err := s.Reader().Status(brief); err == nil {
		s.latest.Store(&status)
	}
	return s.lastKnownTools(ctx, role)
}

// lastKnownTools takes a graph that was never reached to have messages, as clients keep their first list.
func (s *Service) lastKnownTools(ctx context.Context, role access.Role) []Tool {
	latest := s.latest.Load()
	return slices.DeleteFunc(Declared(), func(tool Tool) bool {
		return s.admit(ctx, tool, role) != nil || tool.Toolset == contractsToolset && latest != nil &&
			!analysis.HasMessages(latest.Counts) && (!tool.readsAPIs || latest.Counts.APIDefinitions == 0)
	})
}

// RefusalError means that the caller may not call the tool.
type RefusalError struct {
	// Reason is "unknown_tool", "not_offered" or "role".
	Reason  string
	message string
}

func (e RefusalError) Error() string {
	return e.message
}

// Unwrap makes a refusal a UsageError too.
func (e RefusalError) Unwrap() error {
	return words.Usagef("%s", e.message)
}

// named suggests only the tools that the caller has.
func (s *Service) named(ctx context.Context, name string) (Tool, error) {
	if tool, err := namedAmong(Declared(), name); err == nil {
		return tool, nil
	}
	tool, err := namedAmong(s.lastKnownTools(ctx, access.CallerOf(ctx).Role), name)
	return tool, RefusalError{"unknown_tool", err.Error()}
}

func (s *Service) admit(ctx context.Context, tool Tool, role access.Role) error {
	chosen := len(s.Toolsets) == 0 || slices.Contains(s.Toolsets, tool.Toolset) ||
		slices.Contains(s.Toolsets, tool.Name)
	if !chosen || tool.offered != nil && !tool.offered(ctx, s) {
		return RefusalError{"not_offered", fmt.Sprintf("this server does not offer the tool %s", tool.Name)}
	}
	if needed := max(tool.Role, access.ReaderRole); role < needed {
		return RefusalError{
			"role", fmt.Sprintf("%s needs the role %s, and yours is %s; roles are granted by whoever runs sign-in",
				tool.Name, needed, role),
		}
	}
	return nil
}

func namesOf(tools []Tool) []string {
	return sets.Map(tools, func(tool Tool) string { return tool.Name })
}

// mostLoggedArguments is above the number that any tool takes.
const mostLoggedArguments = 12

func (t Tool) argumentsForLog(given map[string]any) map[string]string {
	logged := map[string]string{}
	for _, name := range sets.First(slices.Sorted(maps.Keys(given)), mostLoggedArguments) {
		text := fmt.Sprint(given[name])
		isLogged := func(param Param) bool { return slices.Contains(param.Names(), name) && !param.unlogged }
		if !slices.ContainsFunc(t.Params, isLogged) {
			text = fmt.Sprintf("(%d bytes)", len(text))
		}
		logged[access.ForLog(name)] = access.ForLog(text)
	}
	return logged
}

func isAudited(_ context.Context, s *Service) bool {
	return s.Audit != nil
}
