package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file has the leads of the commands that are no tools.

func lint(p *page) string {
	found := series(
		paint(alarm, ifAny(p.count("errors"), "error", "errors")),
		paint(doubt, ifAny(p.count("warnings"), "warning", "warnings")),
		ifAny(p.count("notes"), "note", "notes"),
	)
	lead := "The inputs have " + cmp.Or(found, "no findings")
	if p.has("baselined") {
		lead += fmt.Sprintf(" beyond the baseline, which accepts %d and has %d that are fixed",
			p.count("baselined"), p.count("fixed"))
	}
	p.worstFirst("severity", "error", "warning", "note")
	if rules := p.countsOf("findings", "rule"); p.size("findings") > fewRows {
		p.object = append(slices.Clip(p.object), member{"by_rule", rules})
	}
	return lead + "."
}

// worstFirst orders the findings, so that those which are held back matter least.
func (p *page) worstFirst(column string, order ...string) {
	findings, _ := p.require("findings").([]any)
	rank := func(item any) int {
		row, _ := item.(object)
		return slices.Index(order, row.text(column))
	}
	findings = sortedBy(findings, rank)
	p.object = append(slices.Clip(p.object), member{"findings", findings})
}

// countsOf counts a list's rows by a column, in the order of their first rows.
func (p *page) countsOf(list, column string) (counts object) {
	for _, value := range p.column(list, column) {
		if !counts.has(value) {
			counts = append(counts, member{value, 0})
		}
		counts[counts.index(value)].value = numberOf(counts.get(value)) + 1
	}
	return counts
}

// finding words a fault of an input as compilers do, with the member that grades it.
func finding(grade string) func(*object) string {
	return func(row *object) string {
		if row.get("source") == "default" {
			row.drop("source")
		}
		return around("", row.takeStrong("file"), ": ") +
			row.takeText(grade) + ": " + row.takeText("message") + ruleOf(row)
	}
}

func check(p *page) string {
	found, unsafe, accepted := p.classes(), p.optional("unsafe"), p.optional("accepted")
	p.worstFirst("class", "breaking", "suspicious", "additive", "info")
	lead := "The change has " + cmp.Or(found, "no findings") +
		when(accepted > 0, fmt.Sprintf("; %d accepted", accepted)) + "."
	if p.size("findings") == 0 && p.get("complete") == true {
		lead = "No contract changed, nothing was removed, and there is no new cycle."
	}
	lead += when(unsafe > 0, " "+paint(alarm, "It is not shown to be safe."))
	reviewers := some(p.column("reviewers", "ref"), p.size("reviewers"))
	return lead + around("\nAsk ", paint(strong, reviewers), " to review it.")
}

func stats(p *page) string {
	p.lacksField = !p.has("entities") || !p.has("relations")
	lead := fmt.Sprintf("The graph has %s and %s.", counted(sum(p.get("entities")), "entity", "entities"),
		counted(sum(p.get("relations")), "relation", "relations"))
	undefined := p.count("undefined")
	return lead + when(undefined > 0, " "+paint(doubt, words.Counted(undefined, "entity is", "entities are")+
		" referred to, but not defined."))
}

func site(p *page) string {
	return fmt.Sprintf("The site in %s has %s.", p.name("out"), p.counted("pages", "page", "pages"))
}

func evaluation(p *page) string {
	if p.has("tested") {
		return backtest(p)
	}
	lead := "Over " + words.Counted(p.count("questions_total"), "question", "questions") + ", "
	approaches := rowsOf(p.get("approaches"))
	if len(approaches) == 0 || !approaches[0].has("recall") {
		return lead + "the graph could not be scored."
	}
	for _, row := range approaches {
		if row.has("errors") {
			p.doubts = append(p.doubts, fmt.Sprintf("Errors left %s without a score for %s.", row.text("approach"),
				words.Counted(numberOf(row.get("errors")), "question", "questions")))
		}
	}
	p.view.hint = "Add --json for each question's scores."
	first := approaches[0]
	return fmt.Sprintf("%sthe mean recall of %s is %s, in %s bytes an answer.", lead, first.text("approach"),
		paint(strong, first.text("recall")), first.text("bytes"))
}

func backtest(p *page) string {
	tested, total, summary := p.count("tested"), p.count("incidents_total"), rowsOf(p.get("summary"))
	lead := fmt.Sprintf("%d of %s could be tested.", tested, words.Counted(total, "incident", "incidents"))
	if tested == 0 || len(summary) == 0 {
		return lead
	}
	return lead + " A blast radius covers " +
		paint(strong, summary[len(summary)-1].text("fully_covered")) + " of them fully."
}

func push(p *page) string {
	isDry := p.take("dry_run") == true
	dry := when(isDry, paint(doubt, "This is a dry run: nothing was written.")+"\n")
	switch {
	case p.has("damage_total"):
		return dry + "The repair found " + p.counted("damage_total", "fault", "faults") + "."
	case p.take("skipped") == true:
		p.view.details = "entities relations"
		return paint(doubt, "The push was skipped, as the source holds a later commit.")
	case !p.has("entities") && p.require("migrated") == true:
		return "The database was brought to the current format."
	case !p.has("entities"):
		return "The database needed no migration."
	}
	var changes []string
	for _, kind := range [][2]string{{"added", "add"}, {"changed", "change"}, {"removed", "remove"}} {
		entities, relations := p.count("entities."+kind[0]), p.count("relations."+kind[0])
		verb := cmp.Or(when(isDry, kind[1]), kind[0])
		if entities+relations > 0 {
			counts := series(ifAny(entities, "entity", "entities"), ifAny(relations, "relation", "relations"))
			changes = append(changes, verb+" "+counts)
		}
	}
	subject := "The push" + when(isDry, " would")
	if len(changes) == 0 {
		return dry + subject + cmp.Or(when(isDry, " change"), " changed") + " no entity and no relation."
	}
	return dry + subject + " " + strings.Join(changes, "; ") + "."
}
