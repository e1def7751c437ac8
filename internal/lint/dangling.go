package lint

import (
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// dangling reports the statements that name an undefined entity. Calls and
// workloads' needs are left alone: they show that their ends exist.
func (c *catalog) dangling() (findings []Finding) {
	type mention struct {
		file   graph.Origin
		target *entity
	}
	// One tag or label is often on all of a file, so it is reported once there.
	mentions := map[mention][]statement{}
	likely := newSuggester(c.entities)
	for _, stated := range c.statements {
		switch subject, target := stated.ends(); {
		case target.defined():
		case stated.evidence == graph.Declared && !stated.byName:
			findings = append(findings, danglingFinding("dangling-reference", stated, likely, ""))
		case stated.relation == graph.Affects && !stated.byName:
			findings = append(findings, danglingFinding("dangling-mention", stated, likely, ""))
		case stated.relation == graph.OwnedBy, subject.defined() && !stated.byName:
			key := mention{fileOf(stated.origin), target}
			mentions[key] = append(mentions[key], stated)
		}
	}
	for key, all := range mentions {
		others := ""
		if len(all) > 1 {
			others = fmt.Sprintf(" (%s in this file)", words.Counted(len(all)-1, "more mention", "more mentions"))
		}
		finding := danglingFinding("dangling-mention", all[0], likely, others)
		finding.faults = []fault{{Rule: finding.Rule, Detail: string(key.target.Ref)}}
		findings = append(findings, finding)
	}
	return findings
}

// verbs holds the wording of each relation, in both directions.
var verbs = map[graph.Relation][2]string{
	graph.DependsOn:   {"depends on", "is a dependency of"},
	graph.ConsumesAPI: {"consumes", "is consumed by"},
	graph.ProvidesAPI: {"provides", "is provided by"},
	graph.OwnedBy:     {"is owned by", "owns"},
	graph.PartOf:      {"is part of", "has the part"},
	graph.ChildOf:     {"is a child of", "has the child"},
	graph.MemberOf:    {"is a member of", "has the member"},
}

func (s statement) verb() string {
	forms, worded := verbs[s.relation]
	switch {
	case !worded:
		return string(s.relation)
	case s.inverse:
		return forms[1]
	default:
		return forms[0]
	}
}

func danglingFinding(rule string, stated statement, likely *suggester, others string) Finding {
	subject, target := stated.ends()
	finding := newFinding(rule, stated.origin, "%s %s %s, which is not defined%s",
		subject.Ref, stated.verb(), target.Ref, others)
	finding = finding.about(subject.Ref, stated.verb(), target.Ref)
	finding.Suggestions = likely.suggest(subject.Ref, stated.relation, target.Ref)
	var written []string
	for _, ref := range finding.Suggestions {
		written = append(written, spelledFor(subject, ref))
	}
	if len(written) > 0 {
		finding.Message += "; did you mean " + strings.Join(written, " or ") + "?"
	}
	return finding
}

// spelledFor spells out the default namespace for an entity of another, whose
// references would otherwise take its own.
func spelledFor(subject *entity, ref graph.Ref) string {
	if subject.declared && subject.Ref.Namespace() != "default" && ref.Namespace() == "default" {
		return strings.Replace(string(ref), ":", ":default/", 1)
	}
	return string(ref)
}
