package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// flagsFirst reorders a command line to commands, flags, positional arguments,
// as the parser stops looking for flags at the first positional argument.
func flagsFirst(app *cli.App, arguments []string) ([]string, error) {
	rest := arguments[1:]
	switches := switchesOf(app)
	var flags, words []string
	for ; len(rest) > 0; rest = rest[1:] {
		switch word := canonicalFlag(rest[0]); {
		case word == "--":
			words, rest = append(words, rest[1:]...), rest[:1]
		case len(word) < 2 || word[0] != '-':
			words = append(words, word)
		case strings.Contains(word, "=") || switches[strings.TrimLeft(word, "-")]:
			flags = append(flags, word)
		case len(rest) > 1 && !strings.HasPrefix(rest[1], "--"):
			flags, rest = append(flags, word, rest[1]), rest[1:]
			if word == "--catalog" {
				for _, path := range furtherCatalogs(words, rest[0], rest[1:]) {
					flags, rest = append(flags, word, path), rest[1:]
				}
			}
		default:
			if _, known := switches[strings.TrimLeft(word, "-")]; known {
				return nil, usagef("%s lacks its value", word)
			}
			flags = append(flags, word)
		}
	}

	line := []string{arguments[0]}
	if len(words) > 0 && words[0] == "help" {
		words, flags = words[1:], []string{"--help"}
	}
	for commands := app.Commands; len(words) > 0; {
		at := slices.IndexFunc(commands, func(command *cli.Command) bool { return command.HasName(words[0]) })
		if at < 0 {
			if len(commands) > 0 {
				// The flags mean nothing without their command, whose name is the fault to report.
				flags = nil
			}
			break
		}
		line, words, commands = append(line, words[0]), words[1:], commands[at].Subcommands
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return append(line, "--help"), nil
	}
	return slices.Concat(line, flags, []string{"--"}, words), nil
}

// canonicalFlag turns Autocatalog's flags for folders into --catalog.
// The parser's own aliases could not be given together.
func canonicalFlag(word string) string {
	name, _, _ := strings.Cut(word, "=")
	if name == "--root" || name == "--company" {
		return "--catalog" + word[len(name):]
	}
	return word
}

// switchesOf maps each flag's name to whether it is a switch, which takes no value.
func switchesOf(app *cli.App) map[string]bool {
	flags := []cli.Flag{cli.HelpFlag, cli.VersionFlag}
	for _, command := range allCommands(app.Commands) {
		flags = append(flags, command.Flags...)
	}
	switches := map[string]bool{}
	for _, flag := range flags {
		for _, name := range flag.Names() {
			_, switches[name] = flag.(*cli.BoolFlag)
		}
	}
	return switches
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		cause := strings.Replace(err.Error(), " for flag -", " for --", 1)
		return usagef("%s; see %s --help", cause, c.Command.HelpName)
	}
	hint := ""
	nearest := cli.SuggestFlag(c.Command.Flags, name, true)
	if len(name) > 2 && strings.HasPrefix(nearest, "--"+name[:2]) {
		hint = " (" + words.DidYouMean(nearest) + ")"
	}
	return usagef("there is no flag --%.60s here%s; see %s --help", name, hint, c.Command.HelpName)
}

// refuseExtraArguments allows a command so many positional arguments.
func refuseExtraArguments(c *cli.Context, most int) error {
	if c.NArg() <= most {
		return nil
	}
	return usagef("unexpected argument %.200q: each input path needs its own flag, such as --catalog, "+
		"and words that belong together need quotes; see %s --help",
		c.Args().Get(most), c.Command.HelpName)
}

func atMostArguments(most int) cli.BeforeFunc {
	return func(c *cli.Context) error { return refuseExtraArguments(c, most) }
}
