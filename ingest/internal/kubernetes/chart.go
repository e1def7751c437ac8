package kubernetes

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// This file lets a Helm chart that is not rendered stand as one workload, which needs the addresses in its files.

const chartKind = "Chart"

var (
	valuesFile = regexp.MustCompile(`^values(?:[._-].*)?\.ya?ml$`)
	// ownValue matches the values that describe the chart's own workloads, and nothing that they call.
	ownValue = regexp.MustCompile(`(?i)(?:^|\.)\w*(?:ingress|httproute|image|annotations|labels|probe)(?:\.|$)`)
	// chartVersion matches the end of the label helm.sh/chart.
	chartVersion = regexp.MustCompile(`-v?\d+\.\d+.*$`)

	templateFile = regexp.MustCompile(`\.(?:ya?ml|tpl)$`)
	secretKind   = regexp.MustCompile(`(?m)^kind:\W*Secret\b`)
	// templateVariable takes the name of an item of env, and its value unless a Secret or a ConfigMap has it.
	templateVariable = regexp.MustCompile(`(?m)^\s*- name: ["']?([\w.-]+)["']?\s+value(?:From:\s+\w+KeyRef|: *(.*))`)
)

// addChart takes in a Chart.yaml, if its values or templates hold an address.
func (r *fileReader) addChart(ctx context.Context, chart fields) {
	key := objectKey{address{defaultNamespace, chart.text("name")}, chartKind}
	folder, _, err := r.roots.Find(filepath.FromSlash(path.Dir(r.file.Name)))
	if key.check(chart); err != nil || chart.fault.message != "" {
		return
	}
	isValues := func(file string) bool { return valuesFile.MatchString(filepath.Base(file)) }
	found, findings := r.roots.Walk(ctx, folder, 1, isValues)
	r.findings = append(r.findings, findings...)
	values := container{init: true, origin: r.origin(chart.line)}
	for _, listed := range found {
		file, err := r.beside(filepath.Base(listed.Path))
		if err != nil {
			r.findings = append(r.findings, files.Unreadable(r.roots.Name(listed.Path), err))
			continue
		}
		settings := settingsOfTrees(string(file.Text), false)
		if settings == nil {
			settings = settingsOfLines(string(file.Text))
		}
		for _, v := range settings {
			if !ownValue.MatchString(v.name) && namesTarget(v) {
				v.origin.File = file.Name
				values.variables = append(values.variables, v)
			}
		}
	}
	values.variables = append(values.variables, r.templateVariables(ctx, folder)...)
	if len(values.variables) == 0 {
		return
	}
	values.doubts = []graph.Doubt{{
		Name: "templates", Origin: values.origin,
		Why: `of this Helm chart only values and plain addresses are read; give the output of "helm template" for the rest`,
	}}
	r.charts = append(r.charts, &podSource{objectKey: key, origin: values.origin, containers: []container{values}})
	r.yielded = true
}

// namesTarget reports whether a variable holds a host or a bucket.
func namesTarget(v variable) bool {
	_, isBucket := bucketDoubt(v)
	return isBucket || len(hostsIn(v.name, v.value)) > 0
}

// templateVariables returns what a chart's templates show of addresses without being rendered.
func (r *fileReader) templateVariables(ctx context.Context, chart files.File) (all []variable) {
	folder, _, err := r.roots.Find(filepath.Join(chart.Path, "templates"))
	if err != nil {
		return nil
	}
	const anyDepth = -1
	found, findings := r.roots.Walk(ctx, folder, anyDepth, templateFile.MatchString)
	r.findings = append(r.findings, findings...)
	for _, listed := range found {
		name, _ := filepath.Rel(chart.Path, listed.Path) // The walk began below the chart.
		file, err := r.beside(name)
		if err != nil {
			r.findings = append(r.findings, files.Unreadable(r.roots.Name(listed.Path), err))
		}
		if secretKind.Match(file.Text) {
			continue
		}
		text, origin := string(file.Text), graph.Origin{File: file.Name}
		for _, parts := range templateVariable.FindAllStringSubmatch(text, -1) {
			value := placeholder.ReplaceAllString(cmp.Or(parts[2], unknown), unknown)
			v := variable{name: parts[1], value: quotes.Replace(strings.TrimSpace(value)), origin: origin}
			// The values that fill in a whole variable are read themselves.
			if namesTarget(v) || hidesHost(v) && (v.value != unknown || !strings.Contains(parts[2], ".Values.")) {
				all = append(all, v)
			}
		}
		for _, v := range settingsOfLines(text) {
			v.origin, v.incidental = origin, true
			if !ownValue.MatchString(v.name) && namesTarget(v) {
				all = append(all, v)
			}
		}
	}
	return all
}

// addUnrenderedCharts adds those of which no workload is in the input.
func (c *cluster) addUnrenderedCharts() {
	if len(c.charts) == 0 {
		return
	}
	rendered, namesakes := map[string]bool{}, map[string][]*podSource{}
	for _, source := range c.podSources {
		rendered[chartVersion.ReplaceAllString(source.labels["helm.sh/chart"], "")] = true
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
