package protobuf

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Name is the format of a message's schema in Protobuf. Such a schema is one text: the file,
// and then each file that it imports, under a comment with its name.
const Name schema.Format = "protobuf"

const importMark = "\n// ccg:import "

// Join makes one schema of a file and those that it imports, which are given as in a definition.Source.
func Join(main string, files map[string]string) string {
	var text strings.Builder
	text.WriteString(files[main])
	isJoined := map[string]bool{}
	for queue := []string{main}; len(queue) > 0; queue = queue[1:] {
		for _, each := range (Format{}).References(queue[0], files[queue[0]]) {
			if key, found := firstIn(files, each.Paths); found && !isJoined[each.Name] {
				isJoined[each.Name], queue = true, append(queue, key)
				text.WriteString(importMark + strconv.Quote(each.Name) + "\n" + files[key])
			}
			if text.Len() > definition.MaxBytes {
				return text.String() // It will be refused.
			}
		}
	}
	return text.String()
}

func sourceOf(text string) definition.Source {
	parts := strings.Split(text, importMark)
	files := map[string]string{"": parts[0]}
	for _, part := range parts[1:] {
		quoted, text, _ := strings.Cut(part, "\n")
		if name, err := strconv.Unquote(strings.TrimSpace(quoted)); err == nil {
			files[path.Clean(name)] = text
		} else {
			files[""] += importMark + part
		}
	}
	return definition.Source{Files: files}
}

// WithImportsOf gives a proposed schema the imported files of the current one that it does not bring along.
func WithImportsOf(current, proposed string) string {
	brought := sourceOf(proposed).Files
	var text strings.Builder
	for _, part := range strings.Split(current, importMark)[1:] {
		quoted, _, _ := strings.Cut(part, "\n")
		name, err := strconv.Unquote(quoted)
		if _, isBrought := brought[path.Clean(name)]; err == nil && !isBrought {
			text.WriteString(importMark + part)
		}
	}
	return proposed + text.String()
}

var notInNames = lazy.Regexp(`[^a-z0-9]`)

func simplified(name string) string { return notInNames().ReplaceAllString(strings.ToLower(name), "") }

// payloadOf returns the main file's message that has the name, else the first that no other uses.
// isSure is false if several messages are unused.
func (m *model) payloadOf(name string) (payload *named, isSure bool) {
	isUsed := map[*named]bool{}
	var messages []*named
	for _, n := range m.main.types {
		for _, f := range n.fields {
			isUsed[f.value.target] = isUsed[f.value.target] || !strings.HasPrefix(n.name+".", f.value.String()+".")
		}
		if !n.isEnum && n.parent == &m.main.element && !strings.HasSuffix(n.name, ")") {
			messages = append(messages, n)
		}
	}
	name = simplified(name)
	hasName := func(n *named) bool { return simplified(n.local()) == name || simplified(n.name) == name }
	if at := slices.IndexFunc(messages, hasName); at >= 0 {
		return messages[at], true
	}
	if unused := sets.Filter(messages, func(n *named) bool { return !isUsed[n] }); len(unused) > 0 {
		messages = unused
	}
	if len(messages) == 0 {
		return nil, false
	}
	return messages[0], len(messages) == 1
}

var errNoMessage = errors.New("the schema declares no message")

// Fields is schema.Fields for the payload of the message with that name.
func Fields(text, name string) (fields []schema.Field, gaps []string, err error) {
	m, err := read(context.Background(), sourceOf(text))
	if err != nil {
		return nil, nil, err
	}
	payload, isSure := m.payloadOf(name)
	if payload == nil {
		return nil, nil, errNoMessage
	}
	list := lister{typeName: jsonTypeName}
	fields, isWhole := definition.Flatten(list.whole(typeUse{target: payload}), list.membersOf, schema.MaxPaths)
	if gaps = list.gaps(m); !isWhole {
		gaps = append(gaps, schema.TooManyPaths)
	}
	if !isSure {
		const guess = "none of the schema's messages has the message's name, so %s is taken for the payload"
		gaps = append(gaps, fmt.Sprintf(guess, payload.name))
	}
	return fields, gaps, nil
}

