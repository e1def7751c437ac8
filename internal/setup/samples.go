package setup

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file sets aside the files that look like inputs, but describe nothing that the company runs.

var (
	// testFolders holds the names of the folders of tests and of other people's code.
	testFolders = []string{
		"testdata", "test-data", "test_data", "fixtures", "__fixtures__", "test-fixtures", "__tests__", "__mocks__",
		"__snapshots__", "test", "tests", "e2e", "third_party", "third-party", "bower_components", "site-packages",
		".terraform", ".terragrunt-cache",
	}
	// exampleFolders holds those that count only where there is nothing else.
	exampleFolders = []string{"example", "examples", "sample", "samples"}
)

// sampleEnding takes the word only before the extension, as api.example.com.yaml is no example.
var sampleEnding = lazy.Regexp(
	`(?i)\.(example|sample|template|tmpl|tpl|dist)\.(ya?ml|json|jsonl|ndjson|csv|tsv|prom|tfstate|proto|graphql)$`)

// skipSampleFiles chooses the files to skip by their names, and returns the others.
func (p *Plan) skipSampleFiles(files []string) []string {
	endings := map[string]bool{}
	files = slices.DeleteFunc(files, func(file string) bool {
		ending := sampleEnding().FindString(file)
		if ending != "" {
			endings["*"+ending] = true
			p.leftOut.add(file, "taken for examples or templates; see skip-files")
		}
		return ending != ""
	})
	p.skipFiles = slices.Sorted(maps.Keys(endings))
	return files
}

// folderAmong returns the path of the outermost of a file's folders that has one of the names, or "".
func folderAmong(names []string, file string) (folder string) {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		if folder = path.Join(folder, name); slices.Contains(names, strings.ToLower(name)) {
			return folder
		}
	}
	return ""
}

// skipSamples chooses the folders to skip, and returns what is left without them.
func (p *Plan) skipSamples(
	ctx context.Context, surveys []ingest.Survey, contracts []contract,
) ([]ingest.Survey, []contract) {
	names := slices.Concat(testFolders, exampleFolders)
	isSample := func(file string) bool { return folderAmong(names, file) != "" }
	files := append(filesIn(surveys), filesOf(contracts)...)
	if sets.All(files, isSample) {
		names = testFolders
	}
	for _, survey := range surveys {
		files = append(files, sets.Filter(lostFiles(survey), survey.MayBeMeantFor)...)
	}
	samples := sets.Filter(files, isSample)
	if len(samples) == 0 {
		return surveys, contracts
	}
	for _, file := range samples {
		p.skipFolders = append(p.skipFolders, path.Base(folderAmong(names, file)))
	}
	p.skipFolders = sets.Sorted(p.skipFolders)

	// A Location may name a file in such a folder, and it is then read after all.
	isOnSample := func(finding graph.Finding) bool { return isSample(finding.File) }
	for i, survey := range surveys {
		if slices.ContainsFunc(survey.Files, isSample) || slices.ContainsFunc(survey.Claims.Findings, isOnSample) {
			surveys[i] = p.surveyAs(ctx, survey.Format)
		}
	}
	for _, file := range sets.Without(samples, filesIn(surveys)) {
		p.leftOut.add(folderAmong(names, file), "taken for tests, examples or other people's code; see skip-folders")
	}
	return surveys, slices.DeleteFunc(contracts, func(c contract) bool { return isSample(c.file) })
}

// charts holds the folders of Helm charts.
type charts map[string]bool

func chartsIn(inventory ingest.Inventory) charts {
	found := charts{}
	for _, file := range inventory.Files {
		if path.Base(file) == "Chart.yaml" {
			found[path.Dir(file)] = true
		}
	}
	return found
}

// chartOf returns the outermost chart that has a file among its templates or the charts that it vendors, or "".
// Even a plain file there is only a part of what the chart installs.
func (c charts) chartOf(file string) (chart string) {
	for folder := path.Dir(file); folder != path.Dir(folder); folder = path.Dir(folder) {
		if name := path.Base(folder); (name == "templates" || name == "charts") && c[path.Dir(folder)] {
			chart = path.Dir(folder)
		}
	}
	return chart
}
