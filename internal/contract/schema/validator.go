package schema

import (
	"regexp"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

const unconfirmed = "the validator did not confirm a payload that seems to break"

var drafts = map[int]*jsonschema.Draft{
	4: jsonschema.Draft4, 6: jsonschema.Draft6, 7: jsonschema.Draft7,
	2019: jsonschema.Draft2019, 2020: jsonschema.Draft2020,
}

// compile is nil for a schema that the validator refuses.
func compile(raw any, draft int, work *budget) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(nil)
	compiler.DefaultDraft(drafts[draft])
	compiler.AssertFormat()
	compiler.AssertContent()
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		return expression{pattern, compilePattern(pattern), work}, nil
	})
	if compiler.AddResource(defaultURL, raw) != nil {
		return nil
	}
	compiled, _ := compiler.Compile(defaultURL)
	return compiled
}

// expression uses up the budget when it cannot answer, which voids the validation.
type expression struct {
	pattern  string
	compiled *regexp.Regexp
	work     *budget
}

func (e expression) String() string { return e.pattern }

func (e expression) MatchString(text string) bool {
	if e.compiled != nil {
		return e.work.spend(len(text)/4) && e.compiled.MatchString(text)
	}
	matches := backtrack(e.work, e.pattern, text)
	if matches == Unknown {
		e.work.left = -1
	}
	return matches == Yes
}

// witnessChecker has a validator, which shares no logic with the solver, confirm each payload.
type witnessChecker struct {
	*budget
	sender, receiver *document
	compiled         map[*document]*jsonschema.Schema
}

func (r *witnessChecker) confirms(payload any) bool {
	return r.validate(r.sender, payload) == Yes && r.validate(r.receiver, payload) == No
}

func (r *witnessChecker) validate(d *document, payload any) Verdict {
	if _, ok := r.compiled[d]; !ok {
		for _, repair := range d.repairs {
			repair()
		}
		r.compiled[d] = compile(d.raw, d.draft, r.budget)
	}
	if r.compiled[d] == nil || d.hasHiddenParts || !r.affords(d.root, payload) {
		return Unknown
	}
	if err := r.compiled[d].Validate(payload); !r.isSpent() {
		return verdictOf(err == nil)
	}
	return Unknown
}

// affords charges the budget for each visit that the validator may make, as a validation cannot be stopped.
func (r *witnessChecker) affords(n *node, value any) bool {
	if !r.spend(4) {
		return false
	}
	all := func(nodes []*node, value any) bool {
		return sets.All(nodes, func(part *node) bool { return r.affords(part, value) })
	}
	var unsure []*node
	if len(n.unread) > 0 {
		unsure = n.children
	}
	isPaid := all(append(n.parts(), present(n.not)...), value)
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			isPaid = isPaid && r.spend(1) && all(append(n.forProperty(name), unsure...), member) &&
				all(present(n.names), name)
		}
	case []any:
		for i, item := range value {
			isPaid = isPaid && r.spend(1) && all(append(present(n.forItem(i), n.contains), unsure...), item)
		}
	}
	return isPaid
}
