package question

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/eval/internal/catalog"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const (
	maxFileBytes = 16 << 20
	faultsShown  = 20
)

// reader collects all the faults of a file, so that one run shows them.
type reader struct {
	path    string
	catalog *catalog.Catalog
	warnf   func(string, ...any)
	faults  []error
	// ids holds the line of each question's id.
	ids map[string]int
	// asked counts the questions met so far.
	asked int
}

// Read reads a file of questions. Each fault names its file, line and cause. An
// expected entity that the catalog lacks is only warned of: that is a result.
func Read(path string, c *catalog.Catalog, warnf func(string, ...any)) (questions []Question, err error) {
	content, err := textfile.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	r := &reader{path: path, catalog: c, warnf: warnf, ids: map[string]int{}}
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			if !errors.Is(err, io.EOF) {
				r.yamlFault(err, 1)
			}
			break
		}
		for _, node := range r.listIn(document.Content[0]) {
			r.asked++
			if node = withoutAlias(node); namesTool(node) {
				questions = append(questions, r.toolQuestion(node)...)
			} else {
				questions = append(questions, r.question(node))
			}
		}
	}
	switch {
	case len(questions) > 0 || len(r.faults) > 0:
	case r.asked > 0:
		r.faultf(1, "no question has an answer in this catalog")
	default:
		r.faultf(1, `there is no question: write a list of them under "questions"`)
	}
	if more := len(r.faults) - faultsShown; more > 0 {
		r.faults = append(r.faults[:faultsShown], fmt.Errorf("and %d more faults", more))
	}
	return questions, errors.Join(r.faults...)
}

func (r *reader) faultf(line int, format string, values ...any) {
	r.faults = append(r.faults, fmt.Errorf("%s:%d: %s", r.path, line, fmt.Sprintf(format, values...)))
}

