package schema

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Compare says whether a change of schema is compatible, and classifies each part of it.
// It returns an error only for a text that is not a schema of the format.
func Compare(format Format, before, after []byte, options Options) (Result, error) {
	return compareWithin(maxSteps, format, before, after, options)
}

// compareWithin gives each stage that many steps.
func compareWithin(steps int, format Format, before, after []byte, options Options) (result Result, err error) {
	read := func(text []byte) (*document, error) { return readDocument(format, text) }
	was, is, err := ReadBoth("%s schema", read, before, after)
	switch {
	case err != nil:
		return Result{}, err
	case canonical(was.raw) == canonical(is.raw):
		result.Compatible = Yes
	case format == Avro:
		result = compareAvro(steps, was, is, options)
	default:
		result = compareJSONSchemas(steps, was, is, options)
	}
	slices.SortFunc(result.Findings, Finding.Compare)
	if result.Reasons = sets.Sorted(result.Reasons); result.Compatible != Unknown {
		result.Reasons = nil
	}
	return result, nil
}

// ReadBoth reads the two sides of a change. An error starts with the label, whose %s becomes "old" or "new".
func ReadBoth[S, D any](label string, read func(S) (D, error), before, after S) (was, is D, err error) {
	if was, err = read(before); err != nil {
		return was, is, fmt.Errorf(label+": %w", "old", err)
	}
	if is, err = read(after); err != nil {
		return was, is, fmt.Errorf(label+": %w", "new", err)
	}
	return was, is, nil
}

func compareJSONSchemas(steps int, before, after *document, options Options) Result {
	sender, receiver := Sides(options.Direction, before, after)
	flaws := slices.Concat(before.flaws, after.flaws)
	var unread, foreign []string
	for _, n := range slices.Concat(before.nodes, after.nodes) {
		if unread = append(unread, n.unread...); len(n.foreign) > 0 {
			foreign = append(foreign, n.unread...)
		}
	}
	// A new reference to nowhere may keep a validator from loading the schema at all.
	foreign = append(foreign, sets.Without(after.gaps, before.gaps)...)
	// Each stage has a solver of its own, so that one's running out of steps does not stop the next.
	prover := newSolver(steps, len(unread) > 0)
	witness := prover.solve(sender.root, prover.not(receiver.root))
	changes := diff(newSolver(steps, false), before.root, after.root, options)
	result := Result{Compatible: Unknown, Reasons: slices.Concat(flaws, foreign)}
	checker := witnessChecker{&budget{left: steps}, sender, receiver, map[*document]*jsonschema.Schema{}}
	switch {
	case len(flaws) > 0:
	case witness.exists == No && len(foreign) == 0:
		result.Compatible = Yes
	case witness.exists == Yes && checker.confirms(witness.value):
		result.Compatible = No
	case witness.exists == Yes:
		result.Reasons = slices.Concat(result.Reasons, unread, []string{unconfirmed})
	case witness.exists == Unknown:
		result.Reasons = slices.Concat(result.Reasons, []string{witness.doubt}, before.gaps, after.gaps)
	}
	builder, isShown := newSolver(steps, false), false
	slices.SortStableFunc(changes.findings, func(a, b Finding) int { return a.Class.Rank() - b.Class.Rank() })
	for rank, change := range changes.findings {
		focus := changes.focuses[change.key()]
		if focus != nil && rank < maxShown && result.Compatible != Yes && len(flaws) == 0 {
			if shown := builder.solve(sender.root, focus); shown.exists == Yes && checker.confirms(shown.value) {
				result.Compatible, isShown = No, true
				change.show(shown.value)
			}
		}
		result.Findings = append(result.Findings, change)
	}
	if result.Compatible == No && !isShown {
		const message = "the sender's schema allows a payload that the receiver's refuses"
		rest := options.finding(Tolerated, "payload-refused", "", message)
		rest.show(witness.value)
		result.Findings = append(result.Findings, rest)
	}
	if result.Compatible == Unknown && !result.hasUnsafeFinding() && !changes.equality.same(before.root, after.root) {
		result.Findings = append(result.Findings, options.notProved())
	}
	return result
}

func (r Result) hasUnsafeFinding() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Class.IsUnsafe() })
}

func (o Options) notProved() Finding {
	return o.finding(Doubtful, "not-proved", "", "the schema changed, and the change could not be proved safe")
}

func (f *Finding) show(payload any) {
	if text, err := encode(payload); err == nil && len(text) <= maxPayload {
		f.Payload = text
	} else {
		f.Message += fmt.Sprintf("; the payload that shows it is over %d KiB and is left out", maxPayload>>10)
	}
}
