package kubernetes

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

const (
	// maxValue bounds an entry of a ConfigMap.
	maxValue = 64 << 10
	// maxAdded bounds what ConfigMaps and $(VAR) add to one container, and
	// maxAddedInAll to all of them. Each variable counts for variableCost more.
	maxAdded      = 2 << 20
	maxAddedInAll = 256 << 20
	variableCost  = 128
)

// These stand in a value for a part that is not known. No host has them.
const (
	// unknown comes from a Secret, from outside the input, or from a template.
	unknown = "\x00"
	// perPod is a pod's own name or address, or its node's.
	perPod = "\x01"
)

var (
	reference   = lazy.Regexp(`\$\$|\$\([^$()]+\)`)
	placeholder = lazy.Regexp(`\$?\{\{[^{}]*\}\}|\$\{[^{}]*\}`)
	subscripted = lazy.Regexp(`^metadata\.(labels|annotations)\[['"](.+)['"]\]$`)
)

// environment works out a container's variables as the kubelet does.
type environment struct {
	*cluster
	workload *workload
	// values holds those of the container's earlier occurrences too, which a patch may use.
	values map[string]string
	// budget is the bytes that may still be added. Past the limit it is negative.
	budget int
}

// evaluate returns the variables that one occurrence of a container sets, with their final values.
func (e *environment) evaluate(c container) []variable {
	var set []variable
	for _, source := range c.imports {
		entries := e.entriesOf(source)
		if !e.spend(variableCost * len(entries)) {
			return nil
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			v := entries[key]
			v.name = source.prefix + key
			if !e.spend(len(v.name) + len(v.value)) {
				return nil
			}
			e.values[v.name], set = v.value, append(set, v)
		}
	}
	for _, v := range c.variables {
		if value, found := e.valueOf(v); found {
			v.value = value
			e.values[v.name], set = value, append(set, v)
		}
	}
	return slices.DeleteFunc(set, func(v variable) bool { return e.values[v.name] != v.value })
}

// entriesOf returns what envFrom takes in. Of a Secret only the keys are known.
func (e *environment) entriesOf(source configImport) map[string]variable {
	if source.secret == "" {
		return e.configMapOf(e.workload, source.configMap)
	}
	entries := map[string]variable{}
	for _, key := range e.secretKeysOf(e.workload, source.secret) {
		entries[key] = variable{value: unknown, secret: source.secret, origin: source.origin}
	}
	return entries
}

func (e *environment) spend(bytes int) bool {
	e.budget -= bytes
	return e.budget >= 0
}

// valueOf finds nothing for an optional reference to what is absent.
func (e *environment) valueOf(v variable) (value string, found bool) {
	switch {
	case v.field != "":
		value = e.field(v.field)
	case v.configMap != "":
		entry, found := e.configMapOf(e.workload, v.configMap)[v.key]
		if !found {
			return unknown, !v.optional
		}
		value = entry.value
	default:
		return e.expand(v.value), true
	}
	return value, e.spend(len(value))
}

func (e *environment) field(path string) string {
	parts := subscripted().FindStringSubmatch(path)
	switch {
	case path == "metadata.namespace":
		return e.workload.namespace
	case parts == nil:
		return perPod
	case parts[1] == "annotations":
		return cmp.Or(e.workload.annotations[parts[2]], unknown)
	case e.workload.id.Labels[parts[2]] == "":
		// The label changes with each pod, or is a credential.
		return unknown
	default:
		return e.workload.podLabels[parts[2]]
	}
}

func (e *environment) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return reference().ReplaceAllStringFunc(text, func(written string) string {
		if written == "$$" {
			return "$"
		}
		name := written[len("$(") : len(written)-len(")")]
		value, found := e.values[name]
		if !found {
			value = e.serviceLink(name)
		}
		if !e.spend(len(value)) || redact.Pair(name, value) {
			return unknown
		}
		return value
	})
}

// serviceLink stands in for the variable that Kubernetes sets to a Service's IP address.
func (e *environment) serviceLink(variable string) string {
	name, found := strings.CutSuffix(variable, "_SERVICE_HOST")
	name = strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	if !found || e.services[e.locateFor(e.workload, "Service", name)] == nil {
		return unknown
	}
	return name
}

// traceName returns the name that a container's variables give it in traces, or "".
func traceName(values map[string]string) string {
	return safeName(cmp.Or(values["OTEL_SERVICE_NAME"], resourceAttribute(values, "service.name")))
}

// tracedEnvironment returns the environment that a container's variables give its traces, or "".
func tracedEnvironment(values map[string]string) string {
	name := resourceAttribute(values, "deployment.environment.name")
	return safeName(cmp.Or(name, resourceAttribute(values, "deployment.environment")))
}

func resourceAttribute(values map[string]string, name string) string {
	for attribute := range strings.SplitSeq(values["OTEL_RESOURCE_ATTRIBUTES"], ",") {
		if key, value, _ := strings.Cut(attribute, "="); strings.TrimSpace(key) == name {
			value, _ = url.PathUnescape(value)
			return value
		}
	}
	return ""
}

// safeName returns a name without surrounding space, or "" if it is not safe to keep.
func safeName(name string) string {
	if name = strings.ToValidUTF8(strings.TrimSpace(name), unknown); !isSafeName(name) {
		return ""
	}
	return name
}
