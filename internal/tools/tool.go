// Package tools answers questions about a graph. Each tool is declared once, in
// a file of its own, and sees only a graph.Reader or, to write, a Writer. Service.Call is the one way
// to call one.
package tools

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Tool is the declaration from which a tool's MCP schema, command line and
// arguments in the manual are made. docs/reference/tools.md describes its answer.
type Tool struct {
	Name string
	// Description is what an agent reads in every conversation, so it is short.
	Description string
	Toolset     string
	// Role is the least that may call the tool, if that is more than a reader.
	Role access.Role
	// Writes marks a tool that changes the graph, and Destructive one that is for removing.
	Writes, Destructive bool
	// Draws marks a tool whose answers the map's page shows.
	Draws bool
	// Params has the required ones first, in the command line's order.
	Params []Param

	// offered, unless nil, says whether a service has what the tool needs.
	offered func(context.Context, *Service) bool
	// readsAPIs marks a tool on contracts that also takes APIs.
	readsAPIs bool
	// besidesGraph has the tool run once, even when the graph cannot be read.
	besidesGraph bool
	// showsSources is true for a tool whose answer holds a source's time or commit.
	showsSources                    bool
	asksPagerDuty, asksAlertmanager bool
	// prepare, unless nil, completes the arguments once, before the graph is read.
	prepare func(context.Context, *Service, arguments) error
	run     func(*call) error
}

// All lists the tools that ask about the graph.
func All() []Tool {
	return []Tool{
		search, entity, owners, blastRadius, dependencies, path, triage, changeRisk, weakPoints, catalogDrift, findBy,
		getLLMText, whatChanged, catalogStatus, define, taskContext, showMap,
	}
}

// Contracts lists the tools that ask about messages and APIs, which are offered when the graph has some.
func Contracts() []Tool {
	return []Tool{
		listEvents, describeEvent, getSchema, getExamples, searchFields, assessImpact, checkChange,
		getInvestigationBundle,
	}
}

// Declared lists All, and the tools that only some servers offer.
func Declared() []Tool {
	return append(append(All(), Contracts()...), whoami, listAuditEvents, apply, deleteSource)
}

// Named returns the tool of that name in All or Contracts, or a UsageError with the nearest name.
func Named(name string) (Tool, error) {
	return namedAmong(append(All(), Contracts()...), name)
}

func namedAmong(tools []Tool, name string) (Tool, error) {
	if at := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name }); at >= 0 {
		return tools[at], nil
	}
	return Tool{}, words.Usagef("there is no tool %.60q%s", name, words.Choices(name, namesOf(tools)))
}

//go:embed instructions.txt
var instructions string

// Instructions tells an agent which tool to use when.
var Instructions = strings.TrimSpace(instructions)
