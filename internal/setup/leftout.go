package setup

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// mostFaults bounds the faults of single files that are spelt out.
const mostFaults = 5

const (
	pullState     = "terraform state pull > main.tfstate (it holds secrets: keep it out of git)"
	howToLearnWhy = "give one to ccg stats under its flag to learn why"
)

// leftOut holds what looks like an input and is not read, each path with the first cause that was given for it.
type leftOut struct {
	byCause map[string][]string
	// faults holds the files that a reader could not read.
	faults []graph.Finding
	seen   map[string]bool
}

func (l *leftOut) firstMention(file string) bool {
	if l.seen == nil {
		l.seen, l.byCause = map[string]bool{}, map[string][]string{}
	}
	isFirst := !l.seen[file]
	l.seen[file] = true
	return isFirst
}

func (l *leftOut) add(file, cause string) {
	if l.firstMention(file) {
		l.byCause[cause] = append(l.byCause[cause], file)
	}
}

// lines puts the commonest cause first. They are safe for a terminal.
func (l *leftOut) lines() (lines []string) {
	for _, cause := range slices.SortedFunc(maps.Keys(l.byCause), func(a, b string) int {
		return cmp.Or(len(l.byCause[b])-len(l.byCause[a]), cmp.Compare(a, b))
	}) {
		lines = append(lines, words.Some(slices.Sorted(slices.Values(l.byCause[cause])))+": "+cause)
	}
	var rest []string
	for i, fault := range l.faults {
		if i < mostFaults {
			lines = append(lines, fmt.Sprintf("%s: %s", fault.Origin, fault.Message))
		} else {
			rest = append(rest, fault.File)
		}
	}
	if len(rest) > 0 {
		lines = append(lines, words.Some(rest)+": not readable either; "+howToLearnWhy)
	}
	for i, line := range lines {
		lines[i] = render.Printable(line)
	}
	return lines
}

// noteLost adds what the readers passed over or failed on, unless it is an input of some format.
func (p *Plan) noteLost(surveys []ingest.Survey) {
	taken := p.inputFiles()
	var unrecognised []string
	for _, survey := range surveys {
		for _, finding := range survey.Claims.Findings {
			switch {
			case taken[finding.File]:
			case finding.Rule == "git-ignored", finding.Rule == "link-not-followed":
				p.leftOut.add(finding.File, finding.Message)
			case finding.Effect != graph.Lost:
			case !survey.MayBeMeantFor(finding.File):
				unrecognised = append(unrecognised, finding.File)
			case p.leftOut.firstMention(finding.File):
				finding.Message = fmt.Sprintf("not read as %s: %s", survey.Flag, finding.Message)
				p.leftOut.faults = append(p.leftOut.faults, finding)
			}
		}
	}
	for _, file := range slices.DeleteFunc(unrecognised, otherToolsFile().MatchString) {
		p.leftOut.add(file, "in no format that ccg reads, or broken; "+howToLearnWhy)
	}
	for _, survey := range surveys {
		for _, file := range survey.Unread {
			if !taken[file] && !packed().MatchString(file) && !otherToolsFile().MatchString(file) {
				p.leftOut.add(file, "large, and opens like no input; if it is one, add it to "+config.DefaultName)
			}
		}
	}
}

var (
	packed        = lazy.Regexp(`(?i)\.(tgz|(json|jsonl|ndjson|ya?ml|csv|prom|tfstate)\.(gz|zst|bz2|xz|zip))$`)
	kustomization = lazy.Regexp(`^kustomization\.ya?ml$`)
	// otherToolsFile matches what most repositories have, and no one would take for an input.
	otherToolsFile = lazy.Regexp(
		`(^|/)([jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|package-lock|pnpm-lock|\.vscode/[^/]+)\.(json|yaml)$`)
	composeFile = lazy.Regexp(`^(docker-)?compose(\..+)?\.ya?ml$`)
)

// noteUnreadable adds what describes a system in a form that no reader takes.
func (p *Plan) noteUnreadable(inventory ingest.Inventory) {
	for _, folder := range inventory.Foreign {
		p.leftOut.add(folder, "other people's code, which is never searched; name a path in it to have that read")
	}
	for _, file := range inventory.Files {
		switch name := path.Base(file); {
		case folderAmong(testFolders, file) != "":
		case path.Ext(name) == ".tf" && !p.input("terraform").found():
			p.leftOut.add(file, "Terraform's source, where ccg reads its state: "+pullState)
		case packed().MatchString(name):
			p.leftOut.add(file, "compressed; unpack it if it is an input")
		case kustomization().MatchString(name):
			p.leftOut.add(file,
				"not applied, but for the addresses that it adds; for the rest, save kustomize build's output")
		case composeFile().MatchString(name):
			p.leftOut.add(file, "Docker Compose, which ccg does not read")
		}
	}
}
