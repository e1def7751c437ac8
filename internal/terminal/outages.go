package terminal

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file has the leads of the tools that follow dependencies.

func blastRadius(p *page) string {
	parts := numberOf(p.get("parts_total"))
	cause := "If " + p.name("ref") + " fails" + when(parts > 0, ", and "+words.Entities(parts)+" with it") + ", "
	total, harm := p.count("total"), p.impacts()
	if total == 0 {
		return cause + "nothing else is known to be affected.\n" + p.whomToPage()
	}
	more := when(parts > 0, "more ")
	affected := words.Counted(total, more+"entity is", more+"entities are")
	return cause + affected + " affected: " + harm + ".\n" + p.whomToPage()
}

// impacts counts the grades of a walk, and notes how many are only assumed.
func (p *page) impacts() string {
	var counts []string
	for _, grade := range []string{"down", "degraded", "delayed"} {
		count := p.count("by_impact." + grade)
		counts = append(counts, when(count > 0, strconv.Itoa(count)+noBreak+highlighted("impact", grade)))
	}
	if assumed := p.optional("down_by_default"); assumed > 0 {
		p.doubts = append(p.doubts, fmt.Sprintf(
			`"down" is assumed for %d: no one has marked a dependency on the way as hard or soft.`, assumed))
	}
	return series(counts...)
}

func (p *page) whomToPage() string {
	total := p.count("teams_to_page")
	var teams []string
	for _, team := range rowsOf(p.get("teams")) {
		if team.get("action") == "page" {
			teams = append(teams, paint(strong, cmp.Or(team.text("escalate_to"), team.text("ref")))+
				when(team.has("escalate_to"), " (for "+team.text("ref")+")"))
		}
	}
	page := paint(alarm, "Page") + " "
	switch standIn := p.text("escalate_to"); {
	case len(teams) > 0:
		return page + some(teams, total) + "."
	case total > 0:
		return page + words.Counted(total, "team", "teams") + "."
	case standIn != "":
		return "Escalate to " + paint(strong, standIn) + "."
	default:
		return "No team to page is known."
	}
}

func dependencies(p *page) string {
	ref, total, harm := p.name("ref"), p.count("total"), p.impacts()
	if total == 0 {
		return ref + " is not known to need anything."
	}
	return fmt.Sprintf("%s needs %s. By what the failure of each would do to it: %s.", ref, words.Entities(total), harm)
}

func owners(p *page) string {
	ref, owner := p.name("ref"), p.takeText("owner")
	lead := ref + " has no owner."
	if from := p.takeText("owner_from"); from != "" {
		lead = ref + " has no owner of its own; " + paint(strong, owner) + " owns " + from + "."
	} else if owner == unpainted(ref) {
		lead = ref + " answers for itself."
	} else if owner != "" {
		lead = paint(strong, owner) + " owns " + ref + "."
	}
	lead += around(" Escalate to ", p.takeStrong("escalate_to"), ".")
	return lead + around("\nIn an outage, page ", p.takeStrong("pagerduty"), " on PagerDuty.")
}

func path(p *page) string {
	from, to := p.name("from"), p.name("to")
	if p.require("found") != true {
		return fmt.Sprintf("No chain was found by which %s needs %s%s.", from, to,
			when(p.take("reverse") == true, ", but the reverse holds"))
	}
	if length := p.count("length"); length > 0 {
		return fmt.Sprintf("%s needs %s, in %s.", from, to, words.Counted(length, "hop", "hops"))
	}
	return from + " and " + to + " overlap."
}

func triage(p *page) string {
	alerting, groups := p.count("alerts_total"), p.count("groups_total")
	apart := ""
	if groups > 1 {
		// Which suspect belongs to which fault is then part of the answer.
		p.view.details = triageDetails
		apart = "\n" + paint(doubt, fmt.Sprintf("The alerts may be of %d separate faults.", groups))
	}
	if !p.has("start_with") {
		return capitalized(counted(alerting, "entity is", "entities are")) + " alerting." + apart
	}
	lead := fmt.Sprintf("Start with %s: %s.", p.name("start_with.ref"), inline(p.require("start_with.why")))
	p.flatten("start_with")
	if tied := textsOf(p.take("tied_with")); tied != nil {
		lead += paint(doubt, " It is tied with "+some(tied, len(tied)+p.optional("tied_with_omitted"))+".")
	}
	lead += paint(doubt, around(" Also check ", p.takeText("also_check"), "."))
	if team := p.takeText("page"); team != "" {
		return lead + "\n" + paint(alarm, "Page") + " " + paint(strong, team) +
			around(": ", p.takeStrong("pagerduty"), " on PagerDuty") + "." + apart
	}
	return lead + "\nNo team to page is known." + apart
}

func whatChanged(p *page) string {
	return fmt.Sprintf("%s known since %s%s.", capitalized(p.counted("total", "change is", "changes are")),
		inline(p.require("since")), around(", for ", p.takeStrong("ref"), " and what it needs"))
}

func change(row *object) string {
	subject := around("", row.takeText("time"), " ") + row.takeStrong("ref") + ": " +
		label(row.takeText("change"))
	return subject + around(": ", row.takeText("needs"), "") + around(" (", row.takeText("relation"), ")") +
		around(" ", row.takeText("version"), "") + around(" in ", row.takeText("environment"), "") +
		around(", from ", row.takeText("before"), "") + around(", to ", row.takeText("after"), "") +
		around(", ", row.takeText("status"), "")
}

func changeRisk(p *page) string {
	return fmt.Sprintf("The risk of changing %s is %s: %d of 100.",
		p.name("ref"), highlighted("level", inline(p.require("level"))), p.count("score"))
}

func weakPoints(p *page) string {
	total := p.count("total")
	lead := fmt.Sprintf("%s has %s.", p.name("ref"), counted(total, "known weak point", "known weak points"))
	// Only on the first page is the first row the worst.
	if refs := p.column("weak_points", "ref"); len(refs) > 0 && p.size("weak_points") == total {
		lead += " First is " + paint(strong, refs[0]) + "."
	}
	return lead
}
