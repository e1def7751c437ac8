package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

func queryCommand() *cli.Command {
	command := &cli.Command{
		Name:      "query",
		Usage:     "call one tool and print its answer",
		UsageText: "ccg query INPUTS TOOL [REQUIRED ARGUMENTS] [--argument value]...\nccg query TOOL --help",
		Flags:     slices.Concat(inputFlags(), serviceFlags(), outputFlags()),
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return usagef("name a tool, such as blast_radius; see ccg query --help")
			}
			_, err := tools.Named(c.Args().First())
			return err
		},
	}
	for _, tool := range append(tools.All(), tools.Contracts()...) {
		command.Subcommands = append(command.Subcommands, toolCommand(tool))
	}
	return command
}

// toolFlags returns a tool's arguments, and the flags of the inputs and the service.
func toolFlags(tool tools.Tool) (flags []cli.Flag) {
	for _, param := range tool.Params {
		for _, name := range param.Names() {
			flags = append(flags, paramFlag(param, name))
		}
	}
	inputs := inputFlags()
	for _, flag := range inputs {
		// An argument's name wins over an input's alias.
		if text, isText := flag.(*cli.StringFlag); isText && len(text.Aliases) > 0 {
			text.Aliases = sets.Without(text.Aliases, namesOf(flags))
		}
	}
	return slices.Concat(flags, inputs, serviceFlags())
}

// paramFlag returns the flag for one name of an argument. The help shows only the first.
func paramFlag(param tools.Param, name string) cli.Flag {
	help, hidden := param.Help, name != param.Name
	if len(param.Enum) > 0 {
		help += ": " + strings.Join(param.Enum, ", ")
	}
	if param.Proposal {
		help += ", as itself, a `FILE`, or - for standard input"
		return &cli.StringFlag{Name: name, Usage: help, Hidden: hidden, TakesFile: true}
	}
	switch param.Type {
	case tools.Boolean:
		return &cli.BoolFlag{Name: name, Usage: help, Hidden: hidden, DisableDefaultText: true}
	case tools.Array:
		return &cli.StringSliceFlag{Name: name, Usage: help, Hidden: hidden}
	case tools.Object:
		help += ", as JSON text, a `FILE`, or - for standard input"
		return &cli.StringFlag{Name: name, Usage: help, Hidden: hidden, TakesFile: true}
	case tools.Integer:
		help = fmt.Sprintf("%s, up to %d", help, param.Max)
		return &cli.StringFlag{Name: name, Usage: help, Hidden: hidden, DefaultText: strconv.Itoa(param.Default)}
	default:
		return &cli.StringFlag{Name: name, Usage: help, Hidden: hidden}
	}
}

func toolCommand(tool tools.Tool) *cli.Command {
	usage := "ccg query INPUTS " + tool.Name
	for _, param := range tool.Params {
		switch {
		case param.Name == "refs":
			usage += " [REFS...]"
		case param.Required:
			usage += " " + strings.ToUpper(param.Name)
		case param.Positional:
			usage += " [" + strings.ToUpper(param.Name) + "]"
		case param.Type == tools.Boolean:
			usage += " [--" + param.Name + "]"
		default:
			usage += " [--" + param.Name + " VALUE]"
		}
	}
	return &cli.Command{
		Name: tool.Name, Usage: tool.Description, UsageText: usage,
		Flags: append(toolFlags(tool), outputFlags()...),
		Action: func(c *cli.Context) error {
			return query(c, tool, func(service *tools.Service, arguments map[string]any) error {
				answer, err := service.Call(c.Context, tool.Name, arguments)
				if err != nil {
					return err
				}
				return printResult(c, answer)
			})
		},
	}
}

func query(c *cli.Context, tool tools.Tool, ask func(*tools.Service, map[string]any) error) error {
	arguments, err := argumentsOf(c, tool)
	if err != nil {
		return err
	}
	return withService(c, func(service *tools.Service, opened export.Store) error {
		if files, fromFiles := opened.(storeOfFiles); fromFiles {
			service.WorkingTree = files.reading.WorkingTree
			// Files that name no environment are all of the one given, as with the input flag.
			if status, err := files.Status(c.Context); err == nil && len(analysis.NamedEnvironments(status)) == 0 {
				delete(arguments, "environment")
			}
		}
		return ask(service, arguments)
	})
}

// argumentsOf gives the positional arguments, in order, to the required and
// positional parameters that no flag names. The list refs takes all that are left, and depth a number.
func argumentsOf(c *cli.Context, tool tools.Tool) (map[string]any, error) {
	arguments, positional := map[string]any{}, 0
	for _, param := range tool.Params {
		typed := sets.Filter(param.Names(), c.IsSet)
		if len(typed) > 1 {
			return nil, usagef("%s: --%s and --%s mean the same: give one", tool.Name, typed[0], typed[1])
		}
		switch flag := append(typed, param.Name)[0]; {
		case param.Name == "refs":
			rest := c.Args().Slice()[min(positional, c.NArg()):]
			arguments[param.Name] = strings.Join(slices.Concat(c.StringSlice(flag), rest), ",")
			positional = max(positional, c.NArg())
		case c.IsSet(flag) && param.Type == tools.Array:
			arguments[param.Name] = strings.Join(c.StringSlice(flag), ",")
		case c.IsSet(flag):
			arguments[param.Name] = c.String(flag)
		case param.Required || param.Positional, param.Name == "depth" && isNumber(c.Args().Get(positional)):
			arguments[param.Name] = c.Args().Get(positional)
			positional++
		}
		if given, _ := arguments[param.Name].(string); (param.Type == tools.Object || param.Proposal) && given != "" {
			object, err := objectFrom(given, param.Proposal)
			if err != nil {
				return nil, usagef("%s: argument %s: %w", tool.Name, param.Name, err)
			}
			arguments[param.Name] = object
		}
	}
	if err := refuseExtraArguments(c, positional); err != nil {
		return nil, err
	}
	return arguments, tool.Check(arguments)
}

func isNumber(word string) bool {
	_, err := strconv.Atoi(word)
	return err == nil
}

// objectFrom reads an argument that is JSON text, a file's path (also after @, as with curl), or - for
// standard input. A proposal may be a text in another language.
func objectFrom(given string, isProposal bool) (any, error) {
	isJSON := strings.IndexAny(strings.TrimSpace(given), "{[") == 0
	switch {
	case isProposal && (isJSON || strings.ContainsAny(given, "{\n")):
		return given, nil
	case isJSON:
		return tools.ParseObject([]byte(given))
	}
	file := os.Stdin
	if path := strings.TrimPrefix(given, "@"); path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, fmt.Errorf("give a JSON object or a file: %w", err)
		}
		defer func() { _ = file.Close() }()
	}
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), tools.MaxProposalBytes+1))
	if err != nil || isProposal && (filepath.Ext(given) != ".json" || json.Valid(text)) {
		return string(text), err
	}
	object, err := tools.ParseObject(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return object, nil
}
