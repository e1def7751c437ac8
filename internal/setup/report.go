package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/terminal"
	"github.com/catalog-context-graph/ccg/internal/words"
)

type report []terminal.Section

func (r *report) section(title string, items ...string) {
	*r = append(*r, terminal.Section{Title: title, Items: items})
}

func (r *report) doubts(title string, items ...string) {
	*r = append(*r, terminal.Section{Title: title, Items: items, IsDoubt: true})
}

func (r *report) code(title string, items ...string) {
	*r = append(*r, terminal.Section{Title: title, Items: items, IsCode: true})
}

// Report reads the graph, and says what it can answer and how to connect an agent. Program is ccg's own path.
func (p *Plan) Report(ctx context.Context, program string) ([]terminal.Section, error) {
	var r report
	var inputs, keys []string
	for _, in := range p.inputs {
		if in.found() {
			files := words.Counted(len(in.files), "file", "files")
			inputs = append(inputs, fmt.Sprintf("%-14s %s (%s)", in.Flag, words.Some(in.paths), files))
		}
	}
	for _, choice := range p.keys {
		keys = append(keys, choice.verdicts()...)
	}
	r.section("Inputs", inputs...)
	r.doubts("Left out", p.leftOut.lines()...)
	r.section("Keys", keys...)
	if len(p.contracts) > 0 && !p.written {
		r.section("The graph", "It can be read only once "+contractsFile+" is written.")
	} else if err := p.describeGraph(ctx, &r); err != nil {
		return r, err
	}
	settings, err := filepath.Abs(config.DefaultName)
	if err != nil {
		return r, err
	}
	command, _ := json.Marshal(program) // Strings always encode.
	arguments, _ := json.Marshal([]string{"serve", "--config", settings})
	r.code("Connect an agent (naming "+config.DefaultName+" trusts it, so review changes to it)",
		"claude mcp add ccg -- "+shellWord(program)+" serve --config "+shellWord(settings),
		fmt.Sprintf(`{"mcpServers": {"ccg": {"command": %s, "args": %s}}}`, command, arguments))
	return r, nil
}

// toRead returns what the settings say.
func (p *Plan) toRead() (inputs ingest.Inputs) {
	for _, in := range p.inputs {
		inputs.SetPaths(in.Flag, in.paths)
	}
	set := map[string][]string{}
	var tierNames []string
	for _, choice := range p.keys {
		set[choice.setting] = choice.values()
		tierNames = append(tierNames, choice.tierNames.pairs()...)
	}
	only := func(m keyPurpose) string { return strings.Join(set[m.setting], "") }
	inputs.Keys = ingest.Keys{
		Tier: only(tier), Runbook: only(runbook), PagerDuty: only(pager), Owner: set[owner.setting],
		TierNames: tierNames,
	}
	inputs.Services.AdoptUnknown = p.adopts
	inputs.SkipFolders, inputs.SkipFiles = p.skipFolders, p.skipFiles
	return inputs
}

func (p *Plan) describeGraph(ctx context.Context, r *report) error {
	p.step("building the graph")
	reading, err := load.Files{Inputs: p.toRead()}.Read(ctx)
	if err != nil {
		return err
	}
	store := memory.New(reading.Inputs...)
	status, err := store.Status(ctx)
	if err != nil {
		return err
	}
	entities, edges, err := export.List(ctx, store)
	if err != nil {
		return err
	}
	findings, err := store.Findings(ctx, 1)
	if err != nil {
		return err
	}
	coverage, err := exactCoverage(analysis.New(ctx, store, status))
	if err != nil {
		return err
	}

	size := []string{words.Entities(len(entities)) + " and " + words.Counted(len(edges), "relation", "relations")}
	if slices.ContainsFunc(status.Sources, graph.Source.Incomplete) {
		size = append(size, "Something could not be read, so answers are incomplete until it is mended: see ccg lint")
	}
	if findings.Total > 0 {
		size = append(size, words.Counted(findings.Total, "finding", "findings")+" on the inputs: see ccg lint")
	}
	r.section("The graph", size...)
	needed := mostNeeded(edges)
	can, cannot := answerableQuestions(status, coverage, needed != "")
	r.section("It can answer", can...)
	r.doubts("It cannot answer yet", cannot...)
	var fixes []string
	for _, fix := range coverage.Fixes {
		fixes = append(fixes, fmt.Sprintf("%s (%d): %s", fix.Name, fix.Settles, fix.Fix))
	}
	looseEnds := words.Counted(coverage.LooseEnds, "loose end", "loose ends")
	r.doubts(looseEnds+", where a name matches nothing, and the best fixes", fixes...)
	r.code("Ask it", "ccg query "+firstQuestion(entities, needed))
	return nil
}

var plainWord = lazy.Regexp(`^[\w./:@-]+$`)

// shellWord keeps a name from being run when its line is pasted.
func shellWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
