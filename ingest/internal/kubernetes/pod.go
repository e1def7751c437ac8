package kubernetes

import (
	"cmp"
	"maps"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// telemetryAnnotations begins the only annotations that are read.
const telemetryAnnotations = "resource.opentelemetry.io/"

// podSource is a pod, or one occurrence in the files of an object that makes pods.
type podSource struct {
	objectKey
	// namesNamespace is false when the manifest leaves the namespace out.
	namesNamespace bool
	origin         graph.Origin
	// retired marks a ReplicaSet that is kept only for rolling back.
	retired bool
	// node is set only for a pod that has not ended.
	node string
	// subdomain is the Service under which its pods have names of their own.
	subdomain                      string
	labels, podLabels, annotations map[string]string
	containers                     []container
	rollout                        rollout
	// patched holds what kustomizations add. It gives needs, but no name or environment.
	patched []container
	// generated holds the names of the ConfigMaps that kustomizations make for it.
	generated []string
}

type container struct {
	name      string
	init      bool
	origin    graph.Origin
	imports   []configImport
	variables []variable
	// arguments holds the command and its arguments.
	arguments []string
	// subPaths holds, by volume, what of it is mounted. An empty path is all of it.
	subPaths map[string][]string
	mounts   []mount
	// These come from kustomizations and charts: mounted entries, ConfigMaps that are known only in part, and doubts.
	files  []variable
	unread []configImport
	doubts []graph.Doubt
}

// configImport names the ConfigMap or the Secret in an item of envFrom, or in a volume.
type configImport struct {
	configMap, secret, prefix string
	optional                  bool
	origin                    graph.Origin
}

// variable is an item of env, or an entry of a ConfigMap.
type variable struct {
	name, value string
	// written is the value before $(VAR) is expanded.
	written string
	// configMap or secret with key, or field, say where the value comes from instead.
	configMap, secret, key, field string
	optional                      bool
	// incidental marks text that is no setting, where a host counts only if it leads to a workload.
	incidental bool
	// unread marks a file of settings that is too large.
	unread bool
	origin graph.Origin
}

func (r *fileReader) newPodSource(key objectKey, object, metadata fields) *podSource {
	return &podSource{
		objectKey: key, namesNamespace: metadata.text("namespace") != "",
		origin: r.origin(object.line), labels: metadata.texts("labels"),
	}
}

func (r *fileReader) addPodSource(key objectKey, object, metadata fields) {
	spec := object.in("spec")
	podMetadata, podSpec := metadata, spec
	if key.kind != "Pod" {
		template := podTemplate(spec)
		podMetadata, podSpec = template.in("metadata"), template.in("spec")
	}
	added := r.newPodSource(key, object, metadata)
	added.subdomain = cmp.Or(spec.text("serviceName"), podSpec.text("subdomain"))
	added.podLabels, added.annotations = podMetadata.texts("labels"), podMetadata.texts("annotations")
	added.containers = r.podContainers(podSpec)
	maps.DeleteFunc(added.annotations, func(k, _ string) bool { return !strings.HasPrefix(k, telemetryAnnotations) })
	if key.kind == "Pod" {
		added.node = nodeOf(object)
	}
	added.rollout = rolloutOf(object.lenient(), podSpec.lenient())
	controller, controlled := controllerOf(key, metadata)
	owner, operator := operatorOf(key, metadata)
	if operator != nil {
		controller, controlled = owner, true
		owner.check(metadata)
	}
	added.retired = controlled && key.kind != "Job" && spec.text("replicas") == "0"
	// An Argo Rollout may take its pod template from a Deployment.
	ref := spec.in("workloadRef")
	borrowed := objectKey{address{key.namespace, ref.text("name")}, ref.text("kind")}
	if object.failed() {
		return
	}

	r.podSources = append(r.podSources, added)
	if operator != nil {
		r.operate(owner, metadata.text("namespace"), operator)
	}
	if controlled {
		r.controllers[key] = controller
	}
	if borrowed.name != "" {
		r.controllers[borrowed] = key
	}
}

func podTemplate(spec fields) fields {
	switch {
	case spec.has("jobTemplate"):
		return spec.in("jobTemplate", "spec", "template")
	case spec.has("jobTargetRef"): // KEDA's ScaledJob
		return spec.in("jobTargetRef", "template")
	default:
		return spec.in("template")
	}
}

func (r *fileReader) containers(podSpec fields, field string) (all []container) {
	for item := range podSpec.each(field) {
		c := r.container(item)
		c.init = field == "initContainers"
		all = append(all, c)
	}
	return all
}

func (r *fileReader) container(item fields) container {
	c := container{name: item.text("name"), origin: r.origin(item.line)}
	c.arguments = append(item.list("command"), item.list("args")...)
	for mounted := range item.each("volumeMounts") {
		if c.subPaths == nil {
			c.subPaths = map[string][]string{}
		}
		c.subPaths[mounted.text("name")] = append(c.subPaths[mounted.text("name")], mounted.text("subPath"))
	}
	for source := range item.each("envFrom") {
		origin := r.origin(source.line)
		if name := source.in("secretRef").text("name"); name != "" {
			c.imports = append(c.imports, configImport{secret: name, prefix: source.text("prefix"), origin: origin})
		}
		if ref := source.in("configMapRef"); ref.has("name") {
			c.imports = append(c.imports, configImport{
				configMap: ref.text("name"), prefix: source.text("prefix"),
				optional: ref.text("optional") == "true", origin: origin,
			})
		}
	}
	for entry := range item.each("env") {
		c.variables = append(c.variables, r.variable(entry))
	}
	return c
}

func (r *fileReader) variable(entry fields) variable {
	source := entry.in("valueFrom")
	ref := source.in("configMapKeyRef")
	v := variable{
		name: entry.text("name"), value: entry.text("value"), origin: r.origin(entry.line),
		configMap: ref.text("name"), key: ref.text("key"), optional: ref.text("optional") == "true",
		field: source.in("fieldRef").text("fieldPath"),
	}
	if secret := source.in("secretKeyRef"); secret.has("name") {
		v.secret, v.key = secret.text("name"), secret.text("key")
	}
	v.written = v.value
	if entry.has("valueFrom") {
		v.value = unknown
	}
	return v
}
