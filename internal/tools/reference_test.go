package tools_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

var update = flag.Bool("update", false, "rewrite the generated parts of docs/reference/tools.md")

const referencePage = "../../docs/reference/tools.md"

// The first paragraph under each of these headings is generated. The rest of the page is written by hand.
func TestReferenceIsUpToDate(t *testing.T) {
	page := string(must(os.ReadFile(referencePage)))
	shared := sharedArguments()
	want := withFirstParagraph(page, "## The tools", toolsetTable())
	want = withFirstParagraph(want, "## Shared arguments", argumentTable(shared))
	for _, tool := range tools.Declared() {
		want = withFirstParagraph(want, "### "+tool.Name, tool.Description+"\n"+argumentLine(tool, shared))
	}
	if *update {
		if err := os.WriteFile(referencePage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, page); diff != "" {
		t.Errorf("docs/reference/tools.md is out of date; run: go test ./internal/tools -run TestReference -update\n%s", diff)
	}
	for _, section := range strings.Split(want, "\n### ")[1:] {
		name, _, _ := strings.Cut(section, "\n")
		if !slices.ContainsFunc(tools.Declared(), func(tool tools.Tool) bool { return tool.Name == name }) {
			t.Errorf("docs/reference/tools.md describes %s, which is no tool", name)
		} else if strings.Count(strings.TrimSpace(section), "\n\n") < 2 {
			t.Errorf("describe the answer of %s under its heading in docs/reference/tools.md", name)
		}
	}
}

// withFirstParagraph replaces the paragraph that follows a heading. It appends a heading that the page lacks.
func withFirstParagraph(page, heading, paragraph string) string {
	heading = "\n" + heading + "\n\n"
	before, section, _ := strings.Cut(page, heading)
	if _, rest, found := strings.Cut(section, "\n\n"); found {
		paragraph += "\n" + rest
	}
	return before + heading + paragraph
}

func toolsetTable() string {
	var toolsets []string
	links := map[string][]string{}
	for _, tool := range tools.Declared() {
		if links[tool.Toolset] == nil {
			toolsets = append(toolsets, tool.Toolset)
		}
		links[tool.Toolset] = append(links[tool.Toolset], fmt.Sprintf("[`%s`](#%[1]s)", tool.Name))
	}
	table := "| Toolset | Tools |\n|---|---|\n"
	for _, toolset := range toolsets {
		table += fmt.Sprintf("| `%s` | %s |\n", toolset, strings.Join(links[toolset], ", "))
	}
	return table
}

// argument is a parameter as the manual words it.
type argument struct{ names, meaning string }

func argumentOf(param tools.Param) argument {
	meaning := param.Help
	if values := valuesOf(param); values != "" {
		meaning += ": " + values
	}
	return argument{"`" + strings.Join(param.Names(), "` or `") + "`", meaning}
}

// sharedArguments returns the arguments that several tools declare alike. Of one name it takes the first.
func sharedArguments() (shared []argument) {
	seen := map[argument]bool{}
	for _, tool := range tools.Declared() {
		for _, param := range tool.Params {
			next := argumentOf(param)
			if seen[next] && !slices.ContainsFunc(shared, func(a argument) bool { return a.names == next.names }) {
				shared = append(shared, next)
			}
			seen[next] = true
		}
	}
	return shared
}

func argumentTable(shared []argument) string {
	table := "| Argument | Meaning |\n|---|---|\n"
	for _, a := range shared {
		table += fmt.Sprintf("| %s | %s |\n", a.names, a.meaning)
	}
	return table
}

// argumentLine names a tool's arguments, the required ones in bold, and explains those that are not shared.
func argumentLine(tool tools.Tool, shared []argument) string {
	var listed []string
	for _, param := range tool.Params {
		a := argumentOf(param)
		text := a.names
		if param.Required {
			text = "**" + text + "**"
		}
		if !slices.Contains(shared, a) {
			text += " (" + a.meaning + ")"
		}
		listed = append(listed, text)
	}
	if len(listed) == 0 {
		return "It takes no arguments.\n"
	}
	return "Arguments: " + strings.Join(listed, ", ") + ".\n"
}

// valuesOf returns "" for plain text.
func valuesOf(param tools.Param) string {
	members := "`" + strings.Join(param.Enum, "`, `") + "`"
	switch {
	case param.Type == tools.Integer:
		return fmt.Sprintf("%d to %d, default %d", param.Min, param.Max, param.Default)
	case param.Type == tools.Array && len(param.Enum) == 0:
		return fmt.Sprintf("a list of up to %d", param.Max)
	case param.Type == tools.Array:
		return "a list of " + members
	case param.Type == tools.Boolean:
		return "`true` or `false`"
	case param.Type == tools.Object:
		return "a JSON object"
	case len(param.Enum) > 0:
		return members
	default:
		return ""
	}
}