var yamlMessage = lazy.Regexp(`^(?:yaml: )?(?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

func (r *reader) yamlFault(err error, near int) {
	parts := yamlMessage().FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	r.faultf(cmp.Or(line, near), "this is not valid YAML: %s", parts[2])
}

func withoutAlias(node *yaml.Node) *yaml.Node {
	return cmp.Or(node.Alias, node)
}

func isEmpty(node *yaml.Node) bool {
	return node.IsZero() || node.ShortTag() == "!!null"
}

// fields returns nil, with a fault, unless a node is a mapping with known keys.
func (r *reader) fields(node *yaml.Node, known ...string) map[string]yaml.Node {
	if node.Kind != yaml.MappingNode {
		r.faultf(node.Line, "expected a mapping with %s", strings.Join(known, ", "))
		return nil
	}
	var fields map[string]yaml.Node
	if err := node.Decode(&fields); err != nil {
		r.yamlFault(err, node.Line)
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) {
			line := fields[key].Line
			if at := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return n.Value == key }); at >= 0 {
				line = node.Content[at].Line
			}
			r.faultf(line, "there is no field %.60q here; use %s", key, strings.Join(known, ", "))
			return nil
		}
	}
	return fields
}

func (r *reader) listIn(root *yaml.Node) []*yaml.Node {
	if isEmpty(root) {
		return nil
	}
	list := withoutAlias(new(r.fields(root, "questions")["questions"]))
	if !isEmpty(list) && list.Kind != yaml.SequenceNode {
		r.faultf(list.Line, `"questions" must be a list: begin each question with "- "`)
		return nil
	}
	return list.Content
}

// text returns a required field of a question, which is empty after a fault, and its line.
func (r *reader) text(node *yaml.Node, fields map[string]yaml.Node, name string) (string, int) {
	value := withoutAlias(new(fields[name]))
	text := strings.TrimSpace(value.Value)
	if value.Kind == yaml.MappingNode || value.Kind == yaml.SequenceNode {
		r.faultf(value.Line, "%q must be one piece of text", name)
	} else if isEmpty(value) || text == "" {
		r.faultf(node.Line, "this question lacks %q", name)
		return "", node.Line
	}
	return text, value.Line
}

func (r *reader) id(node *yaml.Node, fields map[string]yaml.Node) string {
	id := strconv.Itoa(r.asked)
	if _, given := fields["id"]; given {
		id, _ = r.text(node, fields, "id")
	}
	if first, taken := r.ids[id]; taken {
		r.faultf(node.Line, "the question on line %d has the id %.60q too", first, id)
	}
	r.ids[id] = node.Line
	return id
}

func (r *reader) question(node *yaml.Node) (q Question) {
	fields := r.fields(node, "id", "ask", "kind", "about", "to", "expect")
	if fields == nil {
		return q
	}
	text := func(name string) (string, int) { return r.text(node, fields, name) }
	q.ID = r.id(node, fields)
	q.Ask, _ = text("ask")
	kind, line := text("kind")
	if q.Kind = Kind(strings.ToLower(kind)); kind != "" && !slices.Contains(kinds, q.Kind) {
		r.faultf(line, "there is no kind %.60q; use breaks, page, needs, path or owner", kind)
	}
	q.About = r.subject(text("about"))
	if to, given := fields["to"]; q.Kind == Path {
		q.To = r.subject(text("to"))
	} else if given && slices.Contains(kinds, q.Kind) {
		r.faultf(to.Line, `only a question of kind path has "to"`)
	}
	q.Expect = r.expected(q, withoutAlias(new(fields["expect"])), node.Line)
	return q
}

func (r *reader) expected(q Question, list *yaml.Node, questionLine int) (refs []graph.Ref) {
	items := list.Content
	if list.Kind == yaml.ScalarNode && !isEmpty(list) {
		items = []*yaml.Node{list}
	}
	if len(items) == 0 || list.Kind == yaml.MappingNode {
		r.faultf(cmp.Or(list.Line, questionLine),
			`"expect" must list at least one entity, or there is no recall to measure`)
		return nil
	}
	seen := map[graph.Ref]bool{"": true}
	for _, item := range items {
		if item = withoutAlias(item); item.Kind != yaml.ScalarNode || isEmpty(item) {
			r.faultf(item.Line, "expected a reference, such as component:web-shop, with no space after the colon")
			continue
		}
		switch ref := r.ref(strings.TrimSpace(item.Value), item.Line); {
		case seen[ref]:
		case ref == q.About || ref == q.To:
			r.faultf(item.Line, "%s is what the question is about, so it cannot be part of the answer", ref)
		default:
			if _, exists := r.catalog.Entities[ref]; !exists {
				r.warnf("%s:%d: the catalog has no %s, so every approach misses it", r.path, item.Line, ref)
			}
			seen[ref], refs = true, append(refs, ref)
		}
	}
	return refs
}

func (r *reader) subject(text string, line int) graph.Ref {
	if text == "" {
		return ""
	}
	ref := r.ref(text, line)
	if _, exists := r.catalog.Entities[ref]; ref != "" && !exists {
		r.faultf(line, "the catalog has no %s; are these questions about another catalog?", ref)
	}
	return ref
}

// ref takes a bare name only if one entity has it, so that no guess becomes the truth.
func (r *reader) ref(text string, line int) graph.Ref {
	kind, namespace, name, err := graph.SplitRef(text)
	if err != nil {
		r.faultf(line, "%v", err)
		return ""
	}
	if kind != "" {
		return graph.NewRef(kind, namespace, name)
	}
	matches := sets.Filter(r.catalog.Called(strings.ToLower(name)), func(ref graph.Ref) bool {
		return namespace == "" || strings.EqualFold(ref.Namespace(), namespace)
	})
	switch len(matches) {
	case 1:
		return matches[0]
	case 0:
		r.faultf(line, "no entity is called %q; check the spelling, or write it as kind:name", text)
	default:
		r.faultf(line, "%d entities are called %q; write the one that you mean, such as %s or %s",
			len(matches), text, matches[0], matches[1])
	}
	return ""
}
