package kubernetes

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// fileReader adds the objects of one file to a cluster.
type fileReader struct {
	*cluster
	files.Report
	ctx  context.Context
	file files.Whole
	// reported holds the rules that a file breaks only once.
	reported []string
	// hint ends the message of each fault in the document being read.
	hint string
}

// Text that does not parse is judged by these.
var (
	kindLine  = lazy.Regexp(`(?m)(?:^\W{0,3}|[{,] ?"?)kind["']?:\W*?(\w+|\{\{)`)
	itemsLine = lazy.Regexp(`(?m)^items:`)
	// action matches Go's templates outside comments, and not GitHub's "${{".
	action = lazy.Regexp(`(?m)^(?:[^#\n]*[^$#\n])?\{\{`)
	// actionLine matches one that begins a line, as no YAML does.
	actionLine = lazy.Regexp(`(?m)^\{\{`)
)

func (c *cluster) readFile(ctx context.Context, file files.Whole) ([]graph.Finding, bool) {
	r := fileReader{cluster: c, file: file, ctx: ctx}
	if filepath.Base(file.Name) == "Chart.yaml" {
		// Helm itself says what is wrong with a broken one.
		if root, broken := yamljson.Parse(file.Text, 1); broken == nil && !yamljson.Of(root).Get("kind").Exists() {
			r.addChart(objectOf(yamljson.Of(root)))
			return r.Findings, r.Yielded
		}
	}
	if yamljson.OpensAsJSON(file.Text) {
		r.readJSON()
	} else {
		r.readYAML()
	}
	return r.Findings, r.Yielded
}

func (r *fileReader) readJSON() {
	r.file.Text = unindent(r.file.Text)
	values, broken := yamljson.ReadSecretJSON(r.file.Name, r.file.Text)
	for _, v := range values {
		r.readValue(v, objectType{}, 0)
	}
	if r.file.Named || bytes.Contains(r.file.Text, []byte(`"apiVersion"`)) {
		r.Findings = append(r.Findings, broken...)
	}
}

// unindent overwrites its argument. Indentation is more than half of kubectl's
// JSON, and would be scanned again at each level that is entered.
func unindent(text []byte) []byte {
	kept := text[:0]
	for line := range bytes.Lines(text) {
		kept = append(kept, bytes.TrimLeft(line, " ")...)
	}
	return kept
}

func (r *fileReader) readYAML() {
	for document := range yamljson.Documents(r.file.Text) {
		if r.ctx.Err() != nil {
			return
		}
		r.hint = document.OddSpaceHint()
		for _, tree := range document.Parse() {
			r.readTree(document, tree)
		}
	}
}

func (r *fileReader) readTree(document yamljson.Document, tree yamljson.Tree) {
	text := document.Opening()
	switch {
	case tree.Fault == nil && !hasBareAction(tree.Root):
		r.readValue(yamljson.Of(tree.Root), objectType{}, 0)
	case !r.file.Named && !r.mayHoldObjects(text):
	case tree.Fault == nil || action().Match(text) && !itemsLine().Match(text):
		r.loseTemplate(document.FirstLine())
	case strings.Contains(tree.Fault.Message, "larger than"):
		r.lose(fault{tree.Fault.Line, tree.Fault.Message + `: save a large cluster with "kubectl get -o json"`})
	default:
		r.lose(fault{tree.Fault.Line, tree.Fault.Message})
	}
}

// hasBareAction finds "name: {{ .Values.name }}", which parses as a mapping with a mapping for its key.
func hasBareAction(node *yaml.Node) bool {
	return yamljson.Of(node).IsMapping() && len(node.Content) > 0 && yamljson.Of(node.Content[0]).IsMapping() ||
		slices.ContainsFunc(node.Content, hasBareAction)
}

// mayHoldObjects reports whether unreadable YAML in a folder is any loss.
func (r *fileReader) mayHoldObjects(text []byte) bool {
	kinds := kindLine().FindAllSubmatch(text, -1)
	if kinds == nil {
		// A chart may include a whole object from a library, and NUL bytes hide what a file is.
		included := actionLine().Match(text) && strings.Contains("/"+r.file.Name, "/templates/")
		return included || itemsLine().Match(text) || bytes.IndexByte(text, 0) >= 0
	}
	wanted := slices.ContainsFunc(kinds, func(match [][]byte) bool {
		kind := string(match[1])
		return standardKind(kind) != "" || kind == "{{" || strings.HasSuffix(kind, "List") || isCustomKind(kind, text)
	})
	return bytes.Contains(text, []byte("apiVersion")) && (wanted || bytes.Contains(text, []byte(" containers:")))
}

// isCustomKind reports whether a text names a route or an operator's kind that is read, and its API group.
func isCustomKind(kind string, text []byte) bool {
	known := slices.AppendSeq(slices.AppendSeq([]string{kafkaTopic}, maps.Keys(operators)), maps.Keys(routeReaders))
	return slices.ContainsFunc(known, func(qualified string) bool {
		group, found := strings.CutPrefix(qualified, kind+".")
		return found && bytes.Contains(text, []byte(group+"/"))
	})
}

// beside reads a file that this one names, unless it is outside the given folders.
func (r *fileReader) beside(name string) (files.Whole, error) {
	const largest = 4 << 20
	file, err := r.roots.FindFile(filepath.Join(filepath.Dir(r.file.Name), name))
	if errors.Is(err, files.ErrOutside) {
		err = errors.New("it is outside the folders given to --kubernetes")
	}
	if err != nil {
		return files.Whole{}, err
	}
	text, err := r.roots.ReadAll(file.Path, largest)
	return files.Whole{Name: r.roots.Name(file.Path), Text: bytes.ToValidUTF8(text, []byte(unknown))}, err
}

func (r *fileReader) origin(line int) graph.Origin {
	return graph.Origin{File: r.file.Name, Line: line}
}

// lose reports a fault, unless it is the zero one.
func (r *fileReader) lose(f fault) {
	if f.message != "" {
		r.Lose("invalid-document", r.origin(f.line), errors.New(f.message+r.hint))
	}
}

func (r *fileReader) loseTemplate(line int) {
	r.reportOnce(files.Lost("unrendered-template", r.origin(line), errors.New(
		`this is a template with unfilled {{ }} or ${ }: `+
			`give the output of "helm template", or of the tool that fills it in`)))
}

func (r *fileReader) passOver(line int) {
	if r.file.Named {
		r.reportOnce(noted("not-a-manifest", r.origin(line),
			"this has no apiVersion and kind, so it is passed over, as is any more like it in the file"))
	}
}

func (r *fileReader) reportOnce(finding graph.Finding) {
	if !slices.Contains(r.reported, finding.Rule) {
		r.reported = append(r.reported, finding.Rule)
		r.Findings = append(r.Findings, finding)
	}
}
