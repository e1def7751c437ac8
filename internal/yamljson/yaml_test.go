package yamljson_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// each visits the documents that are not empty, and returns the faults of the others.
func each(text string, visit func(root *yaml.Node)) (findings []graph.Finding) {
	// Reading from memory cannot fail.
	_ = yamljson.Split(strings.NewReader(text), int64(len(text)), func(batch yamljson.Batch, _ bool) bool {
		for document := range batch.Documents {
			for _, tree := range document.Parse() {
				if tree.Fault != nil {
					findings = append(findings, lost(document, "a.yaml", tree.Fault))
				} else if !yamljson.Of(tree.Root).IsEmpty() {
					visit(tree.Root)
				}
			}
		}
		return true
	})
	return findings
}

func lost(d yamljson.Document, file string, fault *yamljson.Fault) graph.Finding {
	message := fault.Message
	if line := d.OddSpaceLine(); line > 0 {
		message += fmt.Sprintf("; line %d has %s", line, textfile.OddSpace)
	}
	return graph.Finding{Rule: "invalid-document", Effect: graph.Lost, Origin: graph.Origin{File: file, Line: fault.Line}, Message: message}
}

// names returns "line:value" for the name of each document.
func names(text string) (found []string, findings []graph.Finding) {
	findings = each(text, func(root *yaml.Node) {
		name := yamljson.Of(root).Get("name")
		found = append(found, fmt.Sprintf("%d:%s", name.Line(), name.Scalar()))
	})
	return found, findings
}

func TestLinesAreTheFiles(t *testing.T) {
	text := "# note\nname: a\n---\n---\nbase: &b {name: b}\n<<: *b\n...\n%YAML 1.2\n---\n\nname: c"
	want := []string{"2:a", "5:b", "11:c"}
	for line := 13; line < 9000; line += 2 {
		text += "\n---\nname: d"
		want = append(want, fmt.Sprintf("%d:d", line))
	}
	for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		if found, findings := names(text); !slices.Equal(found, want) || findings != nil {
			t.Errorf("got %.200s and %v, want %.200s", fmt.Sprint(found), findings, fmt.Sprint(want))
		}
	}
}

func TestAFaultCostsOneDocumentAndQuotesNothing(t *testing.T) {
	bomb := "k0: &k0 [hunter2, hunter2]"
	for i := range 30 {
		bomb += fmt.Sprintf("\nk%d: &k%[1]d [*k%d, *k%[2]d]", i+1, i)
	}
	for bad, want := range map[string]string{
		"hunter2: a\nhunter2: b":  "a.yaml:4: the key on this line is repeated",
		"a: b\nc: *hunter2":       `a.yaml:4: not valid YAML: a value that starts with "*"`,
		"a: @hunter2":             "a.yaml:3: not valid YAML",
		"a: !hunter2!x b":         "a.yaml:3: not valid YAML",
		"a:\u00a0hunter2\nb: c":   "line 3 has a no-break",
		"<<: hunter2":             "can merge only mappings",
		"a: &hunter2 [*hunter2]":  "an alias contains itself",
		strings.Repeat("- ", 300): "more than 200 levels",
		bomb:                      "expand to more than the limit",
	} {
		found, findings := names("name: a\n---\n" + bad + "\n---\nname: b\n")
		if len(found) != 2 || len(findings) != 1 || findings[0].Effect != graph.Lost ||
			!strings.Contains(findings[0].String(), want) || strings.Contains(findings[0].Message, "hunter2") {
			t.Errorf("%.40q gave %v and %v, want both neighbours and %q", bad, found, findings, want)
		}
	}
}

func FuzzEach(f *testing.F) {
	f.Add("a: &x {b: [1, 2]}\nc: {<<: *x}\n---\n- *x\n...\n%YAML 1.2\n---\nd: |\n  text\n")
	f.Fuzz(func(t *testing.T, text string) {
		var check func(node *yaml.Node)
		check = func(node *yaml.Node) {
			if node.Kind == yaml.AliasNode || node.Line < 1 {
				t.Errorf("an alias is left, or a line is missing: %+v", node)
			}
			for _, child := range node.Content {
				check(child)
			}
		}
		last := ""
		text = strings.ToValidUTF8(text, "?") + "\n---\nname: neighbour\n"
		each(text, func(root *yaml.Node) {
			check(root)
			last = yamljson.Of(root).ScalarAt("name")
		})
		if last != "neighbour" {
			t.Error("the next document was lost")
		}
	})
}
