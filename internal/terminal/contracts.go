package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file has the leads of the tools on messages and APIs.

func listEvents(p *page) string {
	return fmt.Sprintf("%s has %s.", cmp.Or(p.takeStrong("domain"), "The catalog"),
		p.counted("total", "message", "messages"))
}

func describeEvent(p *page) string {
	// The reference has both.
	p.drop("kind", "name")
	if p.get("defined") == true {
		p.drop("defined")
	}
	if p.text("owners") == p.text("owner") {
		p.drop("owners")
	}
	return fmt.Sprintf("%s%s has %s and %s.", p.name("ref"), around(" ", p.takeText("version"), ""),
		p.counted("producers_total", "known producer", "known producers"),
		p.counted("consumers_total", "known consumer", "known consumers")) +
		around(" ", p.takeStrong("owner"), " owns it.")
}

func getSchema(p *page) string {
	subject := p.name("ref") + around(" ", p.takeText("version"), "")
	if p.get("schema") == nil && p.get("schema_text") == nil {
		return "The answer has no schema text for " + subject + "."
	}
	return "This is the schema of " + subject + around(", in ", p.takeText("format"), "") + p.part() + "."
}

func getExamples(p *page) string {
	return fmt.Sprintf("%s has %s%s.", p.name("ref"), p.counted("total", "example", "examples"), p.part())
}

func example(row *object) string {
	return row.takeStrong("name") + around(": ", row.takeText("summary"), "")
}

func searchFields(p *page) string {
	path := p.takeStrong("path")
	if p.has("fields_total") {
		return capitalized(p.counted("fields_total", "field was", "fields were")) + " found" +
			around(" for ", path, "") + "."
	}
	return fmt.Sprintf("%s is in %s, and reaches %s.", path, p.counted("total", "contract", "contracts"),
		p.counted("consumers_total", "known consumer", "known consumers")) +
		when(p.size("type_conflicts") > 0, " "+paint(alarm, "Its types conflict."))
}

func assessImpact(p *page) string {
	subject := around("", p.takeStrong("field"), " in ") +
		around("", p.takeStrong("operation"), " of ") + p.name("ref")
	if p.get("needs_review") == false {
		p.drop("needs_review")
	}
	return fmt.Sprintf("A change to %s can break %s.", subject,
		p.counted("consumers_total", "known consumer", "known consumers")) + p.whomToTell()
}

// whomToTell takes the teams if it names them all.
func (p *page) whomToTell() string {
	teams, total := textsOf(p.get("teams")), numberOf(p.get("teams_total"))
	if len(teams) == total && total <= words.InSentence {
		p.drop("teams", "teams_total")
	}
	return when(len(teams) > 0, "\nTell "+paint(strong, some(teams, total))+".")
}

func checkChange(p *page) string {
	verdict := map[string]string{
		"yes": paint(calm, "is compatible"), "no": paint(alarm, "is not compatible"),
		"unknown": paint(doubt, "cannot be shown to be compatible"),
	}[inline(p.require("compatible"))]
	p.lacksField = p.lacksField || verdict == ""
	return "The change to " + p.name("ref") + " " + verdict + around(": ", p.classes(), "") + "." + p.whomToTell()
}

// classes counts the findings on contracts.
func (p *page) classes() string {
	var counts []string
	for _, class := range []string{"breaking", "suspicious", "additive", "info"} {
		noun := highlighted("class", class) + " finding"
		counts = append(counts, ifAny(p.count(class), noun, noun+"s"))
	}
	return series(counts...)
}

func contractFinding(row *object) string {
	within := around(" ", row.takeText("operations"), "") + around(" ", row.takeText("path"), "")
	subject := strings.TrimSpace(row.takeText("ref") + within)
	if row.get("in_old") == true && row.has("file") {
		row.drop("in_old")
		*row = append(object{{"file", row.takeText("file") + " of the old version"}}, *row...)
	}
	return row.takeText("class") + ": " + around("", paint(strong, subject), ": ") + row.takeText("message") +
		ruleOf(row)
}

func ruleOf(row *object) string {
	return " " + paint(faint, "["+row.takeText("rule")+"]")
}

func investigation(p *page) string {
	return fmt.Sprintf("An investigation of %s%s concerns %s.", around("", p.takeStrong("field"), " in "),
		p.name("ref"), p.counted("notify_total", "known service", "known services")) + p.whomToTell()
}
