package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

// This file has short ways to declare flags, and to ask about them.

func textFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage}
}

func textFlagOr(name, usage, initial string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Value: initial}
}

func pathFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, TakesFile: true}
}

func pathsFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true, TakesFile: true}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func numberFlag(name, usage string, initial int) cli.Flag {
	return &cli.IntFlag{Name: name, Usage: usage, Value: initial}
}

func durationFlag(name, usage string, initial time.Duration) cli.Flag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: new(duration(initial))}
}

// withDefaultText has the help describe a flag's default in words.
func withDefaultText(text string, flag cli.Flag) cli.Flag {
	setField(flag, "DefaultText", text)
	return flag
}

// inCategory has the help list the flags under a heading.
func inCategory(heading string, flags ...cli.Flag) []cli.Flag {
	for _, flag := range flags {
		setField(flag, "Category", heading)
	}
	return flags
}

// setField sets a field that every type of flag has, but that the parser's interface does not expose.
func setField(flag cli.Flag, name, text string) {
	reflect.ValueOf(flag).Elem().FieldByName(name).SetString(text)
}

func takesFile(flag cli.Flag) bool {
	list, _ := flag.(*cli.StringSliceFlag)
	single, _ := flag.(*cli.StringFlag)
	return list != nil && list.TakesFile || single != nil && single.TakesFile
}

func hasFlag(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
}

func namesOf(flags []cli.Flag) (names []string) {
	for _, flag := range flags {
		names = append(names, flag.Names()[0])
	}
	return names
}

func givenValues(c *cli.Context, name string) []string {
	if values := c.StringSlice(name); len(values) > 0 || !c.IsSet(name) {
		return values
	}
	return []string{c.String(name)}
}

func splitAtCommas(values ...string) []string {
	names := strings.Split(strings.Join(values, ","), ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

// duration is a flag's value that also takes days, as in 7d.
type duration time.Duration

func (d *duration) Set(text string) error {
	parsed, err := tools.ParseDuration(text)
	*d = duration(parsed)
	return err
}

func (d *duration) String() string {
	if day := duration(24 * time.Hour); *d%day == 0 {
		return fmt.Sprintf("%dd", *d/day)
	}
	return time.Duration(*d).String()
}

func durationOf(c *cli.Context, name string) time.Duration {
	return time.Duration(*c.Generic(name).(*duration))
}
