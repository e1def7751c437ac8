package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

const completionFlag = "--generate-completion"

// Each script asks ccg for the words, or with a final "-" the flags, that may
// come next. When there are none, the shell offers files.
var completionScripts = map[string]string{
	"bash": bashCompletion,
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion,
	"fish": `function __ccg_complete
  set -l words (commandline -opc)
  string match -q -- '-*' (commandline -ct); and set -a words -
  $words ` + completionFlag + ` 2>/dev/null
end
complete -c ccg -a '(__ccg_complete)'
`,
}

const bashCompletion = `_ccg() {
  local current=${COMP_WORDS[COMP_CWORD]} asked=("${COMP_WORDS[@]:0:$COMP_CWORD}")
  [[ $current == -* ]] && asked+=(-)
  COMPREPLY=($(compgen -W "$("${asked[@]/#\~/$HOME}" ` + completionFlag + ` 2>/dev/null)" -- "$current"))
}
complete -o default -F _ccg ccg
`

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
		UsageText: "source <(ccg completion bash)\nsource <(ccg completion zsh)\nccg completion fish | source",
		Before:    atMostArguments(1),
		Action: func(c *cli.Context) error {
			script, known := completionScripts[c.Args().First()]
			if !known {
				return usagef("name a shell: bash, zsh or fish")
			}
			_, err := fmt.Print(script)
			return err
		},
	}
}

// completions returns what may follow the words of a command line.
func completions(app *cli.App, words []string) []string {
	command, switches := &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}, switchesOf(app)
	positional := 0
	for i := 0; i < len(words); i++ {
		name, isFlag := strings.CutPrefix(words[i], "--")
		switch sub := command.Command(words[i]); {
		case words[i] == "-":
			return flagNames(command)
		case isFlag && (switches[name] || strings.Contains(name, "=")), words[i] == "help":
		case isFlag && i == len(words)-1:
			return valuesOf(command, func(_ int, param tools.Param) bool { return param.Name == name })
		case isFlag:
			// Bash makes three words of --flag=value.
			if i++; words[i] == "=" {
				i++
			}
			if i >= len(words) {
				return nil
			}
		case sub != nil:
			command = sub
		default:
			positional++
		}
	}
	var names []string
	if positional == 0 && command.Name == "completion" {
		names = slices.Sorted(maps.Keys(completionScripts))
	}
	for _, sub := range command.Subcommands {
		names = append(names, sub.Name)
	}
	isNext := func(at int, param tools.Param) bool { return (param.Required || param.Positional) && at == positional }
	return append(names, valuesOf(command, isNext)...)
}

func flagNames(command *cli.Command) (names []string) {
	for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

// valuesOf returns the values of a tool's parameter, spelled without spaces.
func valuesOf(command *cli.Command, chosen func(int, tools.Param) bool) (values []string) {
	tool, _ := tools.Named(command.Name)
	for at, param := range tool.Params {
		for _, value := range param.Enum {
			if chosen(at, param) {
				values = append(values, strings.ReplaceAll(value, " ", "-"))
			}
		}
	}
	return values
}
