package kubernetes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	selectors "k8s.io/apimachinery/pkg/labels"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file applies kustomizations to the workloads in their resources.

// mostIncluded bounds the workloads that kustomizations include, as bases in bases multiply them.
const mostIncluded = 1 << 20

// transforms is what a kustomization adds to the names and labels of its resources.
type transforms struct {
	prefix, suffix string
	labels         map[string]string
}

// included is a workload with the names and labels that kustomizations have given it. A patch's target may
// select it by those of any earlier layer too.
type included struct {
	*podSource
	transforms
	earlier *included
}

func (in *included) transformed(m transforms) *included {
	if m.prefix+m.suffix == "" && len(m.labels) == 0 {
		return in
	}
	m = transforms{m.prefix + in.prefix, in.suffix + m.suffix, selectors.Merge(in.transforms.labels, m.labels)}
	return &included{in.podSource, m, in}
}

// target selects objects. An empty field selects all.
type target struct {
	kind, name, labels string
}

// selection is a target that is ready for use.
type selection struct {
	kind   string
	name   *regexp.Regexp
	labels selectors.Selector
}

// compile selects nothing for a faulty target, which Kustomize would refuse.
func (t target) compile() selection {
	name, nameErr := regexp.Compile("^(?:" + cmp.Or(t.name, ".*") + ")$")
	labels, labelsErr := selectors.Parse(t.labels)
	if nameErr != nil || labelsErr != nil {
		return selection{name: regexp.MustCompile(`^$`), labels: selectors.Nothing()}
	}
	return selection{t.kind, name, labels}
}

func (s selection) hasName(in *included, name string) bool {
	return in != nil && (s.name.MatchString(in.prefix+name+in.suffix) || s.hasName(in.earlier, name))
}

func (s selection) hasLabels(in *included) bool {
	return in != nil && (s.labels.Matches(selectors.Set(in.transforms.labels)) || s.hasLabels(in.earlier))
}

func (s selection) hasWorkload(in *included) bool {
	return cmp.Or(s.kind, in.kind) == in.kind && s.hasName(in, in.name) && s.hasLabels(in)
}

func (s selection) hasConfigMap(in *included, name string) bool {
	return name != "" && cmp.Or(s.kind, "ConfigMap") == "ConfigMap" && s.hasName(in, name)
}

// overlays is the work of applying all kustomizations.
type overlays struct {
	*cluster
	byPath map[string][]*podSource
	// built holds the workloads of each kustomization that has been begun.
	built  map[string][]*included
	budget int
	// onlyPatches is true of an object in a patch file whose name is no workload's.
	onlyPatches map[*podSource]bool
}

