package graph

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Edge is one relation between two entities, however many inputs assert it.
type Edge struct {
	From     Ref      `json:"from"`
	Relation Relation `json:"relation"`
	To       Ref      `json:"to"`
	Evidence Evidence `json:"evidence"`
	// Traffic sums the observed counts.
	Traffic
	// Operations splits the Requests.
	Operations *OperationCounts `json:"operations,omitempty"`
	// Queued is true of calls that are all Call.Queued.
	Queued bool `json:"-"`
	// Environments is nil if any input asserts the edge without an environment. Traffic
	// leaves out other environments' counts where production or no environment has the edge.
	Environments []string `json:"environments,omitempty" share:"metadata"`
	// Uses holds what each input adds to a sends or receives edge. Where one
	// names no fields, it is present but empty.
	Uses    []Use    `json:"uses,omitempty"`
	Origins []Origin `json:"origins"`
}

// Evidence is the set of ways in which an edge is known. In JSON it is a list
// of names.
type Evidence uint8

// The kinds of evidence.
const (
	Declared Evidence = 1 << iota // a catalog says so
	Observed                      // seen in traces
	Reported                      // a runtime source names it, with no delivery seen
	InCode                        // found in manifests, state or contracts
	Inferred

	AnyEvidence = Declared | Observed | Reported | InCode | Inferred
)

var evidenceNames = []string{"declared", "observed", "reported", "in code", "inferred"}

// ParseEvidence returns the set with the given names.
func ParseEvidence(names ...string) (Evidence, error) {
	var set Evidence
	for _, name := range names {
		bit := slices.Index(evidenceNames, name)
		if bit < 0 {
			return 0, fmt.Errorf("unknown evidence %q: use %s", name, strings.Join(evidenceNames, ", "))
		}
		set |= 1 << bit
	}
	return set, nil
}

// Names lists the members of the set.
func (e Evidence) Names() []string {
	names := []string{}
	for bit, name := range evidenceNames {
		if e&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// MarshalJSON writes the list of names.
func (e Evidence) MarshalJSON() ([]byte, error) {
	return slices.Clone(evidenceInJSON()[e&AnyEvidence]), nil
}

// evidenceInJSON caches the encoding of every set, as each entity and edge of a catalog has one.
var evidenceInJSON = sync.OnceValue(func() (all [][]byte) {
	for set := range AnyEvidence + 1 {
		encoded, _ := json.Marshal(set.Names()) // They are texts.
		all = append(all, encoded)
	}
	return all
})

// UnmarshalJSON reads a list of names.
func (e *Evidence) UnmarshalJSON(data []byte) (err error) {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	*e, err = ParseEvidence(names...)
	return err
}
