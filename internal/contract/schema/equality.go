package schema

import (
	"maps"
	"slices"
)

type pair struct{ a, b *node }

// equality finds the subschemas that are written alike, wherever their references lead.
type equality struct {
	*budget
	withNotes bool
	known     map[pair]bool
}

func (t *equality) same(a, b *node) bool {
	assumed := map[pair]bool{}
	var visit func(a, b *node) bool
	visit = func(a, b *node) bool {
		if !t.withNotes {
			a, b = a.target(), b.target()
		}
		key := pair{a, b}
		if a == b || assumed[key] {
			return true
		}
		if !t.spend(1) || a.signature == "" || a.signature != b.signature ||
			t.withNotes && !maps.Equal(a.notes, b.notes) {
			return false
		}
		if isSame, ok := t.known[key]; ok {
			return isSame
		}
		assumed[key] = true
		if slices.EqualFunc(a.children, b.children, visit) {
			return true
		}
		t.known[key] = false
		return false
	}
	if !visit(a, b) {
		return false
	}
	maps.Copy(t.known, assumed)
	return true
}

// conjuncts returns n and whatever it requires through allOf and $ref, each once.
func conjuncts(work *budget, nodes ...*node) (found []*node) {
	seen := map[*node]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0 && work.spend(1); queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			found, seen[n], queue = append(found, n), true, append(queue, n.all...)
		}
	}
	return found
}

// tag holds the types and listed values of a union's branch, by which most branches differ without a proof.
type tag struct {
	types  typeSet
	values *valueSet
	// fields holds the values of the required fields that list them.
	fields map[string]*valueSet
}

func listedValues(nodes []*node) *valueSet {
	for _, n := range nodes {
		if sets := n.valueSets(); len(sets) > 0 {
			return sets[0]
		}
	}
	return nil
}

func (n *node) valueSets() []*valueSet {
	return slices.DeleteFunc([]*valueSet{n.constant, n.enum}, func(set *valueSet) bool { return set == nil })
}

func (o *outline) tagOf(members []*node) tag {
	t := tag{anyType, listedValues(members), map[string]*valueSet{}}
	for _, member := range members {
		t.types &= o.typesOf(member)
		for _, name := range member.required {
			values := listedValues(conjuncts(o.budget, declarations(members, name)...))
			if o.spend(len(members)) && values != nil {
				t.fields[name] = values
			}
		}
	}
	return t
}

func declarations(members []*node, name string) (found []*node) {
	for _, member := range members {
		if value := member.properties[name]; value != nil {
			found = append(found, value)
		}
	}
	return found
}

// apart is true only if no value has both tags.
func (o *outline) apart(a, b tag) bool {
	disjoint := func(a, b *valueSet) bool {
		if a == nil || b == nil || !o.spend(len(a.has)) {
			return false
		}
		for key := range a.has {
			if b.has[key] {
				return false
			}
		}
		return true
	}
	shared := a.types & b.types
	isFieldApart := func(name string) bool { return disjoint(a.fields[name], b.fields[name]) }
	return shared == 0 || disjoint(a.values, b.values) ||
		shared == objectType && len(a.fields) > 0 && slices.ContainsFunc(sortedKeys(a.fields), isFieldApart)
}