func (c *cluster) kustomize() []graph.Finding {
	o := overlays{c, map[string][]*podSource{}, map[string][]*included{}, mostIncluded, map[*podSource]bool{}}
	for _, source := range c.podSources {
		for at := source.origin.File; len(c.kustomizations) > 0; at = path.Dir(at) {
			o.byPath[at] = append(o.byPath[at], source)
			if at == path.Dir(at) {
				break
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(c.kustomizations)) {
		o.build(folder)
		if o.budget < 0 {
			return []graph.Finding{files.Lost("invalid-document", c.kustomizations[folder].origin,
				fmt.Errorf("kustomizations include more than the limit of %d workloads", mostIncluded))}
		}
	}
	c.podSources = slices.DeleteFunc(c.podSources, func(source *podSource) bool { return o.onlyPatches[source] })
	return nil
}

// build returns the workloads at a path, after applying its kustomization if it has one.
func (o *overlays) build(folder string) (all []*included) {
	if o.kustomizations[folder] == nil {
		return o.untransformed(folder)
	}
	if known, begun := o.built[folder]; begun {
		return known
	}
	o.built[folder] = nil
	parts := o.reachable(folder, func(k *kustomization) []string { return k.components })
	for _, k := range parts {
		for _, resource := range k.resources {
			more := o.build(resource)
			o.budget -= len(more)
			if o.budget < 0 {
				return nil
			}
			all = append(all, more...)
		}
	}
	var patches []patch
	for _, k := range slices.Backward(parts) {
		for i := range all {
			all[i] = all[i].transformed(k.transforms)
		}
		patches = append(patches, k.patches...)
	}
	// A patch may add the container that takes in a ConfigMap, so containers come first.
	readers := slices.Clone(all)
	for _, p := range patches {
		o.addContainers(p, all)
		readers = append(readers, o.untransformed(p.file)...)
	}
	for _, p := range patches {
		p.entries = slices.Concat(p.entries, o.patchFiles[p.file].entries)
		p.addEntries(readers)
	}
	for _, k := range parts {
		for _, r := range k.replacements {
			o.replace(r, folder, readers)
		}
	}
	o.built[folder] = all
	return all
}

func (o *overlays) untransformed(at string) (all []*included) {
	for _, source := range o.byPath[at] {
		all = append(all, &included{podSource: source, transforms: transforms{labels: source.labels}})
	}
	return all
}

// reachable returns a folder's kustomization and all that it leads to, each once.
func (c *cluster) reachable(folder string, next func(*kustomization) []string) []*kustomization {
	all := []*kustomization{c.kustomizations[folder]}
	for i := 0; i < len(all); i++ {
		for _, to := range next(all[i]) {
			if k := c.kustomizations[to]; k != nil && !slices.Contains(all, k) {
				all = append(all, k)
			}
		}
	}
	return all
}

func (o *overlays) addContainers(p patch, all []*included) {
	selected := func(t target) []*included { return sets.Filter(all, t.compile().hasWorkload) }
	if containers := slices.Concat(p.containers, o.patchFiles[p.file].containers); len(containers) > 0 {
		for _, in := range selected(p.target) {
			in.patched = append(in.patched, containers...)
		}
	}
	for _, partial := range o.byPath[p.file] {
		namesake := target{kind: partial.kind, name: regexp.QuoteMeta(partial.name)}
		for _, in := range selected(cmp.Or(p.target, namesake)) {
			// Objects of one name are merged anyway.
			if in.name == partial.name {
				o.onlyPatches[partial] = false
				continue
			}
			in.patched = append(in.patched, partial.containers...)
			if _, known := o.onlyPatches[partial]; !known {
				o.onlyPatches[partial] = true
			}
		}
	}
}

// addEntries gives a ConfigMap's entries to the workloads that read it.
func (p patch) addEntries(all []*included) {
	if len(p.entries) == 0 && p.unread == (graph.Origin{}) {
		return
	}
	s := p.compile()
	for _, in := range all {
		for _, c := range slices.Concat(in.containers, in.patched) {
			taken := container{origin: c.origin}
			reads := func(configMap string) bool {
				if !s.hasConfigMap(in, configMap) {
					return false
				}
				if p.unread != (graph.Origin{}) {
					taken.unread = append(taken.unread, configImport{configMap: configMap, origin: p.unread})
				}
				if p.creates {
					in.generated = append(in.generated, configMap)
				}
				return true
			}
			for _, source := range c.imports {
				if reads(source.configMap) {
					for _, entry := range p.entries {
						taken.variables = append(taken.variables, entry.as(source.prefix+entry.name))
					}
				}
			}
			for _, v := range c.variables {
				if reads(v.configMap) {
					for _, entry := range entriesNamed(p.entries, v.key) {
						taken.variables = append(taken.variables, entry.as(v.name))
					}
				}
			}
			for _, m := range c.mounts {
				if reads(m.configMap) {
					taken.files = append(taken.files, entriesNamed(p.entries, m.key)...)
				}
			}
			if len(taken.variables)+len(taken.files)+len(taken.unread) > 0 {
				in.patched = append(in.patched, taken)
			}
		}
	}
}

// entriesNamed returns all for an empty key.
func entriesNamed(entries []variable, key string) []variable {
	return sets.Filter(entries, func(v variable) bool { return key == "" || v.name == key })
}

func (v variable) as(name string) variable {
	v.name = name
	return v
}
