package kubernetes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// needFinder finds dependencies in the variables of workloads.
type needFinder struct {
	*dns
	// allowance is what is left of maxAddedInAll.
	allowance int
	gaps      gaps
}

// examine sets a workload's needs, doubts, environment and trace name.
func (x *needFinder) examine(w *workload) {
	values := map[string]map[string]string{}
	var previous []container
	for _, r := range w.sources() {
		if slices.EqualFunc(previous, r.containers, sameEnvironment) {
			continue
		}
		previous = r.containers
		name := ""
		for _, c := range r.containers {
			if values[c.name] == nil {
				values[c.name] = map[string]string{}
			}
			x.examineContainer(w, c, values[c.name])
			if !c.init {
				name = cmp.Or(name, traceName(values[c.name]))
			}
		}
		if name != "" && (w.serviceName == "" || r.objectKey == w.objectKey) {
			w.serviceName = name
		}
	}
	for _, r := range w.own {
		for _, c := range r.patched {
			c.init = true // This keeps its variables from setting the workload's environment.
			x.examineContainer(w, c, map[string]string{})
		}
	}
	w.serviceName = cmp.Or(w.serviceName, safeName(w.annotations[telemetryAnnotations+"service.name"]))
	w.addName(w.serviceName)
}

// sameEnvironment is true of one container in two replicas.
func sameEnvironment(a, b container) bool {
	return a.name == b.name && slices.Equal(a.arguments, b.arguments) && len(b.doubts) == 0 &&
		slices.EqualFunc(a.mounts, b.mounts, func(a, b mount) bool { a.origin = b.origin; return a == b }) &&
		slices.EqualFunc(a.imports, b.imports, func(a, b configImport) bool { a.origin = b.origin; return a == b }) &&
		slices.EqualFunc(a.variables, b.variables, func(a, b variable) bool { a.origin = b.origin; return a == b })
}

func (x *needFinder) examineContainer(w *workload, c container, values map[string]string) {
	budget := min(maxAdded, x.allowance)
	e := environment{cluster: x.cluster, workload: w, values: values, budget: budget}
	variables := slices.Concat(e.evaluate(c), e.arguments(c), e.mountedSettings(c))
	if traced := tracedEnvironment(values); traced != "" && !c.init {
		w.id.Environment = cmp.Or(x.environments.Of(traced), graph.EnvironmentNamed(traced))
	}
	x.allowance -= budget - max(e.budget, 0)
	if e.budget < 0 {
		x.gaps.add("limit", w.objectKey, files.Lost("invalid-document", c.origin, fmt.Errorf(
			"the variables of a container of %s are not read: ConfigMaps and $(VAR) add more than "+
				"the limit of %d MiB to it, or %d MiB to all containers", w, maxAdded>>20, maxAddedInAll>>20)))
		return
	}
	for _, source := range c.imports {
		x.examineImport(w, source)
	}
	for _, v := range variables {
		x.examineVariable(w, v)
	}
	for _, m := range c.mounts {
		x.examineMount(w, m)
	}
	for _, source := range c.unread {
		x.doubtSettings(w, source, "a file from which Kustomize generates this ConfigMap is not in the input")
	}
	for _, doubt := range c.doubts {
		w.doubt(doubt)
	}
}

// lacks reports whether a ConfigMap that a workload reads is neither in the input nor generated.
func (x *needFinder) lacks(w *workload, configMap string) bool {
	return x.configMapOf(w, configMap) == nil && !w.hasGenerated(configMap)
}

func (w *workload) hasGenerated(configMap string) bool {
	return slices.ContainsFunc(w.own, func(r *podSource) bool { return slices.Contains(r.generated, configMap) })
}

func (x *needFinder) examineImport(w *workload, source configImport) {
	if source.secret != "" {
		if !x.needOperatorOf(w, source.secret, source.origin) && x.secretKeysOf(w, source.secret) == nil {
			w.doubt(x.doubtOf(w, source, "envFrom takes variables from a Secret that is not in the input"))
		}
	} else if x.lacks(w, source.configMap) && !source.optional {
		x.noteMissingConfigMap(w, source.configMap, source.origin)
		w.doubt(x.doubtOf(w, source, "envFrom takes variables from a ConfigMap that is not in the input"))
	}
}

// needOperatorOf reports whether an operator makes the Secret, and if so adds the need for what it runs.
func (x *needFinder) needOperatorOf(w *workload, secret string, origin graph.Origin) bool {
	operated := x.workloadAt(x.operatorOfSecret[x.locateFor(w, "Secret", secret)])
	if operated != nil {
		w.need(operated, graph.Need{Origin: origin})
	}
	return operated != nil
}

func (x *needFinder) examineVariable(w *workload, v variable) {
	if v.unread {
		w.doubt(graph.Doubt{
			Name: cmp.Or(safeName(v.name), "volumes"), Why: "this file of settings is too large to be read",
			Sort: graph.AnyDatabase, Origin: v.origin,
		})
		return
	}
	if v.secret != "" && x.needOperatorOf(w, v.secret, v.origin) {
		// What is built from this variable leads there too.
		w.doubted[v.name] = true
		return
	}
	if strings.Contains(v.value, "{") {
		v.value = placeholder().ReplaceAllString(v.value, unknown)
	}
	for _, topic := range x.topicsIn(w, v) {
		w.needAddress(string(topic), graph.MatchRef, needBy(v))
	}
	if doubt, found := bucketDoubt(v); found && !v.incidental && !w.hasGenerated(v.configMap) {
		w.doubt(doubt)
	}
	hosts := hostsIn(v.name, v.value)
	for _, h := range hosts {
		x.examineHost(w, v, h)
	}
	switch {
	case len(hosts) > 0 || v.incidental || !hidesHost(v) || w.repeatsDoubt(v) || w.hasGenerated(v.configMap):
	case v.configMap != "" && x.lacks(w, v.configMap):
		x.noteMissingConfigMap(w, v.configMap, v.origin)
		x.doubtVariable(w, v, "the address is in a ConfigMap that is not in the input")
	case v.secret != "":
		x.doubtVariable(w, v, inSecret)
	default:
		x.doubtVariable(w, v, filledIn)
	}
}

func (x *needFinder) examineHost(w *workload, v variable, h host) {
	found := destination{host: h.name}
	if routed := x.routedTo(h); len(routed) > 0 && !linkName().MatchString(v.name) {
		found = destination{workloads: routed}
	} else if !strings.ContainsAny(h.name, ":/") {
		found = x.lookUp(h.name, w.namespace, w.lacksNamespace())
	}
	for _, target := range found.workloads {
		w.need(target, needBy(v))
	}
	switch {
	case found.host == "", v.incidental, linkName().MatchString(v.name):
	case h.certain || found.aliased:
		need := needOfHost(v, h)
		if _, inCluster := withoutClusterDomain(found.host); len(x.services) == 0 && inCluster && !need.Exports {
			// The Service that the input lacks may select any workload.
			need.Sort = cmp.Or(need.Sort, graph.AnyService)
		}
		w.needAddress(strings.ToLower(found.host), 0, need)
	case addressName().MatchString(v.name) || !credentialName().MatchString(v.name):
		x.doubtVariable(w, v, "it holds what may be an address, which is not kept as it may be a credential")
	}
}

func (w *workload) need(target *workload, need graph.Need) {
	if target != w {
		addNeed(w.needs, target, need)
	}
}

func (w *workload) needAddress(address string, match graph.Match, need graph.Need) {
	need.Address, need.Match = address, match
	if len(address) <= graph.MaxRefLength {
		addNeed(w.outsideNeeds, address, need)
	}
}
