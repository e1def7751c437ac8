package deploys

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// maxDepth bounds lists and envelopes inside each other.
const maxDepth = 5

// listKeys holds the fields under which a list is saved.
var listKeys = []string{"items", "deployments", "statuses", "events"}

// signature tells whether a text that does not parse was meant to hold deploys.
var signature = lazy.Regexp(`argoproj\.io|deployedAt|statuses_url|deployment_url|dev\.cdevents\.`)

// fileReader adds the deploys of one file to a collection.
type fileReader struct {
	*collection
	file files.Whole
	files.Report
	// unknownLine is the line of the first value in none of the formats, or zero.
	unknownLine int
}

func (c *collection) readFile(file files.Whole) ([]graph.Finding, bool) {
	r := fileReader{collection: c, file: file}
	isLog := slices.Contains([]string{".jsonl", ".ndjson"}, path.Ext(file.Name))
	// A log of lines has no other way to say that nothing happened.
	r.Yielded = isLog && files.IsBlank(file.Text)
	if yamljson.OpensAsJSON(file.Text) || isLog || path.Ext(file.Name) == ".json" {
		r.readJSON()
	} else {
		r.readYAML()
	}
	if r.unknownLine > 0 && r.Yielded {
		r.Notef("not-a-deploy", r.origin(r.unknownLine), "this is no Argo CD Application, GitHub deployment "+
			"or CDEvent, so it is passed over, as is any more like it in the file")
	}
	return r.Findings, r.Yielded
}

func (r *fileReader) readJSON() {
	values, broken := yamljson.ReadSecretJSON(r.file.Name, r.file.Text)
	for _, value := range values {
		r.readValue(value, 0)
	}
	for _, finding := range broken {
		r.loseText(finding.Line, finding.Message)
	}
}

func (r *fileReader) readYAML() {
	for document := range yamljson.Documents(r.file.Text) {
		for _, tree := range document.Parse() {
			if tree.Fault != nil {
				r.loseText(tree.Fault.Line, tree.Fault.Message+document.OddSpaceHint())
			} else {
				r.readValue(yamljson.Of(tree.Root), 0)
			}
		}
	}
}

// readValue takes in a document, an item or the content of an envelope.
func (r *fileReader) readValue(value yamljson.Value, depth int) {
	var err error
	switch {
	case !value.Present():
		return
	case depth > maxDepth:
		err = fmt.Errorf("lists are nested more than the limit of %d deep", maxDepth)
	case value.IsList():
		r.Yielded = r.Yielded || value.IsEmpty()
		for item := range value.Items() {
			r.readValue(item, depth+1)
		}
		return
	case isApplication(value):
		err = r.readApplication(value)
	case isEvent(value):
		err = r.readEvent(value)
	case isDeployment(value):
		err = r.readDeployment(value)
	default:
		r.readLists(value, depth)
		return
	}
	line := value.Line()
	if located, isLocated := errors.AsType[*fault](err); isLocated {
		line = max(line, located.line)
	}
	r.YieldOrLose("invalid-document", r.origin(line), err)
}

func (r *fileReader) readLists(object yamljson.Value, depth int) {
	found := false
	for _, key := range listKeys {
		if list := object.Get(key); list.IsList() || list.IsNull() {
			// Argo CD's API writes an empty list as null.
			found, r.Yielded = true, r.Yielded || list.IsNull()
			r.readValue(list, depth)
		}
	}
	// An Application's neighbours, such as an AppProject, are no surprise.
	if !found && r.unknownLine == 0 && !strings.HasPrefix(object.ScalarAt("apiVersion"), argoGroup) {
		r.unknownLine = object.Line()
	}
}

func (r *fileReader) origin(line int) graph.Origin {
	return graph.Origin{File: r.file.Name, Line: line}
}

// loseText reports text that does not parse, unless it lies in a folder and shows no sign of deploys.
func (r *fileReader) loseText(line int, message string) {
	if r.file.Named || signature().Match(r.file.Text) {
		r.Lose("invalid-document", r.origin(line), errors.New(message))
	}
}
