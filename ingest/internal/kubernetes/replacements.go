package kubernetes

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// replacement copies a field of one object into a field of others.
type replacement struct {
	// literal, unless empty, stands in for the source.
	literal                             string
	sourceKind, sourceName, sourceField string
	target
	rejected []target
	field    string
	from, to piece
	origin   graph.Origin
}

// piece is a part of a value between delimiters, or without a delimiter all of it.
type piece struct {
	delimiter string
	index     int
}

func pieceOf(options fields) piece {
	index, _ := strconv.Atoi(options.text("index")) // The default is zero.
	return piece{options.values["delimiter"].Scalar(), index}
}

func (p piece) of(value string) string {
	if p.delimiter == "" {
		return value
	}
	if parts := strings.Split(value, p.delimiter); p.index >= 0 && p.index < len(parts) {
		return parts[p.index]
	}
	return unknown
}

func (p piece) set(whole, value string) string {
	switch parts := strings.Split(whole, p.delimiter); {
	case p.delimiter == "":
		return value
	case p.index < 0:
		return value + p.delimiter + whole
	case p.index >= len(parts):
		return whole + p.delimiter + value
	default:
		parts[p.index] = value
		return strings.Join(parts, p.delimiter)
	}
}

var (
	dataField = lazy.Regexp(`^data\.\[?(.+?)\]?$`)
	// containerField matches a container's variable or argument, and takes the variable's name if it is given.
	containerField = lazy.Regexp(
		`[cC]ontainers\..+\.(?:env\.\[name=(.+)\]\.value|env\.[\d*]+\.value|(?:args|command)\..+)$`)
)

// replacementsIn reads an item of replacements, which may name a file of them.
func (r *fileReader) replacementsIn(item fields) (all []replacement) {
	if !item.has("path") {
		return replacementsOf(item, r.origin(item.line))
	}
	file, err := r.beside(item.text("path"))
	if err != nil {
		r.lose(fault{item.line, "this file of replacements is not read: " + err.Error()})
		return nil
	}
	root, broken := yamljson.Parse(file.Text, 1)
	if broken != nil {
		r.lose(fault{item.line, "this file of replacements is not valid YAML"})
		return nil
	}
	for listed := range asListField("all", yamljson.Of(root)).each("all") {
		all = append(all, replacementsOf(listed, graph.Origin{File: file.Name, Line: listed.line})...)
	}
	return all
}

func replacementsOf(item fields, origin graph.Origin) (all []replacement) {
	source := item.in("source")
	for given := range item.each("targets") {
		r := replacement{
			literal: item.text("sourceValue"), sourceKind: source.text("kind"), sourceName: source.text("name"),
			sourceField: cmp.Or(source.text("fieldPath"), "metadata.name"), target: targetOf(given.in("select")),
			from: pieceOf(source.in("options")), to: pieceOf(given.in("options")), origin: origin,
		}
		for rejected := range given.each("reject") {
			if t := targetOf(rejected); t != (target{}) {
				r.rejected = append(r.rejected, t)
			}
		}
		for _, r.field = range given.list("fieldPaths") {
			all = append(all, r)
		}
	}
	return all
}

// valuesAt returns the values that a ConfigMap's entry may have in a kustomization, or else only unknown.
func (o *overlays) valuesAt(folder, configMap, field string) (values []string) {
	parts := dataField().FindStringSubmatch(field)
	if parts == nil {
		return []string{unknown}
	}
	key := strings.ReplaceAll(parts[1], `\.`, ".")
	for _, namespace := range slices.Sorted(maps.Keys(o.namespacesOf[kindAndName{"ConfigMap", configMap}])) {
		if entry, found := o.configMaps[addressOf(namespace, configMap)][key]; found {
			values = append(values, entry.value)
		}
	}
	includes := func(k *kustomization) []string { return slices.Concat(k.resources, k.components) }
	for _, k := range o.reachable(folder, includes) {
		for _, p := range k.patches {
			if p.kind != "ConfigMap" || p.name != regexp.QuoteMeta(configMap) {
				continue
			}
			for _, entry := range entriesNamed(slices.Concat(p.entries, o.patchFiles[p.file].entries), key) {
				values = append(values, entry.value)
			}
		}
	}
	if values == nil {
		return []string{unknown}
	}
	return values
}

func (o *overlays) replace(r replacement, folder string, all []*included) {
	values := []string{unknown}
	switch {
	case r.literal != "":
		values = []string{r.literal}
	case r.sourceField == "metadata.name" && r.sourceName != "":
		values = []string{r.sourceName}
	case cmp.Or(r.sourceKind, "ConfigMap") == "ConfigMap":
		values = o.valuesAt(folder, r.sourceName, r.sourceField)
	}
	for _, rejected := range r.rejected {
		all = slices.DeleteFunc(slices.Clone(all), rejected.compile().hasWorkload)
	}
	selected := r.compile()
	for _, value := range values {
		value = r.from.of(value)
		if key := dataField().FindStringSubmatch(r.field); key != nil {
			p := patch{target: r.target}
			for _, old := range o.valuesAt(folder, r.name, r.field) {
				p.entries = append(p.entries, variable{name: key[1], value: r.to.set(old, value), origin: r.origin})
			}
			p.addEntries(all)
		} else if at := containerField().FindStringSubmatch(r.field); at != nil {
			for _, in := range all {
				if selected.hasWorkload(in) {
					in.patched = append(in.patched, o.replaced(r, in, at[1], value))
				}
			}
		}
	}
}

// replaced returns what a replacement adds to a workload. The name is empty for an argument, or a variable's position.
func (o *overlays) replaced(r replacement, in *included, name, value string) container {
	added := container{origin: r.origin}
	if name != "" {
		old := ""
		for _, c := range slices.Concat(in.containers, in.patched) {
			for _, v := range entriesNamed(c.variables, name) {
				old = v.value
			}
		}
		added.variables = []variable{{name: name, value: r.to.set(old, value), origin: r.origin}}
	} else {
		if isCredentialFlag(r.sourceField) {
			value = unknown
		}
		added.arguments = []string{value}
	}
	// A Service's name or address is likely called, whatever the place is named.
	service := ""
	if r.sourceKind == "Service" {
		service = r.sourceName
	} else if name == "" && o.hasService(value) {
		service = value
	}
	if service != "" || name == "" && value == unknown {
		added.doubts = []graph.Doubt{{
			Name: cmp.Or(safeName(service), safeName(r.sourceName), "replacements"), Origin: r.origin,
			Why:   "a replacement of Kustomize copies what may be an address",
			Hints: []string{cmp.Or(service, r.sourceName)},
		}}
	}
	return added
}