var jsonTypes = map[string]string{
	"bool": "boolean", "float": "number", "double": "number", "string": "string", "bytes": "string", "enum": "string",
	"message": "object", "": "",
	"Timestamp": "string", "Duration": "string", "FieldMask": "string", "ListValue": "array", "Value": "",
}

// jsonTypeName lets fields be compared with those of other formats. So every integer is one,
// though Protobuf's JSON quotes those of 64 bits.
func jsonTypeName(f *field) string {
	kind := f.value.kind()
	switch target := f.value.target; {
	case f.cardinality() == "repeated":
		return "array"
	case target != nil && target.file.isBuiltIn:
		if name, found := jsonTypes[target.local()]; found {
			return name
		}
		if target.file.name == "google/protobuf/wrappers.proto" {
			kind = target.fields[0].value.scalar
		}
	}
	if name, found := jsonTypes[kind]; found {
		return name
	}
	return "integer"
}

// ComparePayloads is schema.Compare for the payload of the message with that name. A finding in the
// schema's own file has an empty File, and one in an import the name that it is imported by.
func ComparePayloads(before, after, name string, options schema.Options) (definition.Result, error) {
	ctx := context.Background() // The steps bound the work.
	c, err := newComparison(ctx, sourceOf(before), sourceOf(after))
	if err != nil {
		return definition.Result{}, err
	}
	was, isSure := c.before.payloadOf(name)
	is, isAlsoSure := c.after.payloadOf(name)
	if was == nil || is == nil {
		return definition.Result{}, errNoMessage
	}
	// Where the payload is a guess, every message of the file may be it.
	var ofOthers []schema.Direction
	if !isSure {
		ofOthers = []schema.Direction{options.Direction}
	}
	if kept := c.counterpart(was); kept != nil && !kept.isEnum && (!isSure || !isAlsoSure) {
		is = kept
	}
	top := c.about("the payload", &is.element)
	c.compareUses(top, "", options.Direction, typeUse{target: was}, typeUse{target: is})
	if err := c.compareRest(ctx, breaksCode, ofOthers...); err != nil {
		return definition.Result{}, err
	}
	changed := sets.Filter(c.all, func(p *pair) bool { return len(p.changes) > 0 })
	w := pathWalker{
		report: definition.Report{Options: definition.Options{Strict: options.Strict}}, options: options,
		leads: pairsLeadingTo(changed...), isOpen: map[*pair]bool{}, isReported: map[*pair]bool{},
	}
	w.walk(top.pair, "", 0)
	for _, p := range changed {
		// With no path, a change reaches every consumer.
		if !w.isReported[p] || w.isCut {
			w.add(p, func(change) string { return "" })
		}
	}
	return w.report.Result(), nil
}

// pathWalker reports a change at each path to it, as consumers declare paths.
type pathWalker struct {
	report  definition.Report
	options schema.Options
	// leads holds the pairs that lead to a change, and isOpen those on the current path.
	leads, isOpen, isReported map[*pair]bool
	steps                     int
	isCut                     bool
}

func (w *pathWalker) walk(p *pair, path string, depth int) {
	const deepest = 32
	if !w.leads[p] || w.isOpen[p] {
		return
	}
	if w.steps += 1 + len(p.uses) + len(p.changes); w.steps > maxSteps/20 || depth > deepest {
		w.isCut = true
		return
	}
	w.isOpen[p], w.isReported[p] = true, true
	w.add(p, func(each change) string {
		if each.member == "" || p.was.isEnum {
			return path
		}
		return within(path, each.member)
	})
	for _, each := range p.uses {
		w.walk(each.pair, within(path, each.path), depth+1)
	}
	w.isOpen[p] = false
}

func (w *pathWalker) add(p *pair, pathOf func(change) string) {
	for _, each := range p.changes {
		effect, found := each.finding()
		found.Path = pathOf(each)
		if each.rule == fieldRemoved && effect != schema.Breaks && w.options.IsDeclared(found.Path) {
			effect, found.Message = schema.Breaks, each.message+", but a consumer declares that it uses it"
		}
		w.report.Add(effect, found, each.locate, nil)
	}
}
