package ingest_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// tree maps paths to contents. A content of "-> target" makes a link.
type tree map[string]string

// enter makes the tree in a new working directory. It backdates it, as a reader waits for what was just written.
func (files tree) enter(t *testing.T) {
	t.Helper()
	files.enterFresh(t)
	earlier := time.Now().Add(-time.Minute)
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		return os.Chtimes(path, earlier, earlier)
	}))
}

// enterFresh is for tests of changes, which must be noticed even right after a write.
func (files tree) enterFresh(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	files.write(t)
}

func (files tree) write(t *testing.T) {
	t.Helper()
	for path, content := range files {
		must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, inputs ingest.Inputs) graph.Claims {
	t.Helper()
	result, err := ingest.Read(t.Context(), inputs)
	must(t, err)
	return result.Claims
}

func catalogs(paths ...string) ingest.Inputs {
	return ingest.Inputs{Catalogs: paths}
}

// entity returns a document of four lines, with the spec on the last.
func entity(kind, metadata, spec string) string {
	return fmt.Sprintf("apiVersion: backstage.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, metadata, spec)
}

// component returns a valid component that group:team owns.
func component(metadata, spec string) string {
	return entity("Component", metadata, "type: service, lifecycle: production, owner: team, "+spec)
}

func location(name, spec string) string {
	return entity("Location", name, spec)
}

func stream(documents ...string) string {
	return strings.Join(documents, "---\n")
}

// outline has a line for each definition, such as "component:a dependsOn>b",
// with "<" for an inverse. It leaves out the owner that most fixtures have.
func outline(claims graph.Claims) []string {
	var lines []string
	for _, definition := range claims.Definitions {
		words := []string{string(definition.Entity.Ref)}
		for _, reference := range definition.References {
			arrow := ">"
			if reference.Inverse {
				arrow = "<"
			}
			if word := string(reference.Relation) + arrow + string(reference.Target); word != "ownedBy>group:team" {
				words = append(words, word)
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// checkFindings compares with "file:line effect rule", which may be followed
// by " ~ " and a part of the message.
func checkFindings(t *testing.T, findings []graph.Finding, want []string) {
	t.Helper()
	var got []string
	for i, finding := range findings {
		line := fmt.Sprintf("%s %s %s ~ %s", finding.Origin, finding.Effect, finding.Rule, finding.Message)
		if i < len(want) {
			head, part, _ := strings.Cut(want[i], " ~ ")
			if strings.HasPrefix(line, head+" ~ ") && strings.Contains(finding.Message, part) {
				line = want[i]
			}
		}
		got = append(got, line)
	}
	equal(t, "findings", got, want)
}

// catalogCase reads paths, or else the whole tree.
type catalogCase struct {
	name           string
	files          tree
	paths          []string
	want, findings []string
}

func runCatalogCases(t *testing.T, cases []catalogCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			test.files.enter(t)
			if test.paths == nil {
				test.paths = []string{"."}
			}
			claims := read(t, catalogs(test.paths...))
			equal(t, "definitions", outline(claims), test.want)
			checkFindings(t, claims.Findings, test.findings)
		})
	}
}

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	return encoded
}

func one(content string) tree { return tree{"c.yaml": content} }

func list(items ...string) []string { return items }
