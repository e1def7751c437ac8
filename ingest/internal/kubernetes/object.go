package kubernetes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	defaultNamespace = "default"
	// maxListDepth bounds lists in lists, each of which scans its JSON again.
	maxListDepth = 4
)

// standardKinds are read whatever their spec holds, since a patch may hold little.
var standardKinds = []string{
	"Service", "ConfigMap", "Node", "Pod", "Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job",
	"ReplicaSet", "ReplicationController", "Rollout", "DeploymentConfig",
}

// standardGroups tells those kinds from kinds of the same name in other API groups.
var standardGroups = []string{"", "apps", "batch", "extensions", "argoproj.io", "apps.openshift.io"}

// standardKind returns the usual spelling of a kind, or "".
func standardKind(kind string) string {
	for _, standard := range standardKinds {
		if strings.EqualFold(kind, standard) {
			return standard
		}
	}
	return ""
}

// objectType is what an object says it is, or its list says of it.
type objectType struct {
	apiVersion, kind string
}

func (t objectType) standard() bool {
	return standardKind(t.kind) != "" && slices.Contains(standardGroups, t.group())
}

func (t objectType) group() string {
	return t.apiVersion[:max(strings.IndexByte(t.apiVersion, '/'), 0)]
}

// qualified returns the type as kubectl takes it, such as Kafka.kafka.strimzi.io.
func (t objectType) qualified() string {
	return t.kind + "." + t.group()
}

// readValue takes in a document or an item, inside depth lists.
func (r *fileReader) readValue(v yamljson.Value, implied objectType, depth int) {
	object := objectOf(v)
	t := objectType{cmp.Or(object.text("apiVersion"), implied.apiVersion), cmp.Or(object.text("kind"), implied.kind)}
	_, hasItems := object.values["items"]
	switch {
	case v.Shape() == yamljson.Null, object.text("$patch") == "delete":
	case depth == 0 && r.isKustomization() && (t.apiVersion == "" || t.group() == "kustomize.config.k8s.io"):
		r.addKustomization(object)
	case v.Shape() == yamljson.List:
		r.addOperations(v)
		r.readItems(v, objectType{}, depth)
	case hasItems && strings.HasSuffix(t.kind, "List"):
		items, ok := object.get("items", yamljson.List)
		ofItems := objectType{t.apiVersion, strings.TrimSuffix(t.kind, "List")}
		if ok && r.readItems(items, ofItems, depth) == 0 || !object.has("items") {
			r.Yielded = true
		}
		r.lose(*object.fault)
	case t.kind == "" && hasItems && t.apiVersion == "v1":
		r.lose(fault{v.Line(),
			`this list has no kind: kubectl writes that after the items, so the file may be cut short`})
	case t.kind == "" && object.has("metadata") && object.has("spec") &&
		(r.file.Named || depth > 0 || t.apiVersion != ""):
		r.lose(fault{v.Line(), `this object has no kind: add one, or remove a stray "---" above it`})
	case t.kind == "" || t.apiVersion == "" && !object.has("metadata"):
		r.passOver(v.Line())
	case t.standard():
		r.readObject(object, objectType{t.apiVersion, standardKind(t.kind)})
	case t.qualified() == "Secret.":
		r.addSecretKeys(object)
	case t.qualified() == "Certificate.cert-manager.io":
		r.addCertificate(object.lenient())
	case routeReaders[t.qualified()] != nil:
		r.addRoutes(object, routeReaders[t.qualified()])
	case operators[t.qualified()] != nil, t.qualified() == kafkaTopic, runsPods(object):
		r.readObject(object, t)
	}
}

func (r *fileReader) readItems(items yamljson.Value, implied objectType, depth int) (count int) {
	if depth == maxListDepth {
		r.lose(fault{items.Line(), fmt.Sprintf("lists are nested more than the limit of %d deep", maxListDepth)})
		return 1
	}
	for item := range items.Items() {
		if r.ctx.Err() != nil {
			break
		}
		count++
		r.readValue(item, implied, depth+1)
	}
	return count
}

