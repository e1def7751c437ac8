package kubernetes

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file gives workloads the variables that a kustomization adds, so that an address in an overlay is not missed.
// Like a patch in a file of its own, an overlay only adds: the graph is that of all overlays together.

// kustomization holds the parts of a kustomization.yaml that can change variables.
type kustomization struct {
	// resources and components hold paths, written as in an Origin.
	resources, components []string
	patches               []patch
	replacements          []replacement
	origin                graph.Origin
	transforms
}

// patch adds to the objects that its target selects.
type patch struct {
	target
	// file, unless empty, may hold the operations.
	file string
	// creates is true of a generator that makes its ConfigMap, and unread is set if a file of it was not read.
	creates bool
	unread  graph.Origin
	addition
}

// addition holds containers for a workload, or entries for a ConfigMap.
type addition struct {
	containers []container
	entries    []variable
}

func (a addition) isEmpty() bool {
	return len(a.containers)+len(a.entries) == 0
}

func (r *fileReader) isKustomization() bool {
	name := path.Base(r.file.Name)
	return name == "kustomization.yaml" || name == "kustomization.yml"
}

func (r *fileReader) addKustomization(object fields) {
	folder := path.Dir(r.file.Name)
	paths := func(names ...string) (all []string) {
		for _, name := range names {
			all = append(all, path.Join(folder, name))
		}
		return all
	}
	k := &kustomization{
		origin:     r.origin(object.line),
		resources:  paths(append(object.list("resources"), object.list("bases")...)...),
		components: paths(object.list("components")...),
	}
	k.transforms = transforms{object.text("namePrefix"), object.text("nameSuffix"), object.texts("commonLabels")}
	for item := range object.each("labels") {
		maps.Copy(k.labels, item.texts("pairs"))
	}
	for generator := range object.each("configMapGenerator") {
		k.patches = append(k.patches, r.generated(generator))
	}
	for item := range object.each("replacements") {
		k.replacements = append(k.replacements, r.replacementsIn(item)...)
	}
	for _, field := range []string{"patches", "patchesJson6902", "patchesStrategicMerge"} {
		for item := range object.values[field].Items() {
			given := fieldsOf(item, object.fault)
			p := patch{target: targetOf(given.in("target"))}
			// An item of patchesStrategicMerge is a path or a patch.
			name := cmp.Or(given.text("path"), item.Scalar())
			if given.has("path") || name != "" && !strings.Contains(name, ":") {
				p.file = paths(name)[0]
				k.patches = append(k.patches, p)
			} else {
				if given.has("patch") {
					item = given.values["patch"]
				}
				k.patches = append(k.patches, r.inlinePatches(p, item.Scalar(), item.Line())...)
			}
		}
	}
	r.kustomizations[folder] = k
	r.Yielded = r.Yielded || len(k.replacements) > 0 ||
		slices.ContainsFunc(k.patches, func(p patch) bool { return p.file != "" || !p.isEmpty() })
	r.lose(*object.fault)
}

func targetOf(given fields) target {
	return target{given.text("kind"), given.text("name"), given.text("labelSelector")}
}

// generated returns the entries that a generator gives its ConfigMap.
func (r *fileReader) generated(generator fields) patch {
	p := patch{target: target{kind: "ConfigMap", name: regexp.QuoteMeta(generator.text("name"))}}
	p.creates = generator.text("behavior") != "merge"
	for literal := range generator.values["literals"].Items() {
		name, value, _ := strings.Cut(literal.Scalar(), "=")
		p.entries = append(p.entries, entryOf(name, strings.Trim(value, `"'`), r.origin(literal.Line())))
	}
	read := func(name string) (files.Whole, bool) {
		file, err := r.beside(name)
		if err != nil {
			p.unread = r.origin(generator.line)
			r.Findings = append(r.Findings, noted("missing-configmap", p.unread,
				"the generator's file %s is not read, so dependencies may be missing: %s", redact.Quote(name), err))
		}
		return file, err == nil
	}
	envs := generator.list("envs")
	if generator.has("env") {
		envs = append(envs, generator.text("env"))
	}
	for _, name := range envs {
		file, _ := read(name)
		for i, line := range strings.Split(string(file.Text), "\n") {
			if name, value, found := strings.Cut(strings.TrimSpace(line), "="); found && !strings.HasPrefix(name, "#") {
				p.entries = append(p.entries, entryOf(name, value, graph.Origin{File: file.Name, Line: i + 1}))
			}
		}
	}
	for _, source := range generator.list("files") {
		key, name, found := strings.Cut(source, "=")
		if !found {
			key, name = path.Base(source), source
		}
		if file, ok := read(name); ok {
			origin := graph.Origin{File: file.Name, Line: 1}
			p.entries = append(p.entries, entryOf(key, strings.TrimSpace(string(file.Text)), origin))
		}
	}
	return p
}

