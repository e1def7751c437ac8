package protobuf

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// pair is the old and the new version of a type, a method, a service or a file, with what changed between them.
// Types are paired by where they are used, as their names are not on the wire.
type pair struct {
	pairKey
	changes []change
	uses    []use
	usedBy  []*pair
	// operations is set for methods and services.
	operations []string
	servesJSON bool
}

type pairKey struct {
	was, is   *named
	direction schema.Direction
}

// use leads from a pair to the pair of one of its fields.
type use struct {
	path string
	*pair
}

type comparison struct {
	before, after *model
	pairs         map[pairKey]*pair
	// all is in the order of discovery, and those from next on are yet to be compared.
	all         []*pair
	next, steps int
	// lostImport is set if an import that is not read is gone, so that an unresolved name may mean something else.
	lostImport bool
}

func newComparison(ctx context.Context, before, after definition.Source) (*comparison, error) {
	readSide := func(source definition.Source) (*model, error) { return read(ctx, source) }
	was, is, err := schema.ReadBoth("the %s side", readSide, before, after)
	if err != nil {
		return nil, err
	}
	isLost := func(name string) bool { return !sets.Has(is.missing, name) && !isPublished(name) }
	lost := slices.ContainsFunc(was.missing, isLost)
	return &comparison{before: was, after: is, pairs: map[pairKey]*pair{}, lostImport: lost}, nil
}

// isPublished reports whether an import or a type is from one of the common libraries.
func isPublished(name string) bool {
	return hasAnyPrefix(name, "google/", "google.", "buf/validate/", "validate/", "protoc-gen-", "gogoproto/")
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Compare says what a change breaks for the callers of each method.
func (Format) Compare(ctx context.Context, before, after definition.Source, options definition.Options,
) (definition.Result, error) {
	c, err := newComparison(ctx, before, after)
	if err != nil {
		return definition.Result{}, err
	}
	c.compareMethods()
	if err := c.compareRest(ctx, breaksWire, schema.Request, schema.Event); err != nil {
		return definition.Result{}, err
	}
	c.markServedAsJSON()
	report := definition.Report{Options: options}
	for _, p := range c.all {
		for _, each := range p.changes {
			effect, found := each.finding()
			if p.was != nil {
				found.Path = strings.TrimSuffix(p.was.local()+"."+each.member, ".")
			}
			if each.harm == breaksJSON && p.servesJSON {
				effect, found.Message = schema.Breaks, found.Message+", and an HTTP route serves it as JSON"
			}
			report.Add(effect, found, each.locate, p.reachedBy)
			if err := ctx.Err(); err != nil {
				return definition.Result{}, err
			}
		}
	}
	return report.Result(), nil
}

// pairsLeadingTo returns the pairs and all that lead to them.
func pairsLeadingTo(pairs ...*pair) map[*pair]bool {
	seen := map[*pair]bool{}
	for ; len(pairs) > 0; pairs = pairs[1:] {
		if p := pairs[0]; !seen[p] {
			seen[p], pairs = true, append(pairs, p.usedBy...)
		}
	}
	return seen
}

func (p *pair) reachedBy() (operations []string, steps int) {
	for each := range pairsLeadingTo(p) {
		operations, steps = append(operations, each.operations...), steps+1+len(each.usedBy)
	}
	return operations, steps
}

func (c *comparison) markServedAsJSON() {
	queue := sets.Filter(c.all, func(p *pair) bool { return p.servesJSON })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, each := range queue[0].uses {
			if !each.servesJSON {
				each.servesJSON, queue = true, append(queue, each.pair)
			}
		}
	}
}

// about starts the changes of something that is not a type.
func (c *comparison) about(name string, at *element, operations ...string) subject {
	p := &pair{operations: operations}
	c.all = append(c.all, p)
	return subject{pair: p, name: name, at: at}
}

// noteGone reports a type, a service or a method that the new side lacks.
func (c *comparison) noteGone(h harm, kind, name string, at *element, operations ...string) {
	s := c.about("the "+kind+" "+name, at, operations...)
	s.isOld = true
	s.note(h, kind+"-removed", "is removed or renamed")
}

