// Generate writes the statements whose text depends on the allowlist, so that
// no parameter can choose another label or relationship type. Run it with
// go generate; a test checks that its output is checked in.
package main

import (
	"embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/catalog-context-graph/ccg/allowlist"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

//go:embed templates
var templates embed.FS

// families maps each template to its variants. A template without variants
// gives one statement of its own name.
var families = map[string][]string{
	"create_nodes":  {""},
	"adopt_nodes":   {""},
	"delete_nodes":  {""},
	"create_edges":  {""},
	"repair_labels": {""},
	"status":        {""},
	"edges":         {"in", "out"},
	"walk":          {string(graph.Dependents), string(graph.Dependencies), string(graph.Parts)},
}

func main() {
	statements, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for file, text := range statements {
		if err := os.WriteFile(filepath.Join("statements", file), []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func generate() (map[string]string, error) {
	parsed, err := template.New("").Funcs(template.FuncMap{
		"labels":       allowlist.Labels,
		"types":        allowlist.Types,
		"patterns":     patterns,
		"asynchronous": asynchronous,
	}).ParseFS(templates, "templates/*.tmpl")
	if err != nil {
		return nil, err
	}
	statements := map[string]string{}
	for family, variants := range families {
		for _, variant := range variants {
			var text strings.Builder
			if err := parsed.ExecuteTemplate(&text, family+".tmpl", variant); err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "// Generated from internal/generate/templates/%s.tmpl. Do not edit.\n", family)
			statements[strings.TrimSuffix(family+"_"+variant, "_")+".cypher"] = text.String()
		}
	}
	return statements, nil
}

// asynchronous lists the relations that are asynchronous if they end at an AsyncAPI.
func asynchronous() []graph.Relation {
	const api = graph.KindAPI + ":any"
	return sets.Filter(graph.Relations(), func(r graph.Relation) bool { return r.Asynchronous(api, true) })
}

// patterns returns the patterns, with their conditions, that lead from via to n in one hop of a walk.
func patterns(direction string) (hops []string) {
	var outgoing, incoming []string
	for _, relation := range graph.Relations() {
		forwards, backwards := graph.Direction(direction).Follows(relation, graph.KindEvent+":any")
		otherForwards, otherBackwards := graph.Direction(direction).Follows(relation, graph.KindCommand+":any")
		if forwards || otherForwards {
			outgoing = append(outgoing, relation.EdgeType())
		}
		if backwards || otherBackwards {
			incoming = append(incoming, relation.EdgeType())
		}
	}
	const where = "(n) WHERE NOT n IN seen AND "
	if len(incoming) > 0 {
		hops = append(hops, "(via)<-[r:"+strings.Join(incoming, "|")+"]-"+where+"$backwards[r.ccgCode % 1024]")
	}
	if len(outgoing) > 0 {
		hops = append(hops, "(via)-[r:"+strings.Join(outgoing, "|")+"]->"+where+"$forwards[r.ccgCode % 1024]")
	}
	return hops
}
