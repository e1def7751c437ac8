package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// shift returns the values, of the types that both sides have, that replacing one rule by another allows and refuses.
// Each result is a schema, or nil if there is no such value.
func (d *differ) shift(at *step, was, is *node) (gained, lost *node) {
	beyond := func(subject shape, rule, whole *node) *node {
		if rule == nil {
			return nil
		}
		shared := at.was.types & at.is.types
		values := &node{refused: only(shared), all: []*node{subject.node, d.not(rule)}}
		if shared&numberType != 0 && declaredTypes(at.was)&declaredTypes(at.is)&fractionType != 0 {
			values.refused &^= numberType
		}
		if at.isUnion {
			values.all = append(values.all, d.not(whole))
		}
		return d.ifSatisfiable(values)
	}
	return beyond(at.is, was, at.before), beyond(at.was, is, at.after)
}

func (d *differ) compareValues(at *step) {
	rule := func(n *node) *node {
		if n.enum == nil && n.constant == nil {
			return nil
		}
		return &node{enum: n.enum, constant: n.constant}
	}
	was, is := at.was.listed(), at.is.listed()
	if d.spend(len(was) + len(is)); slices.Equal(was, is) {
		return
	}
	gained, lost := d.shift(at, at.was.gather(rule), at.is.gather(rule))
	wasConstant := slices.ContainsFunc(at.was.members, func(n *node) bool { return n.constant != nil })
	widen := func(e Effect, rule, message string) { d.note(at.site, d.widening(e), rule, message, gained, nil) }
	narrow := func(rule, message string) { d.note(at.site, d.narrowing(), rule, message, nil, lost) }
	switch {
	case gained == nil:
	case wasConstant && lost != nil:
		message := "the constant changed from " + listSome(was) + " to " + cmp.Or(listSome(is), "other values")
		d.note(at.site, Breaks, "const-changed", message, gained, lost)
		return
	case wasConstant:
		widen(Breaks, "const-dropped", "the value is no longer always "+listSome(was))
	case at.is.values == nil:
		widen(Tolerated, "enum-dropped", "the value is no longer limited to "+listSome(was))
	default:
		widen(Tolerated, "enum-value-added", "the enum gained "+listSome(sets.Without(is, was)))
	}
	if lost != nil && at.was.values == nil {
		narrow("enum-added", "the value is now limited to "+listSome(is))
	} else if lost != nil {
		narrow("enum-value-removed", "the enum lost "+listSome(sets.Without(was, is)))
	}
}

// listed returns, sorted, the values that every enum and const of the shape has.
func (s shape) listed() (keys []string) {
	if s.values == nil {
		return nil
	}
	keys = sortedKeys(s.values.has)
	for _, member := range s.members {
		for _, set := range member.valueSets() {
			keys = slices.DeleteFunc(keys, func(key string) bool { return !set.has[key] })
		}
	}
	return keys
}

// limit is one keyword of a subschema, as a schema of its own and in words.
type limit struct {
	rule *node
	text string
}

// limitsOf returns the limits of a subschema by keyword.
func limitsOf(n *node) map[string]limit {
	limits := map[string]limit{}
	for keyword, rule := range map[string]*node{"minimum": {lower: n.lower}, "maximum": {upper: n.upper}} {
		var texts []string
		for _, b := range slices.Concat(rule.lower, rule.upper) {
			texts = append(texts, string(decimal(b.limit))+map[bool]string{true: " (exclusive)"}[b.isExclusive])
		}
		if len(texts) > 0 {
			limits[keyword] = limit{rule, strings.Join(texts, " and ")}
		}
	}
	counts := func(noun string, s span, rule func(span) *node) {
		if s.least > 0 {
			limits["min"+noun] = limit{rule(span{least: s.least}), strconv.Itoa(s.least)}
		}
		if s.isCapped {
			limits["max"+noun] = limit{rule(span{most: s.most, isCapped: true}), strconv.Itoa(s.most)}
		}
	}
	counts("Length", n.length, func(s span) *node { return &node{length: s} })
	counts("Items", n.count, func(s span) *node { return &node{count: s} })
	counts("Properties", n.size, func(s span) *node { return &node{size: s} })
	if n.multipleOf != nil {
		limits["multipleOf"] = limit{&node{multipleOf: n.multipleOf}, string(decimal(n.multipleOf))}
	}
	if n.isUnique {
		limits["uniqueItems"] = limit{&node{isUnique: true}, "true"}
	}
	if n.pattern != nil {
		limits["pattern"] = limit{&node{pattern: n.pattern}, strconv.Quote(n.pattern.String())}
	}
	for _, l := range n.labels {
		if l.keyword != "$ref" {
			limits[l.keyword] = limit{&node{labels: []label{l}}, strconv.Quote(l.value)}
		}
	}
	return limits
}

