package kubernetes

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file lets a Helm chart that is not rendered stand as one workload, which needs the addresses in its files.

const chartKind = "Chart"

var (
	valuesFile = lazy.Regexp(`^values(?:[._-].*)?\.ya?ml$`)
	// ownValue matches the values that describe the chart's own workloads, and nothing that they call.
	ownValue = lazy.Regexp(`(?i)(?:^|\.)\w*(?:ingress|httproute|image|annotations|labels|probe)(?:\.|$)`)
	// chartVersion matches the end of the label helm.sh/chart.
	chartVersion = lazy.Regexp(`-v?\d+\.\d+.*$`)

	templateFile = lazy.Regexp(`\.(?:ya?ml|tpl)$`)
	// secretOrTest matches the documents of a template that are not read.
	secretOrTest = lazy.Regexp(`(?m)^[ \t-]*kind:\W*Secret\b|helm\.sh/hook\W+test\b`)
	hasDefault   = lazy.Regexp(`\bdefault +"[^"]`)
	// valueBeforeName takes the two lines of an item of env that are in the less usual order.
	valueBeforeName = lazy.Regexp(`(?m)^[ \t]*- (value:.*)\n[ \t]*(name:.*)`)
	// templateVariable takes the name of an item of env, and its value unless a Secret or a ConfigMap has it.
	templateVariable = lazy.Regexp(
		`(?m)^[ \t]*- name: ["']?([\w.-]+)["']?(?:\s+#.*)*\s+value(?:From:\s+\w+KeyRef|: *(.*))`)
)

// addChart takes in a Chart.yaml, if its values or templates hold an address.
func (r *fileReader) addChart(chart fields) {
	key := objectKey{address{defaultNamespace, chart.text("name")}, chartKind}
	key.check(chart)
	if chart.failed() {
		return
	}
	const anyDepth = -1
	c := container{init: true, origin: r.origin(chart.line)}
	for _, file := range r.filesIn(".", 1, valuesFile()) {
		c.variables = append(c.variables, variablesInValues(file)...)
	}
	// A library's templates run in the charts that include them.
	if chart.text("type") != "library" {
		for _, file := range r.filesIn("templates", anyDepth, templateFile()) {
			c.variables = append(c.variables, variablesInTemplate(file)...)
		}
	}
	if len(c.variables) == 0 {
		return
	}
	const why = `of this Helm chart only values and plain addresses are read; ` +
		`give the output of "helm template" for the rest`
	c.doubts = []graph.Doubt{{Name: "templates", Why: why, Origin: c.origin}}
	r.charts = append(r.charts, &podSource{objectKey: key, origin: c.origin, containers: []container{c}})
	r.Yielded = true
}

// filesIn reads the files with a wanted name in a folder beside this file.
func (r *fileReader) filesIn(name string, depth int, wanted *regexp.Regexp) (all []files.Whole) {
	folder, _, err := r.roots.Find(filepath.Join(filepath.Dir(r.file.Name), name))
	if err != nil {
		return nil
	}
	isWanted := func(path string) bool { return wanted.MatchString(filepath.Base(path)) }
	found, findings := r.roots.Walk(r.ctx, folder, depth, isWanted)
	r.Findings = append(r.Findings, findings...)
	for _, listed := range found {
		below, _ := filepath.Rel(folder.Path, listed.Path) // The walk began at the folder.
		if file, err := r.beside(filepath.Join(name, below)); err != nil {
			r.Findings = append(r.Findings, files.Unreadable(r.roots.Name(listed.Path), err))
		} else {
			all = append(all, file)
		}
	}
	return all
}

func variablesInValues(file files.Whole) []variable {
	settings := settingsOfTrees(string(file.Text), false)
	if settings == nil {
		settings = settingsOfLines(string(file.Text))
	}
	for i := range settings {
		settings[i].origin.File = file.Name
	}
	return sets.Filter(settings, func(v variable) bool { return !ownValue().MatchString(v.name) && namesTarget(v) })
}

// namesTarget reports whether a variable holds a host or a bucket.
func namesTarget(v variable) bool {
	_, isBucket := bucketDoubt(v)
	return isBucket || len(hostsIn(v.name, v.value)) > 0
}

// variablesInTemplate returns what a template shows of addresses without being rendered.
func variablesInTemplate(file files.Whole) (all []variable) {
	for document := range strings.SplitSeq(string(file.Text), "\n---") {
		if !secretOrTest().MatchString(document) {
			all = append(all, variablesInDocument(document, graph.Origin{File: file.Name})...)
		}
	}
	return all
}

func variablesInDocument(text string, origin graph.Origin) (all []variable) {
	nameFirst := valueBeforeName().ReplaceAllString(text, "- $2\n  $1")
	for _, parts := range templateVariable().FindAllStringSubmatch(nameFirst, -1) {
		value, _, _ := strings.Cut(placeholder().ReplaceAllString(cmp.Or(parts[2], unknown), unknown), " #")
		v := variable{name: parts[1], value: quotes.Replace(strings.TrimSpace(value)), origin: origin}
		// The values that fill in a whole variable are read themselves, but a default is not among them.
		inValues := v.value == unknown && strings.Contains(parts[2], ".Values.") && !hasDefault().MatchString(parts[2])
		if namesTarget(v) || hidesHost(v) && !inValues {
			all = append(all, v)
		}
	}
	for _, v := range settingsOfLines(text) {
		v.origin, v.incidental = origin, true
		if !ownValue().MatchString(v.name) && slices.ContainsFunc(hostsIn(v.name, v.value), mayBeInCluster) {
			all = append(all, v)
		}
	}
	return all
}

// mayBeInCluster keeps a link in a template's comment from making a workload of the chart.
func mayBeInCluster(h host) bool {
	_, qualified := withoutClusterDomain(h.name)
	return qualified || !topLevelDomain().MatchString(strings.TrimPrefix(path.Ext(h.name), "."))
}

// addUnrenderedCharts adds those of which no workload is in the input.
func (c *cluster) addUnrenderedCharts() {
	if len(c.charts) == 0 {
		return
	}
	rendered, namesakes := map[string]bool{}, map[string][]*podSource{}
	for _, source := range c.podSources {
		rendered[chartVersion().ReplaceAllString(source.labels["helm.sh/chart"], "")] = true
		namesakes[source.name] = append(namesakes[source.name], source)
	}
	for _, chart := range slices.DeleteFunc(c.charts, func(chart *podSource) bool { return rendered[chart.name] }) {
		for _, source := range namesakes[chart.name] {
			source.patched = append(source.patched, chart.containers...)
		}
		if namesakes[chart.name] == nil {
			c.podSources = append(c.podSources, chart)
		}
	}
}