func (c *comparison) pairOf(was, is *named, direction schema.Direction) *pair {
	key := pairKey{was, is, direction}
	if c.pairs[key] == nil {
		c.pairs[key] = &pair{pairKey: key}
		c.all = append(c.all, c.pairs[key])
	}
	return c.pairs[key]
}

// run compares the pairs that are due, and those that they lead to.
func (c *comparison) run(ctx context.Context) error {
	for ; c.next < len(c.all); c.next++ {
		if p := c.all[c.next]; p.was != nil {
			c.steps += 1 + p.was.size() + p.is.size()
			c.compareTypes(p)
		}
		if c.steps > maxSteps {
			return fmt.Errorf("comparing the types takes more than %d steps", maxSteps)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (n *named) size() int {
	return len(n.fields) + len(n.reserved) + len(n.reservedNames) + len(n.extensible) + len(n.options)
}

// newName is the full name that a type or a service has if only the main package changed.
func (c *comparison) newName(was *element) string {
	if was.file.pkg == c.before.main.pkg {
		return within(c.after.main.pkg, was.local())
	}
	return was.name
}

func (c *comparison) counterpart(was *named) *named {
	return cmp.Or(c.after.types[c.newName(&was.element)], c.after.types[was.name])
}

// compareRest compares the main file's types that nothing led to, as an Any may hold them, and then the files.
func (c *comparison) compareRest(ctx context.Context, ofPackage harm, directions ...schema.Direction) error {
	if err := c.run(ctx); err != nil {
		return err
	}
	paired := map[*named]bool{}
	for key := range c.pairs {
		paired[key.was], paired[key.is] = true, true
	}
	for _, was := range c.before.ownTypes() {
		switch is := c.counterpart(was); {
		case was.isMapEntry || len(directions) == 0:
		case is != nil && is.isEnum == was.isEnum && !is.isMapEntry:
			isDone := c.pairs[pairKey{was, is, schema.Request}] != nil || c.pairs[pairKey{was, is, schema.Event}] != nil
			for _, direction := range directions {
				if paired[is] = true; !isDone {
					c.pairOf(was, is, direction)
				}
			}
		case !paired[was]:
			c.noteGone(breaksCode, was.kind(), was.name, &was.element)
		}
	}
	for _, is := range c.after.ownTypes() {
		if !paired[is] && !is.isMapEntry && c.before.types[is.name] == nil && len(directions) > 0 {
			c.about("the "+is.kind()+" "+is.name, &is.element).note(harmless, is.kind()+"-added", "is new")
		}
	}
	if err := c.run(ctx); err != nil {
		return err
	}
	c.compareFiles(ofPackage)
	return nil
}

func (m *model) ownTypes() (types []*named) {
	for _, f := range m.files {
		if slices.Contains(m.own, f) {
			types = append(types, f.types...)
		}
	}
	return types
}

// compareFiles leaves out the imports of which nothing is used.
func (c *comparison) compareFiles(ofPackage harm) {
	isUsed, byName := map[*file]bool{}, map[string]*file{}
	var operations []string
	for key := range c.pairs {
		isUsed[key.was.file] = true
	}
	for _, m := range c.before.methods {
		isUsed[m.file], operations = true, append(operations, m.operation())
	}
	for _, f := range c.after.files {
		byName[f.name] = f
	}
	for _, was := range c.before.files {
		is := byName[was.name]
		if is == nil || !isUsed[was] && !slices.Contains(c.before.own, was) {
			continue
		}
		s := c.about(strings.TrimSpace("the file "+was.name), &is.element, operations...)
		if was.syntax != is.syntax {
			s.note(breaksCode, "syntax-changed", "changed from %s to %s", was.syntax, is.syntax)
		}
		if s.setting = "package"; was.pkg != is.pkg && slices.Contains(c.before.own, was) {
			s.note(ofPackage, "package-changed", "changed its package from %q to %q", was.pkg, is.pkg)
		}
		s.compareOptions(was.options, is.options)
	}
}