// runsPods recognises a custom kind by its pod template. The kind may use the
// same field names otherwise, so their shapes are no fault.
func runsPods(object fields) bool {
	return object.has("metadata") && podTemplate(object.lenient().in("spec")).in("spec").has("containers")
}

// readObject adds an object to the cluster whole, or not at all.
func (r *fileReader) readObject(object fields, t objectType) {
	kind, metadata := t.kind, object.in("metadata")
	name := cmp.Or(metadata.text("name"), strings.TrimRight(metadata.text("generateName"), "-"))
	key := objectKey{addressOf(metadata.text("namespace"), name), kind}
	if placeholder().MatchString(key.name) || placeholder().MatchString(key.namespace) {
		r.loseTemplate(metadata.line)
		return
	}
	key.check(metadata)

	switch {
	case kind == "Node" && t.standard():
		r.addNode(name, metadata)
	case kind == "ConfigMap":
		r.addConfigMap(key.address, object)
	case kind == "Service" && !runsPods(object):
		r.addService(key.address, object)
	case t.qualified() == kafkaTopic:
		r.addTopic(key.address, object)
	case operators[t.qualified()] != nil:
		r.addOperated(key, object, operators[t.qualified()])
	default:
		r.addPodSource(key, object, metadata)
	}
	r.Yielded = r.Yielded || !object.failed()
	r.lose(*object.fault)
}

// check sets the fault of an object whose names cannot stand in the graph.
func (k objectKey) check(where fields) {
	_, tooLong := refs.New(graph.KindComponent, k.namespace, k.name)
	switch {
	case k.name == "":
		where.fault.set(where.line, "metadata.name is missing")
	case tooLong != nil || len(k.kind) > graph.MaxRefLength:
		where.fault.set(where.line,
			"the kind, or the namespace and name, are longer than the limit of %d bytes", graph.MaxRefLength)
	case !isSafeName(k.name) || !isSafeName(k.namespace) || !isSafeName(k.kind):
		where.fault.set(where.line, "the kind, namespace or name holds a credential or a control character")
	}
}

// isSafeName reports whether a name or label is short, and holds no credential, placeholder or control character.
func isSafeName(text string) bool {
	return len(text) <= graph.MaxRefLength && !strings.ContainsFunc(text, unicode.IsControl) &&
		!placeholder().MatchString(text) && redact.Text(text) == text
}

func (r *fileReader) addConfigMap(at address, object fields) {
	data := object.in("data")
	if object.failed() {
		return
	}
	r.register("ConfigMap", object.in("metadata").text("namespace"), at.name)
	if r.configMaps[at] == nil {
		r.configMaps[at] = map[string]variable{}
	}
	for key, v := range data.values {
		r.configMaps[at][key] = entryOf(key, v.Scalar(), r.origin(v.Line()))
	}
}

// entryOf returns an entry of a ConfigMap. A long value is a file to be mounted, which no variable may take in.
func entryOf(key, value string, origin graph.Origin) variable {
	if len(value) > maxValue {
		value = unknown
	}
	return variable{name: key, value: value, origin: origin}
}

// addCertificate notes the keys of the Secret that cert-manager makes.
func (r *fileReader) addCertificate(object fields) {
	namespace := object.in("metadata").text("namespace")
	at := addressOf(namespace, object.in("spec").text("secretName"))
	r.register("Secret", namespace, at.name)
	r.secretKeys[at] = append(r.secretKeys[at], "tls.crt", "tls.key")
}

// addSecretKeys reads no value, so nothing in a Secret is a fault.
func (r *fileReader) addSecretKeys(object fields) {
	metadata := object.in("metadata")
	at := addressOf(metadata.text("namespace"), metadata.text("name"))
	for _, field := range []string{"data", "stringData"} {
		for _, key := range slices.Sorted(maps.Keys(object.in(field).values)) {
			r.register("Secret", metadata.text("namespace"), at.name)
			r.secretKeys[at] = append(r.secretKeys[at], key)
		}
	}
}
