package setup

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	incidentsFlag = "incidents"
	// mostPaths is how many paths are listed before the whole working folder is named instead.
	mostPaths = 8
)

// input is what the folder has of one format.
type input struct {
	ingest.Format
	// paths cover the files, and nothing that is left out.
	paths, files []string
}

func (in input) found() bool {
	return len(in.paths) > 0
}

func (p *Plan) input(flag string) *input {
	return &p.inputs[slices.IndexFunc(p.inputs, func(in input) bool { return in.Flag == flag })]
}

// inputFiles returns the files that the settings cover.
func (p *Plan) inputFiles() map[string]bool {
	var files []string
	for _, in := range p.inputs {
		files = append(files, in.files...)
	}
	return sets.Of(files)
}

func (p *Plan) chooseInputs(surveys []ingest.Survey, charts charts) {
	recognised := sets.Of(filesIn(surveys))
	for _, survey := range surveys {
		wanted := p.wantedFiles(survey, charts)
		addFaultyFiles(survey, wanted, recognised)
		// A path that covered one would have every command read it.
		for _, file := range survey.Unread {
			wanted[file] = false
		}
		in, files := input{Format: survey.Format}, slices.Sorted(maps.Keys(wanted))
		for _, found := range coveringPaths(".", files, wanted, survey.Flag == ingest.CatalogFlag) {
			if isUsableInSettings(found) {
				in.paths = append(in.paths, found)
			} else {
				p.leftOut.add(found, unnameable)
			}
		}
		in.files = sets.Filter(files, func(file string) bool { return wanted[file] })
		p.inputs = append(p.inputs, in)
	}
}

const unnameable = "its name is not UTF-8, or it leads out of this folder, so no setting here can name it"

func isUsableInSettings(file string) bool {
	_, outside := config.Inside(".", file)
	_, missing := os.Stat(file)
	return outside == nil && missing == nil
}

// wantedFiles maps each of the format's files to whether the settings should cover it.
func (p *Plan) wantedFiles(survey ingest.Survey, charts charts) map[string]bool {
	affects := map[string]bool{}
	for _, definition := range survey.Claims.Definitions {
		if len(definition.References) > 0 {
			affects[definition.Entity.Origin.File] = true
		}
	}
	wanted := map[string]bool{}
	for _, file := range survey.Files {
		// Any list with an id and a date reads as incidents.
		isDoubtful := survey.Flag == incidentsFlag && !affects[file] && !survey.MayBeMeantFor(file)
		if wanted[file] = !isDoubtful; isDoubtful {
			p.leftOut.add(file, "rows with an id and a date that affect nothing; add it to incidents if they are such")
		}
	}
	for _, file := range slices.Concat(survey.Files, lostFiles(survey)) {
		if chart := charts.chartOf(file); chart != "" {
			wanted[file] = false
			p.leftOut.firstMention(file)
			p.leftOut.add(path.Join(chart, "Chart.yaml"),
				"a Helm chart; save the output of helm template here, as only the addresses in its values are read")
		}
	}
	return wanted
}

// addFaultyFiles adds to wanted the other files on which the reader has findings, which a folder would bring in.
// Recognised holds the files that have any format.
func addFaultyFiles(survey ingest.Survey, wanted, recognised map[string]bool) {
	folderAndExtension := func(file string) string { return path.Dir(file) + "/*" + path.Ext(file) }
	alike := map[string]int{}
	for file, isWanted := range wanted {
		if isWanted {
			alike[folderAndExtension(file)]++
		}
	}
	var lost []string
	for _, finding := range survey.Claims.Findings {
		_, seen := wanted[finding.File]
		switch {
		case !seen && isOtherJSON(survey.Format, finding):
			// Every command would remark on it. A stray file among exports is no reason to miss later ones, though.
			if recognised[finding.File] || alike[folderAndExtension(finding.File)] <= 0 {
				wanted[finding.File] = false
			}
		case seen || finding.Effect != graph.Lost || finding.File == "":
		case survey.Flag != ingest.CatalogFlag:
			if wanted[finding.File] = false; !recognised[finding.File] {
				lost = append(lost, finding.File)
				alike[folderAndExtension(finding.File)]--
			}
		case len(alike) > 0:
			// The catalog's reader passes over what is not its own, so its fault is a catalog's.
			wanted[finding.File] = true
		}
	}
	// A broken file among as many good ones is one of them, and answers must go on saying that it is lost.
	// The top folder holds files of every purpose.
	for _, file := range lost {
		wanted[file] = alike[folderAndExtension(file)] >= 0 && path.Dir(file) != "."
	}
}

// isOtherJSON reports whether the reader of an export passed over a JSON file as none of its own.
func isOtherJSON(format ingest.Format, finding graph.Finding) bool {
	return format.TriesAnyFile() && finding.Effect == graph.Noted && strings.HasPrefix(finding.Rule, "not-") &&
		path.Ext(finding.File) == ".json"
}

// coveringPaths returns few paths that hold the wanted files of a folder and none of the others. Folders come before
// files, so that later files are read too. A wide path is the highest that fits, as a catalog's files refer to others.
func coveringPaths(folder string, files []string, wanted map[string]bool, wide bool) (paths []string) {
	below, isClean := map[string][]string{}, true
	for _, file := range files {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/")
		entry := path.Join(folder, name)
		below[entry], isClean = append(below[entry], file), isClean && wanted[file]
	}
	for _, entry := range slices.Sorted(maps.Keys(below)) {
		if isWanted, isFile := wanted[entry]; isWanted {
			paths = append(paths, entry)
		} else if !isFile {
			paths = append(paths, coveringPaths(entry, below[entry], wanted, wide)...)
		}
	}
	switch {
	case !isClean || len(paths) == 0:
		return paths
	case wide || len(paths) > mostPaths, folder != "." && (len(paths) > 1 || wanted[paths[0]]):
		return []string{folder}
	default:
		return paths
	}
}