// inlinePatches reads a text of operations, or of partial objects that are their own target unless one is given.
func (r *fileReader) inlinePatches(given patch, text string, line int) (all []patch) {
	for _, tree := range (yamljson.Document{Text: []byte(text), Line: line}).Parse() {
		if tree.Fault != nil {
			r.lose(fault{line, "this patch is not valid YAML"})
			continue
		}
		p, value := given, yamljson.Of(tree.Root)
		if value.IsList() {
			p.addition = r.operations(value)
		} else {
			object := objectOf(value)
			if p.target == (target{}) {
				p.name = regexp.QuoteMeta(object.in("metadata").text("name"))
			}
			p.kind = cmp.Or(p.kind, object.text("kind"))
			p.containers = r.podContainers(podTemplate(object.in("spec")).in("spec"))
			p.entries = r.entries(object.in("data"))
		}
		all = append(all, p)
	}
	return all
}

func (r *fileReader) entries(data fields) (all []variable) {
	for _, key := range slices.Sorted(maps.Keys(data.values)) {
		all = append(all, entryOf(key, data.values[key].Scalar(), r.origin(data.values[key].Line())))
	}
	return all
}

// variablesPath matches the places in an object where an operation of JSON Patch may put an address.
var variablesPath = lazy.Regexp(
	`^/data(?:/(.+))?$|[cC]ontainers(?:/[^/]+(?:/(env|envFrom|args|command)(?:/[^/]+(/value)?)?)?)?$|` +
		`/volumes(?:/[^/]+)?$`)

// operations returns what a JSON Patch adds.
func (r *fileReader) operations(list yamljson.Value) (added addition) {
	for item := range list.Items() {
		operation := objectOf(item)
		value, at := operation.values["value"], variablesPath().FindStringSubmatch(operation.text("path"))
		if op := operation.text("op"); at == nil || op != "add" && op != "replace" {
			continue
		}
		switch key, field := at[1], at[2]; {
		case key != "":
			added.entries = append(added.entries, entryOf(key, value.Scalar(), r.origin(item.Line())))
		case at[0] == "/data":
			added.entries = append(added.entries, r.entries(objectOf(value))...)
		case strings.HasPrefix(at[0], "/volumes"):
			added.containers = append(added.containers, r.podContainers(asListField("volumes", value))...)
		case at[3] != "":
			// The variable is known only by its position, so its value counts as an argument would.
			only := container{arguments: []string{value.Scalar()}, origin: r.origin(item.Line())}
			added.containers = append(added.containers, only)
		case field != "":
			added.containers = append(added.containers, r.container(asListField(field, value)))
		default:
			added.containers = append(added.containers, r.containers(asListField("containers", value), "containers")...)
		}
	}
	return added
}

// asListField returns {field: value}, with the value put in a list unless it is one.
func asListField(field string, value yamljson.Value) fields {
	if !value.IsList() && value.Node != nil {
		value = yamljson.Of(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value.Node}})
	}
	return fields{values: map[string]yamljson.Value{field: value}, line: value.Line(), fault: &fault{}}
}

// addOperations keeps a file of JSON Patch, in case a kustomization names it.
func (r *fileReader) addOperations(list yamljson.Value) {
	if added := r.operations(list); !added.isEmpty() {
		r.patchFiles[r.file.Name], r.Yielded = added, true
	}
}
