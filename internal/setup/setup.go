// Package setup does the work of ccg init: it finds the inputs in the working folder, works out
// the company's keys, writes the settings, and says what the graph can answer.
package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// Plan is what init would write.
type Plan struct {
	// inputs has a row for each format of files, found or not.
	inputs      []input
	skipFolders []string
	skipFiles   []string
	step        Step
	keys        []keyChoice
	// contracts holds those that contractsFile is to name, as there is no catalog that could.
	contracts []contract
	// adopts is true when no catalog names the services that the calls are between.
	adopts  bool
	leftOut leftOut
	written bool
}

// Step is told what is being done.
type Step func(format string, values ...any)

// Look reads the working folder as each format, and changes nothing. It fails if there is no input.
func Look(ctx context.Context, step Step) (*Plan, error) {
	step("listing the files")
	p, inventory := &Plan{step: step}, ingest.TakeInventory(ctx)
	inventory.Files = p.skipSampleFiles(inventory.Files)
	var surveys []ingest.Survey
	for _, format := range ingest.FileFormats() {
		surveys = append(surveys, p.surveyAs(ctx, format))
	}
	step("looking for contracts")
	contracts := findContracts(inventory, surveys)
	surveys, contracts = p.skipSamples(ctx, surveys, contracts)
	p.chooseInputs(surveys, chartsIn(inventory))
	p.placeContracts(contracts)
	p.noteBrokenContracts(inventory)
	p.noteLost(surveys)
	p.noteUnreadable(inventory)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.inputs, input.found) {
		return nil, p.errNoInput()
	}
	p.keys = chooseKeys(surveys)
	p.adopts = p.input(ingest.CallsFlag).found() && !slices.ContainsFunc(catalogOf(surveys).Definitions, isComponent)
	return p, nil
}

func (p *Plan) surveyAs(ctx context.Context, format ingest.Format) ingest.Survey {
	p.step("looking for inputs: %s", format.Flag)
	return format.Survey(ctx, p.skipFolders, p.skipFiles)
}

// filesIn returns the files that have any format.
func filesIn(surveys []ingest.Survey) (files []string) {
	for _, survey := range surveys {
		files = append(files, survey.Files...)
	}
	return files
}

// lostFiles returns those of which the reader lost a part.
func lostFiles(survey ingest.Survey) (files []string) {
	for _, finding := range survey.Claims.Findings {
		if finding.Effect == graph.Lost {
			files = append(files, finding.File)
		}
	}
	return files
}

func catalogOf(surveys []ingest.Survey) graph.Claims {
	at := slices.IndexFunc(surveys, func(survey ingest.Survey) bool { return survey.Flag == ingest.CatalogFlag })
	return surveys[at].Claims
}

func isComponent(definition *graph.Definition) bool {
	return definition.Entity.Ref.Is(graph.KindComponent)
}

func (p *Plan) errNoInput() error {
	lines := []string{
		"nothing in this folder gives a graph, so nothing is written. Any of these would:",
		"  a catalog: Backstage's catalog-info.yaml files, or an EventCatalog or Autocatalog folder",
		"  manifests: kubectl get deploy,sts,ds,cronjob,svc,cm -A -o json > cluster.json",
		"  state: " + pullState,
		"  calls: traces from OTLP, Jaeger or Zipkin as JSON, or a service graph's metrics",
		"  contracts: AsyncAPI, OpenAPI, gRPC or GraphQL definitions",
		"Save one here and run ccg init again, or ask a server:",
		"  ccg stats --backstage URL",
		"  ccg stats --prometheus URL --adopt-unknown",
	}
	if notes := p.leftOut.lines(); len(notes) > 0 {
		lines = append(lines, "Left out:", "  "+strings.Join(notes, "\n  "))
	}
	return errors.New(strings.Join(lines, "\n"))
}
