package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

func (r *Report) summary() string {
	if len(r.Findings) == 0 && r.Complete {
		return "No contract changed, nothing was removed, and there is no new cycle"
	}
	counts := fmt.Sprintf("%d breaking, %d suspicious, %d additive, %d info",
		r.Breaking, r.Suspicious, r.Additive, r.Info)
	if r.Accepted > 0 {
		counts += fmt.Sprintf("; %d accepted", r.Accepted)
	}
	return counts
}

func (r *Report) verdicts() []Verdict {
	return slices.Concat(r.Messages, r.APIs)
}

// subject names the entity, and the operations and the field if there are any.
func (f Finding) subject() string {
	parts := []string{string(f.Ref), words.Listed(f.Operations, 3, len(f.Operations)), f.Path}
	return strings.Join(sets.Without(parts, []string{""}), " ")
}

func (f Finding) headline() string {
	return fmt.Sprintf("%s: %s: %s", f.Class, f.subject(), f.Message)
}

func (f Finding) place(style func(string) string) string {
	place := style(graph.Origin{File: f.File, Line: f.Line}.String())
	if f.InOld {
		place += " of the old version"
	}
	return place
}

// describeReach says whom a finding reaches, with those that were seen using its operations apart.
func (f Finding) describeReach(style func(string) string) (sentences []string) {
	if len(f.Seen) == 0 && len(f.Consumers) > 0 {
		return []string{"reaches " + listed(f.Consumers, style)}
	}
	unsure := slices.DeleteFunc(slices.Clone(f.Consumers), func(ref graph.Ref) bool {
		return slices.Contains(f.OnlyDeclared, ref) ||
			slices.ContainsFunc(f.Seen, func(caller analysis.OperationCaller) bool { return caller.Ref == ref })
	})
	seen := words.ListedAs(f.Seen, mostListed, len(f.Seen), func(caller analysis.OperationCaller) string {
		requests := words.Counted(int(math.Ceil(caller.Requests)), "request", "requests")
		return fmt.Sprintf("%s (%s)", style(string(caller.Ref)), requests)
	})
	for _, group := range [][2]string{
		{"seen using it: ", seen}, {"may use it: ", listed(unsure, style)},
		{"only declared: ", listed(f.OnlyDeclared, style)},
	} {
		if group[1] != "" {
			sentences = append(sentences, group[0]+group[1])
		}
	}
	return sentences
}

// Text returns the report for a terminal or a log.
func (r *Report) Text() []byte {
	var text []byte
	line := func(format string, values ...any) {
		text = fmt.Appendln(text, render.Printable(fmt.Sprintf(format, values...)))
	}
	for _, finding := range r.Findings {
		line("%s [%s]", finding.headline(), finding.Rule)
		if finding.File != "" {
			line("  at %s", finding.place(plain))
		}
		for _, sentence := range finding.describeReach(plain) {
			line("  %s", sentence)
		}
		if len(finding.Handlers) > 0 {
			line("  handled by %s", listed(finding.Handlers, plain))
		}
		if finding.Payload != nil {
			line("  shown by %s", finding.Payload)
		}
		if finding.Accepted != "" {
			line("  accepted: %s", finding.Accepted)
		}
	}
	for _, message := range r.verdicts() {
		line("%s compatible: %s", message.Ref, message.Compatible)
	}
	for _, reviewer := range r.Reviewers {
		line("review: %s, for %s", reviewer.Ref, listed(reviewer.Owns, plain))
	}
	for _, gap := range r.gapsAndLooseEnds() {
		line("%s", gap)
	}
	line("%s", r.summary())
	return text
}

// commentBytes bounds each part of the Markdown, as GitHub takes comments of up to 65,536 characters.
const commentBytes = 12_000

// Markdown returns the report as a pull request's comment.
func (r *Report) Markdown() []byte {
	const table = "| Class | Entity | Change | Reaches |\n|---|---|---|---|\n"
	const unsafe = "**Not shown to be safe.** If a change is intended, accept it with its line and a reason:\n\n"
	item := func(text string) string { return "- " + render.MarkdownCode(text) }
	return slices.Concat(
		fmt.Appendf(nil, "### ccg check: %s\n", r.summary()),
		markdownPart(table, r.Findings, Finding.tableRow),
		markdownPart(unsafe, r.Unaccepted(), item),
		markdownPart("**Compatible**\n\n", r.verdicts(), func(verdict Verdict) string {
			return fmt.Sprintf("%s: %s", item(string(verdict.Ref)), verdict.Compatible)
		}),
		markdownPart("**Should review**\n\n", r.Reviewers, func(team Reviewer) string {
			return item(string(team.Ref)) + ", for " + listed(team.Owns, render.MarkdownCode)
		}),
		markdownPart("**Not known**\n\n", r.gapsAndLooseEnds(), item),
	)
}

// markdownPart writes a line for each row while there is room, and nothing if there is no row.
func markdownPart[T any](head string, rows []T, line func(T) string) []byte {
	if len(rows) == 0 {
		return nil
	}
	var lines []byte
	for i, row := range rows {
		next := line(row)
		if len(lines)+len(next) > commentBytes {
			lines = fmt.Appendf(lines, "\n%d more are left out; `--format json` has them all.\n", len(rows)-i)
			break
		}
		lines = append(lines, next+"\n"...)
	}
	return append([]byte("\n"+head), lines...)
}

func (f Finding) tableRow() string {
	change := cell(f.Message)
	if f.Ref.Is(graph.KindAPI) && f.File != "" {
		change += "<br>at " + f.place(cell)
	}
	if f.Payload != nil && len(f.Payload) < commentBytes/20 {
		change += "<br>shown by " + cell(string(f.Payload))
	}
	if f.Accepted != "" {
		change += "<br>accepted: " + cell(f.Accepted)
	}
	f.Consumers = slices.Concat(f.Consumers, f.Handlers)
	reach := strings.TrimPrefix(strings.Join(f.describeReach(cell), "<br>"), "reaches ")
	return fmt.Sprintf("| %s | %s | %s | %s |", f.Class, cell(f.subject()), change, reach)
}

// cell is code for a table, which splits at a bar even within a span.
func cell(text string) string {
	return render.MarkdownCode(strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(text))
}

func plain(text string) string {
	return text
}

const mostListed = 10

func listed[T ~string](refs []T, style func(string) string) string {
	return words.ListedAs(refs, mostListed, len(refs), func(ref T) string { return style(string(ref)) })
}
