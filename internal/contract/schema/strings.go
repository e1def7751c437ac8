package schema

import (
	"cmp"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// solveString tries readable strings, and then searches the patterns' automata, which can prove that there is none.
func (s *solver) solveString(atoms []*node) outcome {
	var length span
	var wanted, unwanted, excluded, seeds []string
	for _, n := range atoms {
		length = length.meet(n.length)
		if n.pattern != nil {
			wanted = append(wanted, n.pattern.String())
		}
		if n.notPattern != nil {
			unwanted = append(unwanted, n.notPattern.String())
		}
		for _, l := range n.labels {
			seeds = append(seeds, l.samples()...)
		}
	}
	isUnwanted := func(pattern string) bool { return slices.Contains(unwanted, pattern) }
	if !length.holds(length.least) || slices.ContainsFunc(wanted, isUnwanted) {
		return none
	}
	if length.least > maxWitness {
		return undecided(tooLarge)
	}
	for _, seed := range append(seeds, "example", "other", "Example 1", "not valid \\%(") {
		for _, text := range fit(seed, length) {
			if result := s.check(atoms, text); result.exists == Yes {
				return result
			}
		}
	}
	for _, n := range atoms {
		for _, set := range n.excluded {
			for _, value := range set.values {
				if text, ok := value.(string); s.spend(1) && ok {
					excluded = append(excluded, regexp.QuoteMeta(text))
				}
			}
		}
	}
	if len(excluded) > 0 {
		if numbered := s.check(atoms, "example"+strconv.Itoa(len(excluded))); numbered.exists == Yes {
			return numbered
		}
		unwanted = append(unwanted, "^(?:"+strings.Join(excluded, "|")+")$")
	}
	// The empty string reads badly, and so comes last.
	searched := s.searchStrings(wanted, unwanted, length.meet(span{least: 1}))
	if searched.exists == Yes {
		searched = s.check(atoms, searched.value)
	}
	if searched.exists != Yes {
		searched.or(s.check(atoms, ""))
	}
	return searched
}

// fit cuts a text, or pads it: at the end, and in the middle with dots, as a host's name needs.
func fit(text string, length span) []string {
	missing := length.least - len(text)
	if length.isCapped && len(text) > length.most {
		return []string{text[:length.most]}
	}
	if missing <= 0 {
		return []string{text}
	}
	dotted := strings.Repeat("aaaaaaa.", missing/8+1)[:missing-1] + "a"
	return []string{text + strings.Repeat("a", missing), text[:len(text)/2] + dotted + text[len(text)/2:]}
}

// reading is a string with where it has brought each automaton.
type reading struct {
	before *reading
	last   rune
	length int
	// threads is nil for an automaton that has matched.
	threads [][]uint32
}

func (r *reading) text() string {
	runes := make([]rune, r.length)
	for ; r.before != nil; r = r.before {
		runes[r.length-1] = r.last
	}
	return string(runes)
}

// searchStrings finds a shortest string that has every wanted pattern and no unwanted one.
func (s *solver) searchStrings(wanted, unwanted []string, length span) outcome {
	var programs []*syntax.Prog
	start := &reading{last: -1}
	for _, pattern := range slices.Concat(wanted, unwanted) {
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil || !s.spend(len(pattern)) {
			return undecided(tooMuchWork)
		}
		program, err := syntax.Compile(parsed.Simplify())
		if err != nil || !s.spend(len(program.Inst)) {
			return undecided(tooMuchWork)
		}
		programs, start.threads = append(programs, program), append(start.threads, []uint32{})
	}
	// advance is nil once no continuation can do. The rune -1 ends the string.
	advance := func(from *reading, r rune) *reading {
		next := &reading{from, r, from.length + 1, make([][]uint32, len(programs))}
		for i, program := range programs {
			threads := s.step(program, from.threads[i], from.last, r)
			isLost := threads != nil && (r < 0 || len(threads) == 0 && program.StartCond()&syntax.EmptyBeginText != 0)
			if next.threads[i] = threads; i < len(wanted) && isLost || i >= len(wanted) && threads == nil {
				return nil
			}
		}
		return next
	}
	letters, seen := s.alphabet(programs), map[string]bool{}
	for queue := []*reading{start}; len(queue) > 0 && !s.isSpent(); queue = queue[1:] {
		at := queue[0]
		if length.holds(at.length) && advance(at, -1) != nil {
			return found(at.text(), at.length)
		}
		for _, r := range letters {
			if next := advance(at, r); s.spend(1) && next != nil && (!length.isCapped || next.length <= length.most) {
				if key := next.key(length.least); !seen[key] {
					queue, seen[key] = append(queue, next), true
				}
			}
		}
	}
	return none
}

// key is the same for the readings that have the same future.
func (r *reading) key(least int) string {
	key := binary.AppendUvarint([]byte{byte(syntax.EmptyOpContext(r.last, -1))}, uint64(min(r.length, least)))
	for _, threads := range r.threads {
		key = binary.AppendUvarint(strconv.AppendBool(key, threads == nil), uint64(len(threads)))
		for _, thread := range threads {
			key = binary.AppendUvarint(key, uint64(thread))
		}
	}
	return string(key)
}

// step moves threads over one rune, and starts a new one, as a pattern may match anywhere.
func (s *solver) step(program *syntax.Prog, threads []uint32, last, r rune) []uint32 {
	if threads == nil {
		return nil
	}
	context, seen, next := syntax.EmptyOpContext(last, r), map[uint32]bool{}, []uint32{}
	for queue := append(slices.Clone(threads), uint32(program.Start)); len(queue) > 0 && s.spend(1); queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		switch inst := &program.Inst[queue[0]]; inst.Op {
		case syntax.InstMatch:
			return nil
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			queue = append(queue, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			queue = append(queue, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				queue = append(queue, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				next = append(next, inst.Out)
			}
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}

// alphabet returns one rune of each class that the programs tell apart, the most readable first.
func (s *solver) alphabet(programs []*syntax.Prog) []rune {
	var edges []rune
	classes := map[string]*syntax.Inst{}
	for _, program := range programs {
		for i, inst := range program.Inst {
			key := strconv.Itoa(int(inst.Arg)) + " " + string(inst.Rune)
			if !s.spend(len(inst.Rune)/8) || len(inst.Rune) == 0 || classes[key] != nil {
				continue
			}
			classes[key] = &program.Inst[i]
			for _, r := range inst.Rune {
				edges = append(edges, r, r+1)
				for folded := unicode.SimpleFold(r); folded != r; folded = unicode.SimpleFold(folded) {
					edges = append(edges, folded, folded+1)
				}
			}
		}
	}
	edges = append(edges, 0, '\n', '\n'+1, ':', '[', '`', '{', 0xE000)
	edges = sets.Sorted(edges)
	var letters []rune
	keys, seen := sortedKeys(classes), map[string]bool{}
	for _, r := range append([]rune("a1A0-_. "), edges...) {
		if utf16.IsSurrogate(r) || r > unicode.MaxRune || !s.spend(len(keys)) {
			continue
		}
		class := []byte{byte(syntax.EmptyOpContext(r, -1))}
		for _, key := range keys {
			class = strconv.AppendBool(class, classes[key].MatchRune(r))
		}
		if !seen[string(class)] {
			letters, seen[string(class)] = append(letters, r), true
		}
	}
	slices.SortStableFunc(letters, func(a, b rune) int { return cmp.Compare(readabilityRank(a), readabilityRank(b)) })
	return letters
}

func readabilityRank(r rune) int {
	isWordChar, isPrintable := syntax.IsWordChar(r) && r != '_', unicode.IsPrint(r)
	return slices.Index([]bool{isWordChar, isPrintable && r < unicode.MaxASCII, isPrintable, true}, true)
}
