package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file reads the pages under docs/ that no other folder gives a kind.

var docs = section{kind: graph.KindDocument, read: (*page).readDocument}

// isAboutEntities is false of other sites' pages, whose "about" is a sentence.
// Autocatalog's findings have a "nature", and name a flow or an entity instead.
func isAboutEntities(matter yamljson.Value) bool {
	about := matter.Get("about")
	if about.IsEmpty() {
		return matter.ScalarAt("nature") != "" && matter.ScalarAt("flow")+matter.ScalarAt("entity") != ""
	}
	return !strings.Contains(strings.ReplaceAll(about.Scalar(), ", ", ","), " ")
}

// sectionOfDocument goes by the page's kind, else by whether its tags or its file call it a runbook.
func sectionOfDocument(stem string, matter form.Field) section {
	isRunbook := func(word string) bool { return kindOf(word) == graph.KindRunbook }
	switch kind := matter.ScalarAt("kind"); {
	case kindOf(kind) == graph.KindDecision:
		return decisions
	case isRunbook(kind):
		return runbooks
	case kind != "":
	case isRunbook(stem), runbookWord().MatchString(stem), slices.ContainsFunc(matter.Get("tags").Terms(), isRunbook):
		return runbooks
	}
	return docs
}

func (p *page) readDocument() {
	p.Entity.Type = strings.ToLower(cmp.Or(p.matter.Get("kind").Term(), p.matter.Get("nature").Term()))
	if p.Entity.Type == "" && slices.Contains(p.folders(), "incidents") {
		p.Entity.Type = graph.KindIncident
	}
	for _, kind := range []string{graph.KindFlow, graph.KindDomainEntity} {
		value := p.matter.Get(kind)
		p.refer(value, graph.About, nameIn(value, kind), 0)
	}
	p.Entity.Description = cmp.Or(p.Entity.Description, p.matter.Get("rootCause").Prose())
	for _, key := range []string{"severity", "rootCause", "solution"} {
		form.Annotate(&p.Entity, "autocatalog/"+key, p.matter.Get(key).Prose())
	}
}
