package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lint"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/terminal"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

const (
	// findingsRead bounds the findings that the warnings of one command count.
	findingsRead = 5000
	// alikeInLog is how many findings of one kind a log has one by one. A terminal has one line for a kind.
	alikeInLog = 10
)

// stdout takes every result, and stderr every message, as either may end up in a pipeline's log.
var stdout, stderr = render.LogSafe(endingProgress(os.Stdout)), render.LogSafe(progress.Messages(os.Stderr))

func outputFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("json", "print JSON, even on a terminal"),
		switchFlag("text", "print for reading, even when piped"),
		switchFlag("full", "print for reading, with every row and field"),
	}
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

func wantsText(c *cli.Context) bool {
	return !c.Bool("json") && (c.Bool("text") || c.Bool("full") || isTerminal(os.Stdout))
}

func printResult(c *cli.Context, result any) error {
	return printValue(c, result, wantsText(c))
}

func printValue(c *cli.Context, result any, asText bool) error {
	encoded, err := textfile.JSON(result)
	if err != nil {
		return err
	}
	if asText {
		return printText(c, encoded)
	}
	return printJSON(encoded)
}

// printText hides no row from a pipe, where a program may be looking for any.
func printText(c *cli.Context, encoded []byte) error {
	request := terminal.Request{
		Screen: terminal.ScreenOf(os.Stdout), Name: c.Command.Name,
		Full: c.Bool("full") || !isTerminal(os.Stdout), AllRows: c.IsSet("limit") || c.IsSet("offset"),
	}
	if tool, err := tools.Named(c.Command.Name); err == nil {
		for _, param := range tool.Params {
			if param.Name == "limit" {
				request.Limit, request.MostRows = c.Int("limit"), param.Max
			}
		}
	}
	text, err := terminal.Text(encoded, request)
	if err == nil {
		_, err = io.WriteString(stdout, text)
	}
	return err
}

// gateReport is the result of lint or check.
type gateReport interface {
	Text() []byte
	SARIF(version string) (log []byte, leftOut string)
}

func printReport(c *cli.Context, format string, report gateReport) error {
	switch {
	case format == "sarif":
		encoded, leftOut := report.SARIF(version())
		if leftOut != "" {
			warnf("%s", leftOut)
		}
		return printJSON(encoded)
	case format == "text" && !isTerminal(os.Stdout):
		// A pipe or a log gets the plain lines, which programs parse.
		_, err := stdout.Write(report.Text())
		return err
	default:
		return printValue(c, report, format == "text")
	}
}

func reportFormatFlag(formats string) cli.Flag {
	return withDefaultText("text on a terminal, else json", textFlag("format", "print in `FORMAT`: "+formats))
}

func printJSON(encoded []byte) error {
	if isTerminal(os.Stdout) {
		encoded = render.PrintableJSON(encoded)
	}
	_, err := stdout.Write(encoded)
	return err
}

func warnf(format string, values ...any) {
	log.Print(render.Printable(fmt.Sprintf(format, values...)))
}

func warnOfFindingsIn(ctx context.Context, reader graph.Reader) {
	findings, err := reader.Findings(ctx, findingsRead)
	if err != nil {
		warnf("%v", err)
	}
	warnOfFindings(findings)
}

func warnOfFindings(findings graph.Rows[graph.Finding]) {
	mostAlike := alikeInLog
	if isTerminal(os.Stderr) {
		mostAlike = 1
	}
	for _, line := range lint.Warnings(findings, mostAlike) {
		warnf("%s", line)
	}
}

func warnOfReading(reading *load.Reading) {
	findings := reading.Findings()
	warnOfFindings(graph.Rows[graph.Finding]{Rows: findings, Total: len(findings)})
}

// formatOf returns text, json or the command's own further format.
func formatOf(c *cli.Context, further ...string) (string, error) {
	var named []string
	if c.IsSet("format") {
		named = append(named, c.String("format"))
	}
	for _, flag := range []string{"json", "text"} {
		if c.Bool(flag) && !slices.Contains(named, flag) {
			named = append(named, flag)
		}
	}
	switch {
	case len(named) == 0 && wantsText(c):
		return "text", nil
	case len(named) == 0:
		return "json", nil
	case !slices.Contains(append([]string{"text", "json"}, further...), named[0]):
		return "", usagef("--format takes text, json or %s, not %.60q", strings.Join(further, " or "), named[0])
	case len(named) > 1:
		return "", usagef("choose one format, not %s", strings.Join(named, " and "))
	default:
		return named[0], nil
	}
}

// progress shows the current step of slow work, on a terminal only.
var progress = progressOn(os.Stderr)

func progressOn(file *os.File) *terminal.Progress {
	if !isTerminal(file) || os.Getenv("TERM") == "dumb" {
		return &terminal.Progress{}
	}
	return &terminal.Progress{To: file, Width: terminal.ScreenOf(file).Width}
}

// endingProgress ends the progress before a result can reach the same terminal, as it may through a pipe too.
func endingProgress(file *os.File) io.Writer {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return file
	}
	return progress.Results(file)
}
