package schema

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readSample(t *testing.T, name string, into any) {
	t.Helper()
	folder := os.Getenv("CCG_SAMPLES")
	if folder == "" {
		t.Skip("set CCG_SAMPLES to a folder that holds schema-changes; docs/reference/evaluation.md names the sources")
	}
	data, err := os.ReadFile(filepath.Join(folder, "schema-changes", name))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatal(err)
	}
}

// tally judges pairs, and holds the verdicts against their labels and against the validator.
type tally struct {
	counts   map[Verdict]int
	disputed []string
}

// judge takes Unknown for no label.
func (y *tally) judge(t *testing.T, name string, format Format, before, after []byte, direction Direction, label Verdict) {
	t.Helper()
	result := mustCompare(t, format, before, after, Options{Direction: direction})
	y.counts[result.Compatible]++
	if label != Unknown && result.Compatible != Unknown && result.Compatible != label {
		y.disputed = append(y.disputed, fmt.Sprintf("%s as %s: %s", name, []string{Event: "event", Request: "request"}[direction], result.Compatible))
	}
	if format == Avro {
		return
	}
	if sends, receives := Sides(direction, oracle(t, before, 7), oracle(t, after, 7)); sends != nil && receives != nil {
		checkPayloads(t, result, sends, receives)
		g := generator{rand.New(rand.NewPCG(8, 2))}
		for range 100 {
			if value := g.value(2); result.Compatible == Yes && sends(value) && !receives(value) {
				t.Errorf("%s: yes, but %#v breaks", name, value)
			}
		}
	} else {
		t.Logf("%s: the validator refuses a schema as it is written", name)
	}
}

func (y *tally) check(t *testing.T, wrongLabels ...string) {
	t.Helper()
	total := y.counts[Yes] + y.counts[No] + y.counts[Unknown]
	if t.Log(y.counts); total == 0 || y.counts[Unknown]*100 >= total*15 {
		t.Error("15% or more are unknown")
	}
	if !slices.Equal(y.disputed, wrongLabels) {
		t.Errorf("the verdicts that differ from their labels are\n%s", strings.Join(y.disputed, "\n"))
	}
}

func judgeApicurio(t *testing.T, file string, format Format) *tally {
	t.Helper()
	var data struct {
		Tests []struct {
			ID, Compatibility string
			Original, Updated json.RawMessage
		}
	}
	readSample(t, file, &data)
	y := &tally{counts: map[Verdict]int{}}
	for _, c := range data.Tests {
		y.judge(t, c.ID, format, c.Original, c.Updated, Event, verdictOf(c.Compatibility == "both"))
		y.judge(t, c.ID, format, c.Original, c.Updated, Request, verdictOf(c.Compatibility != "none"))
	}
	return y
}

// Each of the listed labels is wrong:
//   - "String: pattern" and "Conditional" differ only in whether [a-z]* or [A-Z]* applies. Neither is
//     anchored, so both match every string.
//   - In "Const", each schema asks for a string that equals an array, and so accepts nothing.
//   - In "anyOf 1", strings pass the first branch and all else passes maxLength, so both accept everything.
//   - In "oneOf 1", "example" passes one old branch and both new ones. The new schema only loses the
//     strings of 6 to 10 characters.
//   - In "oneOf 3", "examp" passes the old branch and both new ones.
func TestApicurioPairs(t *testing.T) {
	judgeApicurio(t, "apicurio/avro-compatibility-test-data.json", Avro).check(t)
	judgeApicurio(t, "apicurio/compatibility-test-data.json", JSONSchema).check(t,
		"String: pattern 1 as event: yes",
		"String: pattern 2 as event: yes", "String: pattern 2 as request: yes",
		"Const as event: yes", "Const as request: yes",
		"Complex: anyOf 1 as event: yes",
		"Complex: oneOf 1 as event: yes", "Complex: oneOf 1 as request: no",
		"Complex: oneOf 3 as request: no",
		"Conditional: if as event: yes", "Conditional: if as request: yes",
		"Conditional: then as event: yes", "Conditional: else as event: yes")
}

// Sentry lists changes, not verdicts. One that lets more through rules out yes for an event, and the reverse.
// The derived labels of any_of/objects_2 and objects_3 are wrong: on both sides one branch accepts every
// object, and one without a type accepts all else.
func TestSentryPairs(t *testing.T) {
	var pairs []struct {
		ID       string
		Old, New json.RawMessage
		Changes  []struct{ Kind string }
	}
	readSample(t, "sentry/pairs.json", &pairs)
	y := &tally{counts: map[Verdict]int{}}
	for _, c := range pairs {
		labels := [...]Verdict{Event: Unknown, Request: Unknown}
		for _, change := range c.Changes {
			subject, isAdded := strings.CutSuffix(change.Kind, "Add")
			subject, isRemoved := strings.CutSuffix(subject, "Remove")
			if subject == "Enum" || isAdded == isRemoved {
				// These do not say by their kind which way they go.
				continue
			}
			if isAdded == (subject == "Type") {
				labels[Event] = No
			} else {
				labels[Request] = No
			}
		}
		for direction, label := range labels {
			y.judge(t, c.ID, JSONSchema, c.Old, c.New, Direction(direction), label)
		}
	}
	y.check(t, "any_of/objects_2.json as event: yes", "any_of/objects_3.json as request: yes")
}
