package openapi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/oasdiff/checker"
	"github.com/oasdiff/oasdiff/diff"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// change is a part that came, went, or changed in being required. Its holder is on the old side.
type change struct{ holder, was, is *part }

func (ch change) part() *part {
	if ch.was != nil {
		return ch.was
	}
	return ch.is
}

// changesAtOnce keeps each call of oasdiff short, as it takes no context.
const changesAtOnce = 200

// judgeChanges shows oasdiff each change as an operation of its own. So a change on which it is silent is noticed,
// and it sees no deprecation, sunset or stability level for which it would excuse a removal.
func (c *comparison) judgeChanges() error {
	for changes := range slices.Chunk(c.changes, changesAtOnce) {
		if !c.after.spend(nil, 0) || c.err() != nil {
			return c.err()
		}
		before, after := emptyDefinition(), emptyDefinition()
		for i, ch := range changes {
			// An address may hold a token, so oasdiff gets numbers.
			addChange(before, "/"+strconv.Itoa(i), ch, ch.was)
			addChange(after, "/"+strconv.Itoa(i), ch, ch.is)
		}
		differences, err := diff.Get(diff.NewConfig(), before, after)
		if err != nil {
			return fmt.Errorf("cannot compare the definitions: %w", err)
		}
		verdicts := map[string][]checker.Change{}
		config := checker.NewConfig(checker.GetAllChecks())
		for _, verdict := range checker.CheckBackwardCompatibilityUntilLevel(config, differences, checker.INFO) {
			_, number, _ := strings.Cut(verdict.GetPath(), "/")
			verdicts[number] = append(verdicts[number], verdict)
		}
		for i, ch := range changes {
			c.reportChange(ch, verdicts[strconv.Itoa(i)])
		}
	}
	return nil
}

func emptyDefinition() *openapi3.T {
	webhooks := map[string]*openapi3.PathItem{}
	return &openapi3.T{OpenAPI: "3.1.0", Info: &openapi3.Info{}, Paths: openapi3.NewPaths(), Webhooks: webhooks}
}

// addChange adds an operation that has one side of a change, which may be nil, and the part that holds it.
func addChange(into *openapi3.T, path string, ch change, side *part) {
	owner, holder := ch.part().nearestOperation(), ch.holder
	if ch.part().role == operationRole && side == nil {
		return
	}
	op := &openapi3.Operation{Responses: openapi3.NewResponsesWithCapacity(1)}
	response, body := openapi3.NewResponse(), openapi3.NewRequestBody()
	for _, p := range []*part{holder, side} {
		switch {
		case p == nil:
		case p.role == parameterRole:
			op.AddParameter(&openapi3.Parameter{Name: p.name, In: p.in, Required: p.required})
		case p.role == bodyRole:
			op.RequestBody = &openapi3.RequestBodyRef{Value: body.WithRequired(p.required)}
		case p.role == statusRole:
			op.Responses.Set(p.name, &openapi3.ResponseRef{Value: response})
		case p.role == headerRole:
			header := &openapi3.Header{Parameter: openapi3.Parameter{Required: p.required}}
			response.Headers = openapi3.Headers{p.name: {Value: header}}
		case p.role == mediaRole:
			content := openapi3.Content{p.name: openapi3.NewMediaType()}
			response.Content, body.Content = content, content
		}
	}
	if item := (&openapi3.PathItem{Post: op}); owner.toClient {
		into.Webhooks[path] = item
	} else {
		into.Paths.Set(path, item)
	}
}

var classes = map[checker.Level]schema.Class{
	checker.ERR: schema.Breaking, checker.WARN: schema.Suspicious, checker.INFO: schema.Additive,
}

func (c *comparison) reportChange(ch change, verdicts []checker.Change) {
	p := ch.part()
	var was, is *node
	if was = p.node; ch.is != nil {
		is = ch.is.node
	}
	// A finding has the old side's name for its operation.
	owner := p
	if ch.was == nil && ch.holder.role != definitionRole {
		owner = ch.holder
	}
	report := func(class schema.Class, rule, message string) {
		c.report(owner, class, rule, p.field(), message, was, is)
	}
	switch {
	case len(verdicts) == 0 && p.role == headerRole && ch.was != nil && ch.is != nil && ch.is.required:
		message := "the response header " + quote(p.name) + " became required"
		report(c.leastClass(ch), "response-header-became-required", message)
	case len(verdicts) == 0:
		report(schema.Suspicious, notUnderstood, p.describe()+hasNoRule)
	}
	for _, verdict := range verdicts {
		class := classes[verdict.GetLevel()]
		rule, message := verdict.GetId(), verdict.Text(checker.NewDefaultLocalizer(), quote)
		if p.role == operationRole {
			rule, message = p.additionOrRemoval(ch.is != nil)
		}
		if least := c.leastClass(ch); least.Rank() < class.Rank() {
			class = least
		}
		report(class, rule, message)
	}
}

func (p *part) additionOrRemoval(isAdded bool) (rule, message string) {
	what, fate := "operation", "removed"
	if p.parent.role == operationRole {
		what = "callback"
	} else if p.toClient {
		what = "webhook"
	}
	if isAdded {
		fate = "added"
	}
	return what + "-" + fate, "the " + what + " was " + fate
}

// leastClass is the mildest class that a change may have, as oasdiff passes some that break clients.
func (c *comparison) leastClass(ch change) schema.Class {
	p := ch.part()
	isValue, isRemoved := p.role == parameterRole || p.role == headerRole || p.role == bodyRole, ch.is == nil
	wasRequired, isRequired := ch.was != nil && ch.was.required, ch.is != nil && ch.is.required
	switch {
	case isRemoved && p.role == operationRole,
		isValue && p.toClient && wasRequired && !isRequired,
		isValue && !p.toClient && isRequired && !wasRequired:
		return schema.Breaking
	case isValue && isRemoved:
		return schema.Suspicious
	case p.isSuccess() && p.toClient && ch.was == nil && ch.holder.covering(p) == nil,
		p.role == mediaRole && p.toClient && ch.was == nil && ch.holder.role == bodyRole:
		return c.tolerated()
	}
	return schema.Additive
}

// describe says where in an operation a part is.
func (p *part) describe() string {
	switch p.role {
	case parameterRole:
		return fmt.Sprintf("the %.20s parameter", p.in)
	case headerRole:
		return "a header of " + p.parent.describe()
	case statusRole:
		return fmt.Sprintf("the response %.20s", p.name)
	case mediaRole:
		return p.parent.describe()
	case bodyRole:
		return "the request body"
	}
	return "the operation"
}
