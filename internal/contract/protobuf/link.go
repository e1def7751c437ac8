package protobuf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// resolve finds the innermost scope that has a name's first part, and looks for the whole name only there.
func (r *reader) resolve(user *element, scope, written string) typeUse {
	name, isFull := strings.CutPrefix(written, ".")
	first, _, hasParts := strings.Cut(name, ".")
	for ; !isFull && scope != ""; scope = outside(scope) {
		if start := within(scope, first); r.types[start] != nil || hasParts && r.packages[start] {
			name = within(scope, name)
			break
		}
	}
	use := typeUse{target: r.types[name], written: written}
	if use.target == nil {
		use.target = r.standard[strings.TrimPrefix(written, ".")]
	}
	if use.target == nil && len(r.missing) == 0 && r.err == nil {
		r.fail(user.errorf("the type %.200s is not declared", written))
	}
	return use
}

func (r *reader) link() {
	for _, resolve := range r.pending {
		resolve()
	}
	for _, f := range r.files {
		for _, n := range f.types {
			if !n.isEnum {
				slices.SortStableFunc(n.fields, func(a, b *field) int { return cmp.Compare(a.number, b.number) })
			}
			names := map[string]bool{}
			for i, each := range n.fields {
				switch {
				case r.err != nil:
				case len(each.name) > maxName:
					r.fail(each.errorf("a name is longer than %d bytes", maxName))
				case names[each.name] || !n.isEnum && i > 0 && n.fields[i-1].number == each.number:
					r.fail(each.errorf("%s has the name or the number of %s twice", n.name, each.name))
				}
				names[each.name] = true
			}
		}
	}
	r.missing = sets.Sorted(r.missing)
}

// chooseMethods leaves out the services of other packages, which are imported for their types.
func (r *reader) chooseMethods() {
	if r.own = []*file{r.main}; len(r.main.types)+len(r.main.services) == 0 {
		r.own = append(r.own, r.main.imports...)
	}
	r.methods = slices.DeleteFunc(r.methods, func(m *method) bool {
		return m.file.pkg != r.main.pkg && !slices.Contains(r.own, m.file)
	})
	slices.SortStableFunc(r.methods, func(a, b *method) int {
		return cmp.Or(cmp.Compare(a.parent.name, b.parent.name), cmp.Compare(a.name, b.name))
	})
	for i := 1; i < len(r.methods) && r.err == nil; i++ {
		if m := r.methods[i]; m.operation() == r.methods[i-1].operation() {
			r.fail(m.errorf("%s is declared twice", m.operation()))
		}
	}
}
