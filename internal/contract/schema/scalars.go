package schema

import (
	"math/big"
	"slices"
	"unicode/utf8"
)

// solveAtoms finds a value for the nodes' own keywords.
func (s *solver) solveAtoms(atoms []*node) outcome {
	types, doubt := anyType, ""
	order := []typeSet{stringType, integerType, fractionType, booleanType, objectType, arrayType, nullType}
	var listed *valueSet
	for _, n := range atoms {
		types &^= n.refused
		for _, set := range n.valueSets() {
			if types &= set.types; listed == nil || len(set.values) < len(listed.values) {
				listed = set
			}
		}
		if len(n.properties)+len(n.required) > 0 {
			order = []typeSet{objectType, stringType, integerType, fractionType, booleanType, arrayType, nullType}
		}
		for _, l := range n.labels {
			if l.keyword == "$ref" {
				doubt = l.doubt()
			}
		}
		if l := n.notLabel; l != nil {
			if slices.ContainsFunc(atoms, func(other *node) bool { return slices.Contains(other.labels, *l) }) {
				return none
			}
			if l.types() == anyType {
				doubt = l.doubt()
			}
		}
	}
	result := none
	for _, kind := range order {
		if types&kind != 0 && result.or(s.solveType(atoms, kind, listed)) {
			break
		}
	}
	if result.exists != No && doubt != "" {
		return undecided(doubt)
	}
	return result
}

func (s *solver) solveType(atoms []*node, kind typeSet, listed *valueSet) outcome {
	switch {
	case kind == objectType:
		return s.solveObject(atoms)
	case kind == arrayType:
		return s.solveArray(atoms)
	case listed != nil:
		return s.firstOf(atoms, kind, listed.values...)
	case kind == stringType:
		return s.solveString(atoms)
	case kind&numberType != 0:
		return s.solveNumber(atoms, kind)
	}
	return s.firstOf(atoms, kind, true, false, nil)
}

// firstOf returns the first scalar of a kind that passes.
func (s *solver) firstOf(atoms []*node, kind typeSet, values ...any) outcome {
	result := none
	for _, value := range values {
		if !s.spend(1) || typeOf(value) == kind && result.or(s.check(atoms, value)) {
			break
		}
	}
	return result
}

func (s *solver) check(atoms []*node, value any) outcome {
	key, number := canonical(value), rational(value)
	text, isText := value.(string)
	result := found(value, len(key))
	for _, n := range atoms {
		s.spend(1 + len(key)/64)
		if slices.ContainsFunc(n.valueSets(), func(set *valueSet) bool { return !set.has[key] }) ||
			slices.ContainsFunc(n.excluded, func(set *valueSet) bool { return set.has[key] }) ||
			number != nil && !n.allowsNumber(number) {
			return none
		}
		if !isText {
			continue
		}
		if n.pattern != nil || n.notPattern != nil {
			s.spend(len(text) / 4)
		}
		if !n.length.holds(utf8.RuneCountInString(text)) || n.pattern != nil && !n.pattern.MatchString(text) ||
			n.notPattern != nil && n.notPattern.MatchString(text) {
			return none
		}
		// Validators differ on formats, so failing one proves nothing.
		for _, l := range n.labels {
			if result.exists == Yes && s.passes(l, text) != Yes {
				result = undecided(l.doubt())
			}
		}
		if l := n.notLabel; l != nil {
			if passes := s.passes(*l, text); passes == Yes && l.isChecked() && listedValues(atoms) != nil {
				return none
			} else if passes != No {
				result = undecided(l.doubt())
			}
		}
	}
	return result
}

func isMultiple(number, step *big.Rat) bool { return new(big.Rat).Quo(number, step).IsInt() }

func (n *node) allowsNumber(number *big.Rat) bool {
	violates := func(sign int) func(bound) bool {
		return func(b bound) bool { return number.Cmp(b.limit) == sign || b.isExclusive && number.Cmp(b.limit) == 0 }
	}
	return !slices.ContainsFunc(n.lower, violates(-1)) && !slices.ContainsFunc(n.upper, violates(1)) &&
		(n.multipleOf == nil || isMultiple(number, n.multipleOf)) &&
		(n.notMultiple == nil || !isMultiple(number, n.notMultiple))
}

func commonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(new(big.Rat).Quo(a, b).Denom()))
}

func (s *solver) solveNumber(atoms []*node, kind typeSet) outcome {
	var low, high, step *big.Rat
	one := big.NewRat(1, 1)
	avoided := []*big.Rat{one}
	if kind == integerType {
		step, avoided = one, nil
	}
	for _, n := range atoms {
		for _, b := range n.lower {
			if low == nil || b.limit.Cmp(low) > 0 {
				low = b.limit
			}
		}
		for _, b := range n.upper {
			if high == nil || b.limit.Cmp(high) < 0 {
				high = b.limit
			}
		}
		if n.multipleOf != nil && s.spend(n.multipleOf.Num().BitLen()) {
			step = commonMultiple(step, n.multipleOf)
		}
		if n.notMultiple != nil {
			avoided = append(avoided, n.notMultiple)
		}
	}
	switch {
	case low != nil && high != nil && low.Cmp(high) >= 0:
		return s.firstOf(atoms, kind, decimal(low))
	case step != nil && slices.ContainsFunc(avoided, func(other *big.Rat) bool { return isMultiple(step, other) }):
		return none
	case step != nil:
		return s.walkNumbers(atoms, kind, low, high, step)
	}
	for step = big.NewRat(1, 2); step.Denom().BitLen() < 100; step.Quo(step, big.NewRat(10, 1)) {
		if result := s.walkNumbers(atoms, kind, low, high, step); result.exists == Yes {
			return result
		}
	}
	return undecided(tooMuchWork)
}

// walkNumbers tries the multiples of step, outwards from the one in range that is nearest to 1.
func (s *solver) walkNumbers(atoms []*node, kind typeSet, low, high, step *big.Rat) outcome {
	start := big.NewRat(1, 1)
	if step.Cmp(start) > 0 {
		start = step
	}
	if low != nil && low.Cmp(start) > 0 {
		start = low
	} else if high != nil && high.Cmp(start) < 0 {
		start = high
	}
	steps := new(big.Rat).Quo(start, step)
	down := new(big.Rat).SetInt(new(big.Int).Div(steps.Num(), steps.Denom()))
	up := new(big.Rat).Add(down.Mul(down, step), step)
	tries := 100
	for _, n := range atoms {
		for _, set := range n.excluded {
			tries += len(set.values)
		}
	}
	for ; tries > 0 && s.spend(8+up.Num().BitLen()/8); tries-- {
		if low != nil && down.Cmp(low) < 0 && high != nil && up.Cmp(high) > 0 {
			return none
		}
		if result := s.firstOf(atoms, kind, decimal(down), decimal(up)); result.exists == Yes {
			return result
		}
		down.Sub(down, step)
		up.Add(up, step)
	}
	return undecided(tooMuchWork)
}
