package schema

import (
	"encoding/binary"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// outcome is a value that meets a goal (Yes), a proof that there is none (No), or neither.
type outcome struct {
	exists Verdict
	value  any
	// size is about the length of value as JSON.
	size int
	// doubt says why the outcome is Unknown.
	doubt string
}

var none = outcome{exists: No}

const (
	tooMuchWork = "the schemas are too large or intricate to compare in full"
	tooLarge    = "a payload that shows the difference would be too large to check"
)

func undecided(doubt string) outcome { return outcome{exists: Unknown, doubt: doubt} }

func found(value any, size int) outcome {
	if size > maxWitness {
		return undecided(tooLarge)
	}
	return outcome{exists: Yes, value: value, size: size}
}

// or keeps the better of two attempts, and reports whether it is a value.
func (o *outcome) or(other outcome) bool {
	if o.exists == No || o.exists == Unknown && other.exists == Yes {
		*o = other
	}
	return o.exists == Yes
}

// and keeps the worse of two parts, and reports whether a value may still exist.
func (o *outcome) and(other outcome) bool {
	if other.exists == No || o.exists == Yes && other.exists == Unknown {
		*o = other
	}
	return o.exists != No
}

// solver looks for a value that several schemas accept. One schema is within
// another when no value passes the first and fails the second.
type solver struct {
	*outline
	equality *equality
	// distrustsUnread forbids a proof that rests on a keyword which is not understood.
	distrustsUnread bool

	ids      map[*node]uint32
	outcomes map[string]outcome
	// trail holds the goals without a value, in the order of their proofs.
	trail []string
	// assumedEmpty has each open goal, and whether a proof took it to have no value.
	assumedEmpty map[string]bool

	negations  map[*node]*node
	ways       map[*node][]*node
	exclusives map[*node][]*node
	literals   map[string]*node
	validators map[label]*jsonschema.Schema
}

func newSolver(steps int, distrustsUnread bool) *solver {
	work := &budget{left: steps}
	return &solver{
		outline: newOutline(work), equality: &equality{work, false, map[pair]bool{}}, distrustsUnread: distrustsUnread,
		ids: map[*node]uint32{}, outcomes: map[string]outcome{}, assumedEmpty: map[string]bool{},
		negations: map[*node]*node{}, ways: map[*node][]*node{}, exclusives: map[*node][]*node{},
		literals: map[string]*node{}, validators: map[label]*jsonschema.Schema{},
	}
}

func (s *solver) key(nodes []*node) string {
	ids := make([]uint32, len(nodes))
	for i, n := range nodes {
		if n = n.target(); s.ids[n] == 0 {
			s.ids[n] = uint32(len(s.ids) + 1)
		}
		ids[i] = s.ids[n]
	}
	slices.Sort(ids)
	var key []byte
	for _, id := range slices.Compact(ids) {
		key = binary.LittleEndian.AppendUint32(key, id)
	}
	return string(key)
}

// solve looks for a value that passes every schema of the goal. Where a goal recurs inside itself, it is
// assumed to have no value: if it has any, the smallest does not contain another.
func (s *solver) solve(goal ...*node) outcome {
	if !s.spend(1+len(goal)) || len(s.assumedEmpty) > maxSubschemas {
		return undecided(tooMuchWork)
	}
	key := s.key(goal)
	if known, ok := s.outcomes[key]; ok {
		return known
	}
	if _, isOpen := s.assumedEmpty[key]; isOpen {
		s.assumedEmpty[key] = true
		return none
	}
	start := len(s.trail)
	s.assumedEmpty[key] = false
	result := s.search(state{}, goal, true)
	if s.isSpent() {
		result = undecided(tooMuchWork)
	}
	if result.exists != No && s.assumedEmpty[key] {
		for _, proved := range s.trail[start:] {
			delete(s.outcomes, proved)
		}
		s.trail = s.trail[:start]
	}
	delete(s.assumedEmpty, key)
	if s.outcomes[key] = result; result.exists != Yes {
		s.trail = append(s.trail, key)
	}
	return result
}

// state is a goal during the search: the nodes that must hold, and the choices that are still open.
type state struct {
	// atoms count for their own keywords, without their combinators.
	atoms   []*node
	choices []choice
}

// choice is met by any one of its options.
type choice struct {
	options []*node
	// denied is set instead when the options are the ways to fail it.
	denied *node
	// rank orders the choices. Conditions go last, as there may be many that do not matter.
	rank int
}

// search adds nodes to a state. Unless isDeep it leaves the choices open, and only its No counts.
func (s *solver) search(from state, added []*node, isDeep bool) outcome {
	if !s.spend(4 + len(from.atoms) + len(from.choices)) {
		return undecided(tooMuchWork)
	}
	if s.clashes(slices.Concat(from.atoms, added), added) {
		return none
	}
	at, doubt := s.extend(from, added)
	result := none
	if !s.clashes(at.atoms, at.atoms[len(from.atoms):]) {
		result = s.solveAtoms(at.atoms)
	}
	if result.exists != No && isDeep && len(at.choices) > 0 {
		result = s.choose(at)
	}
	if result.exists == No && doubt != "" {
		return undecided(doubt)
	}
	return result
}

// clashes is true when one of the nodes denies another, and either is among the added.
func (s *solver) clashes(nodes, added []*node) bool {
	denies := func(deniers, others []*node) bool {
		return slices.ContainsFunc(deniers, func(n *node) bool {
			isDenied := func(other *node) bool { return s.spend(1) && s.equality.same(other, n.not) }
			return n.not != nil && len(n.unread) == 0 && slices.ContainsFunc(others, isDenied)
		})
	}
	return denies(added, nodes) || denies(nodes[:len(nodes)-len(added)], added)
}

// extend returns the state with more nodes, and the reason, if any, why a proof from them cannot be trusted.
func (s *solver) extend(from state, added []*node) (at state, doubt string) {
	at = state{slices.Clip(from.atoms), slices.Clone(from.choices)}
	isCondition := map[*node]bool{}
	for queue := slices.Clone(added); len(queue) > 0 && s.spend(1+len(at.atoms)/16); queue = queue[1:] {
		n := queue[0]
		if slices.Contains(at.atoms, n) {
			continue
		}
		at.atoms = append(at.atoms, n)
		queue = append(append(append(queue, n.all...), n.conditions...), s.literalRules(n)...)
		for _, condition := range n.conditions {
			isCondition[condition] = true
		}
		if s.distrustsUnread && len(n.unread) > 0 {
			doubt = n.unread[0]
		}
		if isCondition[n] {
			at.choices = append(at.choices, choice{options: n.anyOf, rank: 2})
		} else if len(n.anyOf) > 0 {
			at.choices = append(at.choices, choice{options: n.anyOf})
		}
		if len(n.oneOf) > 0 {
			at.choices = append(at.choices, choice{options: s.exclusive(n)})
		}
		if n.not != nil {
			at.choices = append(at.choices, choice{denied: n.not, rank: 1})
		}
	}
	return at, doubt
}

func (s *solver) optionsOf(c choice) []*node {
	if c.denied != nil {
		return s.waysToFail(c.denied)
	}
	return c.options
}

// choose tries each option of one choice. It prefers a negation with one option left, so that dead ends show early.
func (s *solver) choose(at state) outcome {
	atoms := state{atoms: at.atoms}
	isPossible := func(option *node) bool { return s.search(atoms, []*node{option}, false).exists != No }
	if len(at.choices) > 1 {
		// What cannot hold, even with no denial in force, needs no denying.
		plain := state{atoms: slices.DeleteFunc(slices.Clone(at.atoms), func(n *node) bool { return n.not != nil })}
		at.choices = slices.DeleteFunc(at.choices, func(c choice) bool {
			return c.denied != nil && s.search(plain, []*node{c.denied}, false).exists == No
		})
	}
	if len(at.choices) == 0 {
		return s.solveAtoms(at.atoms)
	}
	slices.SortStableFunc(at.choices, func(a, b choice) int { return a.rank - b.rank })
	next := 0
	if len(at.choices) > 1 {
		next = max(0, slices.IndexFunc(at.choices, func(c choice) bool {
			if c.denied == nil {
				return false
			}
			options := s.optionsOf(c)
			return !slices.ContainsFunc(options[slices.IndexFunc(options, isPossible)+1:], isPossible)
		}))
	}
	options := s.optionsOf(at.choices[next])
	at.choices = slices.Delete(at.choices, next, next+1)
	isDeadEnd := func(c choice) bool { return !slices.ContainsFunc(s.optionsOf(c), isPossible) }
	result := none
	for i, option := range options {
		if i == 1 && slices.ContainsFunc(at.choices, isDeadEnd) {
			return none
		}
		if result.or(s.search(at, []*node{option}, true)) || s.isSpent() {
			break
		}
	}
	return result
}