func (s shape) limits() map[string]limit {
	limits := map[string]limit{}
	for _, member := range s.members {
		for keyword, l := range limitsOf(member) {
			if other, ok := limits[keyword]; ok {
				l = limit{allOf([]*node{other.rule, l.rule}), other.text + " and " + l.text}
			}
			limits[keyword] = l
		}
	}
	return limits
}

func (d *differ) compareLimits(at *step) {
	olds, news := at.was.limits(), at.is.limits()
	for _, keyword := range sets.Keys(olds, news) {
		was, is := olds[keyword], news[keyword]
		if was.text == is.text {
			continue
		}
		gained, lost := d.shift(at, was.rule, is.rule)
		from, to := cmp.Or(was.text, "none"), cmp.Or(is.text, "none")
		kind, message := "bound", fmt.Sprintf("%s changed from %.200s to %.200s", keyword, from, to)
		if keyword == "pattern" {
			kind = keyword
		} else if keyword == "format" || strings.HasPrefix(keyword, "content") {
			kind = "format"
		}
		switch {
		case kind != "bound" && was.rule != nil && is.rule != nil:
			d.note(at.site, d.unlessSafe(gained, lost), kind+"-changed", message, gained, lost)
		case gained != nil && lost != nil:
			d.note(at.site, min(d.widening(Tolerated), d.narrowing()), "bound-changed", message, gained, lost)
		case gained != nil:
			d.note(at.site, d.widening(Tolerated), kind+"-loosened", message, gained, nil)
		case lost != nil:
			d.note(at.site, d.narrowing(), kind+"-tightened", message, nil, lost)
		case !at.isUnion && at.was.types == at.is.types:
			d.addPlain(Cosmetic, "limit-restated", at.path, message+", which makes no difference")
		}
	}
}

// unlessSafe is the effect of a change that is suspicious even when no validator would object.
func (d *differ) unlessSafe(gained, lost *node) Effect {
	if refused, _ := Sides(d.Direction, lost, gained); refused != nil {
		return Tolerated
	}
	return Doubtful
}

// compareLogic reports changes under the keywords whose subschemas are not compared part by part.
func (d *differ) compareLogic(at *step) {
	// partsOf returns a keyword's subschemas, and ruleOf the rule that one of them makes.
	compare := func(keyword string, partsOf func(*node) []*node, ruleOf func(*node) *node) {
		collect := func(s shape) (parts, rules []*node) {
			for _, member := range s.members {
				for _, part := range partsOf(member) {
					parts, rules = append(parts, part), append(rules, ruleOf(part))
				}
			}
			return parts, rules
		}
		olds, oldRules := collect(at.was)
		if news, newRules := collect(at.is); !slices.EqualFunc(olds, news, d.equality.same) {
			d.noteLogic(at, keyword, allOf(oldRules), allOf(newRules))
		}
	}
	compare("not", func(n *node) []*node { return present(n.not) }, func(n *node) *node { return &node{not: n} })
	compare("contains",
		func(n *node) []*node { return present(n.contains) }, func(n *node) *node { return &node{contains: n} })
	compare("propertyNames",
		func(n *node) []*node { return present(n.names) }, func(n *node) *node { return &node{names: n} })
	compare("if, then, else or a dependency",
		func(n *node) []*node { return n.conditions }, func(n *node) *node { return n })
	unread := func(s shape) (texts []string, values string) {
		for _, member := range s.members {
			texts, values = append(texts, member.unread...), values+strings.Join(member.foreign, ",")
		}
		return sets.Sorted(texts), values
	}
	olds, oldValues := unread(at.was)
	if news, newValues := unread(at.is); !slices.Equal(olds, news) || oldValues != newValues {
		message := "a change cannot be judged: " + listSome(sets.Sorted(append(olds, news...)))
		d.addPlain(Doubtful, "keyword-not-understood", at.path, message)
	}
}

func (d *differ) noteLogic(at *step, keyword string, was, is *node) {
	gained, lost := d.shift(at, was, is)
	d.note(at.site, d.unlessSafe(gained, lost), "logic-changed", "the rule under "+keyword+" changed", gained, lost)
}
