package graph

import (
	"cmp"
	"fmt"
)

// MostCandidates bounds LooseEnd.Candidates. The candidates beyond it still carry the loose end.
const MostCandidates = 5

// LooseEnd is a dependency of which only one side is known. The entity at that side
// carries it, and so does each candidate for the other side.
type LooseEnd struct {
	// From needs the unknown thing, or the unknown thing needs To. The other is empty.
	From Ref `json:"from,omitempty"`
	To   Ref `json:"to,omitempty"`
	// Name is the unknown side as the input wrote it.
	Name string `json:"name" share:"metadata"`
	Why  string `json:"why" share:"metadata"`
	// Candidates holds the first entities that the name may mean.
	Candidates []Ref `json:"candidates,omitempty"`
	// Fix is the alias, annotation or flag that would settle it.
	Fix         string `json:"fix" share:"metadata"`
	Environment string `json:"environment,omitempty" share:"metadata"`
	Origin      Origin `json:"origin,omitzero"`
	// Evidence, unless zero, is how the dependency would be known.
	Evidence Evidence `json:"-"`
	// Open, unless empty, says that any entity of this sort may be what From needs.
	Open Sort `json:"-"`
	// Twin is true when the name already stands as the undefined entity at the known
	// side, which may be one of the candidates under another name.
	Twin bool `json:"-"`
}

// String describes the loose end for people.
func (e LooseEnd) String() string {
	return fmt.Sprintf("Loose end at %s: %s: %s. Fix: %s", cmp.Or(e.From, e.To), e.Name, e.Why, e.Fix)
}

// Doubt is a dependency that a reader saw and could not name, such as an address in a Secret. The
// resolver makes it a LooseEnd. None of its texts may hold a value that could be a secret.
type Doubt struct {
	// Name, Why and Fix are as in LooseEnd.
	Name string `json:"name" share:"metadata"`
	Why  string `json:"why" share:"metadata"`
	Fix  string `json:"fix" share:"metadata"`
	// Incoming is true when the unknown thing needs the entity, and not the other way round.
	Incoming bool `json:"incoming,omitempty"`
	// Hints are names that the unknown thing likely has, and Guesses names that it merely may have.
	// The entities with such a name, or with a like one, are the candidates.
	Hints   []string `json:"hints,omitempty" share:"metadata"`
	Guesses []string `json:"guesses,omitempty" share:"metadata"`
	// Sort, unless empty, is what else it may be when no hint finds an entity.
	Sort   Sort   `json:"sort,omitempty" share:"metadata"`
	Origin Origin `json:"origin"`
	// Unless, if not empty, names an entity. The resolver drops the doubt if any source defines it.
	Unless Ref `json:"unless,omitempty"`
	// Twin says that the entity may be the same thing as a resource of the Sort that a hint names. The doubt counts
	// only if there is such a resource, and no MatchIfResource name has found one.
	Twin bool `json:"twin,omitempty"`
}

// DatabasePrefix makes a name in a setting mean only the database of that name in telemetry, and no service.
const DatabasePrefix = "database:"
