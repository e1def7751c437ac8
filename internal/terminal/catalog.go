package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file has the leads of the tools that look things up.

func search(p *page) string {
	return fmt.Sprintf("%s found for %s.",
		capitalized(p.counted("total", "entity was", "entities were")), p.quoted("query"))
}

func findBy(p *page) string {
	conditions := textsOf(p.take("where"))
	if p.has("attribute") {
		conditions = append([]string{p.takeText("attribute") + "=" + inline(p.require("value"))}, conditions...)
	}
	for _, fact := range textsOf(p.take("missing")) {
		conditions = append(conditions, "no "+fact)
	}
	lead := capitalized(p.counted("total", "entity was", "entities were")) + " found" +
		around(" with ", paint(strong, series(conditions...)), "")
	if by := p.takeText("group_by"); by != "" {
		lead += fmt.Sprintf(", in %s by %s", p.counted("groups_total", "group", "groups"), by)
		p.view.details = "matches"
	}
	return lead + "."
}

func entity(p *page) string {
	ref := p.name("ref")
	// The reference has both.
	p.drop("kind", "name")
	if p.require("defined") == false {
		return ref + " is referred to, but " + paint(doubt, "no catalog defines it") + "."
	}
	traits := series(around("type ", p.takeText("type"), ""), around("tier ", p.takeText("tier"), ""))
	owner := cmp.Or(around(" is owned by ", p.takeStrong("owner"), ""), " names no owner")
	return ref + around(", of ", traits, ",") + owner + "."
}

func catalogDrift(p *page) string {
	calls, unseen := p.count("undeclared_calls_total"), p.count("unobserved_dependencies_total")
	unknown, scope := p.count("unknown_services_total"), around(" around ", p.takeStrong("ref"), "")
	if p.require("telemetry") != true {
		return "Drift cannot be told, as no service graph is loaded."
	}
	if p.size("fixes") == p.size("undeclared_calls") && calls > 0 {
		// The fixes name the same calls.
		p.view.details = "undeclared_calls"
	}
	return fmt.Sprintf("The traffic%s shows %s, %s and %s.", scope,
		counted(calls, "undeclared call", "undeclared calls"),
		counted(unseen, "dependency never seen", "dependencies never seen"),
		counted(unknown, "unknown service", "unknown services"))
}

func undeclaredCall(row *object) string {
	return row.takeText("from") + " calls " + row.takeText("to") +
		around(" (", unbreakable(around("", row.takeText("requests"), " requests")), ")")
}

func catalogStatus(p *page) string {
	lead := fmt.Sprintf("The graph has %s, with %s.", p.counted("sources_total", "source", "sources"),
		p.counted("findings_total", "finding", "findings"))
	var doubted []string
	for _, source := range rowsOf(p.get("sources")) {
		if source.get("stale") == true || source.get("unfinished") == true || numberOf(source.get("lost")) > 0 {
			doubted = append(doubted, source.text("name"))
		}
	}
	// With many sources, sources_by_state counts them all.
	if !p.has("sources_by_state") {
		lead += paint(doubt, around(" Stale, unfinished or with lost input: ", series(doubted...), "."))
	}
	return lead + p.coverage()
}

// coverage says how many services have each fact, and leaves the fixes to be listed.
func (p *page) coverage() string {
	if !p.has("coverage") {
		return ""
	}
	services := p.count("coverage.services")
	bounds, _ := p.takePath("coverage.at_least")
	figure := func(name string) string {
		return when(slices.Contains(textsOf(bounds), name), "at least ") + strconv.Itoa(p.count("coverage."+name))
	}
	have := fmt.Sprintf(
		"\nIt has %s: %s with an owner, %s with a tier, %s with a pager, %s with a runbook and %s in telemetry.",
		words.Counted(services, "service", "services"),
		figure("owner"), figure("tier"), figure("pager"), figure("runbook"), figure("telemetry"))
	loose := figure("loose_ends")
	if slices.Contains(textsOf(bounds), "fixes") {
		p.doubts = append(p.doubts, "The fixes may settle more loose ends than they say, as not all were counted.")
	}
	p.flatten("coverage")
	return when(services > 0, have) + when(loose != "0", "\n"+paint(doubt, "Loose ends: "+loose+"."))
}

func coverageFix(row *object) string {
	settles := words.Counted(numberOf(row.take("settles")), "loose end", "loose ends")
	return `"` + row.takeText("name") + `", in ` + settles + ": " + row.takeText("fix")
}

func llmText(p *page) string {
	subject := cmp.Or(p.takeStrong("ref"), "the catalog")
	return "This is " + subject + " in Markdown" + p.part() + "."
}

func (p *page) part() string {
	part, parts := p.optional("part"), p.optional("parts_total")
	return when(parts > 1, fmt.Sprintf(", part %d of %d", part, parts))
}

func define(p *page) string {
	term := p.quoted("term")
	if p.require("found") != true {
		return "No glossary or domain entity defines " + term + "."
	}
	entries, entities := p.size("glossary"), p.size("entities")
	return term + " is defined" + around(" by ", series(
		ifAny(entries, "glossary entry", "glossary entries"),
		ifAny(entities, "domain entity", "domain entities"),
	), "") + "."
}

func taskContext(p *page) string {
	return fmt.Sprintf("%s names %s.", p.quoted("task"), p.counted("total", "entity", "entities")) +
		around(" Talk to ", paint(strong, some(p.column("owners", "ref"), p.size("owners"))), ".")
}

func showMap(p *page) string {
	return fmt.Sprintf("The %s map%s has %s and %s. ccg map draws it as a page.", inline(p.require("view")),
		around(" of ", p.takeStrong("focus"), ""), counted(p.size("nodes"), "box", "boxes"),
		counted(p.size("edges"), "arrow", "arrows"))
}
