package backstage

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	backstageGroup = "backstage.io"

	notAnEntity   = "this document is not a Backstage entity, so it is passed over"
	aSkeleton     = "this document is a skeleton with unfilled {{ }} or {% %}, so it is passed over"
	aTemplate     = "this document is a scaffolder Template, which is no part of the graph"
	notAMapping   = `an entity must be a mapping, with a space after each colon and "---" before the next entity`
	needsRelation = notAnEntity + ": a custom kind needs an owner or another relation in its spec"
)

// classify returns the outcome of a document that is not to be read as an
// entity. For one that may be another tool's, it sets the certainty needed.
func (d *document) classify(root yamljson.Value) (other outcome, isOther bool) {
	if !root.IsMapping() {
		if d.readsLikeEntity() {
			return d.refuse(root.Line(), notAMapping), true
		}
		return d.passOver(root.Line(), catalogFile, notAnEntity), true
	}
	kind, metadata, spec := root.ScalarAt("kind"), root.Get("metadata"), root.Get("spec")
	group, _, hasGroup := strings.Cut(root.ScalarAt("apiVersion"), "/")
	name := metadata.Get("name")
	ours := resemblesBackstage(group)
	builtIn := schemaOf(kind) != customKind

	switch {
	case kind == "" && root.ScalarAt(asyncAPI) != "" && root.Get("info").Exists():
		return d.readLoneAsyncAPI(root.Line()), true
	case ours && strings.EqualFold(kind, "Template"):
		return d.passOver(root.Line(), noFile, aTemplate), true
	case strings.Contains(name.Scalar(), "{{") || strings.Contains(name.Scalar(), "{%"),
		name.IsMapping() && d.readsLikeSkeleton():
		return d.passOver(root.Line(), namedFile, aSkeleton), true
	case ours, builtIn && !hasGroup && (metadata.Exists() || spec.Exists()):
		return outcome{}, false
	case name.Exists() && statesRelation(spec):
		// A custom kind has its own apiVersion, as a Kubernetes resource does.
		if !builtIn && !hasBackstageFields(spec) {
			d.needs = catalogFile
		}
		return outcome{}, false
	case group == "" && d.readsLikeEntity():
		return outcome{}, false
	case group == "" && (metadata.Exists() || spec.Exists()):
		return d.refuse(root.Line(), `this document has no apiVersion: add one, or remove a stray "---" above it`), true
	case group == "":
		return d.passOver(root.Line(), catalogFile, notAnEntity), true
	case !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io"):
		return d.passOver(root.Line(), namedFile, notAnEntity), true
	default:
		return d.passOver(root.Line(), catalogFile, needsRelation), true
	}
}

func resemblesBackstage(group string) bool {
	if group == backstageGroup || strings.HasSuffix(group, "."+backstageGroup) {
		return true
	}
	group = strings.ToLower(group)
	return strings.HasPrefix(group, "backstage") ||
		words.Nearest(group, []string{backstageGroup}) != ""
}

// statesRelation looks for the relation fields that other tools seldom have,
// or fill with mappings.
func statesRelation(spec yamljson.Value) bool {
	for key, value := range spec.Members() {
		switch key {
		case "owner", "system", "dependsOn", "dependencyOf", "providesApis", "consumesApis":
			if value.IsList() && value.Len() > 0 {
				value = yamljson.Of(value.Node.Content[0])
			}
			if value.Scalar() != "" {
				return true
			}
		}
	}
	return false
}

// hasBackstageFields reports whether a spec has two of Backstage's fields, or
// no others, or an owner in Backstage's notation.
func hasBackstageFields(spec yamljson.Value) bool {
	known := 0
	for key := range spec.Members() {
		if key == "type" || key == "lifecycle" || fieldNamed(key) != nil {
			known++
		}
	}
	return known >= min(2, spec.Len()) || strings.HasPrefix(spec.ScalarAt("owner"), "group:")
}

// Text that does not parse is judged by its unindented lines.
var (
	backstageLine = lazy.Regexp(`(?mi)^[-{ \t]{0,3}[^\w\s#]{0,4}api_?Version[^\w#]+backstage\.io/`)
	groupLine     = lazy.Regexp(`(?m)^apiVersion:.*(?:/|\{\{)`)
	kindLine      = lazy.Regexp(
		`(?mi)^kind:[\s\p{Zs}]*["']?(?:` + strings.Join(builtInKinds, "|") + `)["']?[\s\p{Zs}]*$`)
	skeletonLine = lazy.Regexp(`(?m)^(?:[ \t]{1,4}name:[^#\n]*\{[{%]|[ \t]{0,2}\{[{%]|kind:\s*Template\s*$)`)
)

func (d *document) readsLikeEntity() bool {
	opening := d.written.Opening()
	return backstageLine().Match(opening) || kindLine().Match(opening) && !groupLine().Match(opening)
}

func (d *document) readsLikeSkeleton() bool {
	return skeletonLine().Match(d.written.Opening())
}

// refuse returns the outcome of a document that cannot be read. It counts
// only where the document, or its file, seems meant for a catalog.
func (d *document) refuse(line int, message string) outcome {
	switch {
	case d.readsLikeSkeleton():
		d.needs = namedFile
	case !d.readsLikeEntity():
		d.needs = catalogFile
	}
	d.report(line, "invalid-document", graph.Lost, "%s", message)
	d.hintAtOddSpace()
	return d.outcome
}

func (d *document) passOver(line int, needs certainty, message string) outcome {
	return passedOver(d.origin(line), needs, message)
}

func passedOver(origin graph.Origin, needs certainty, message string) outcome {
	return outcome{needs: needs, findings: []graph.Finding{files.Noted("not-an-entity", origin, message)}}
}

// checkEnvelope reports where an entity's top level departs from Backstage's.
func (d *document) checkEnvelope(root yamljson.Value, kind string) {
	schema := schemaOf(kind)
	standard, builtIn := schema.kind, schema != customKind
	if builtIn && kind != standard {
		d.noteRejection(root.Get("kind"), "kind %s must be written %q", redact.Quote(kind), standard)
	} else if !builtIn {
		if likely := words.Nearest(kind, builtInKinds); likely != "" {
			d.note(root.Get("kind").Line(), "unknown-kind",
				"kind %s is read as a custom kind: %s", redact.Quote(kind), words.DidYouMean(redact.Quote(likely)))
		} else if !isName(kind) {
			d.noteRejection(root.Get("kind"), "kind %s must be plain letters and digits", redact.Quote(kind))
		}
	}

	const usual = backstageGroup + "/v1alpha1"
	switch version := root.ScalarAt("apiVersion"); {
	case version == "":
		d.noteRejection(root, "apiVersion is missing: add %q", "apiVersion: "+usual)
	case builtIn && version != usual && version != backstageGroup+"/v1beta1":
		d.noteRejection(root.Get("apiVersion"), "apiVersion %s is unknown: write %q", redact.Quote(version), usual)
	}

	for key, value := range root.Entries() {
		switch name := key.Written(); {
		case name == "apiVersion" || name == "kind" || name == "metadata" || name == "spec":
		case value.IsEmpty(), fieldNamed(strings.TrimSpace(name)) == nil && name != "relations" &&
			!statesRelation(value):
			d.noteRejection(key, "%s is not allowed beside apiVersion, kind, metadata and spec", redact.Quote(name))
		default:
			d.ignore(key.Line(), "misplaced-field",
				"%s makes no relation at the top level: put relation fields under spec", redact.Quote(name))
		}
	}
}
