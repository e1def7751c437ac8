package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// cause says why a name could not be placed. Causes are stored, and their wording is not,
// as a later push must take back exactly what an earlier one noted.
type cause string

const (
	unknownService   cause = "service"
	unknownAddress   cause = "address"
	unknownHost      cause = "host"
	unknownMessage   cause = "message"
	unsentMessage    cause = "unsent"
	ambiguousName    cause = "ambiguous"
	undefinedService cause = "twin"
	unlinkedResource cause = "unlinked"
)

// looseEnd is a graph.LooseEnd as a node's notes hold it.
type looseEnd struct {
	graph.LooseEnd
	Cause cause      `json:"cause,omitempty"`
	Open  graph.Sort `json:"open,omitempty"`
	// Namesake is true for a database that has a service's name, which a setting must leave alone.
	Namesake bool `json:"namesake,omitempty"`
	// Known is the LooseEnd's Evidence.
	Known graph.Evidence `json:"evidence,omitempty"`
}

// inManifests is the evidence that a workload's needs may have.
const inManifests = graph.InCode | graph.Inferred

var evidenceOfCause = map[cause]graph.Evidence{
	unknownService: graph.Observed, unknownHost: graph.Observed, unknownAddress: inManifests,
}

// noteLooseEnd puts a loose end on its known side and on its candidates, or takes it off them.
func (w *work) noteLooseEnd(end looseEnd, sign int) {
	known := cmp.Or(end.From, end.To)
	candidates := slices.DeleteFunc(sets.Sorted(end.Candidates), func(ref graph.Ref) bool { return ref == known })
	end.Candidates = candidates[:min(len(candidates), graph.MostCandidates)]
	key := asKey(end)
	for _, ref := range append(slices.Clip(candidates), known) {
		node := w.nodes[ref].After
		if (ref == known) == (end.From != "") {
			node.count(looseNeeds, key, sign)
		} else {
			node.count(looseDependents, key, sign)
		}
	}
	if end.Open != "" {
		w.nodes[known].After.count(openSorts, string(end.Open), sign)
	}
}

// noteUnplaced notes a loose end whose unknown side is a name, unless the user has declared that name external.
func (w *work) noteUnplaced(end looseEnd, name *Name, sign int) {
	if name.Match&graph.MatchOptional != 0 && end.Cause != unknownHost && !name.Ambiguous {
		return
	}
	end.Known = evidenceOfCause[end.Cause]
	if end.Name, end.Candidates = name.Text, name.Candidates; name.Ambiguous {
		end.Cause = ambiguousName
	}
	end.Namesake = name.Match&graph.MatchChannel == graph.MatchResource &&
		slices.ContainsFunc(end.Candidates, func(ref graph.Ref) bool {
			return ref.Is(graph.KindComponent) && strings.EqualFold(ref.Name(), name.Text)
		})
	if end.From == "" || name.Ambiguous || slices.ContainsFunc(end.Candidates, end.explains) {
		end.Open = ""
	}
	w.noteLooseEnd(end, sign)
}

// explains reports whether a candidate is likely enough to rule out the rest of the end's sort.
// A database is often named after its client or another service, and is neither.
func (e looseEnd) explains(candidate graph.Ref) bool {
	isStore := e.Open == graph.AnyDatabase || e.Open == graph.AnyCache
	return candidate != e.From && (!isStore || candidate.Is(graph.KindResource) || graph.SortOf(candidate.Name()) != "")
}

// noteTwins notes that an undefined entity may be another under a second name. Then each may lack the other's edges.
func (w *work) noteTwins(name *Name, sign int) {
	if !name.StandIn || len(name.Candidates) == 0 || name.Match&graph.MatchOptional != 0 {
		return
	}
	end := looseEnd{Cause: undefinedService, LooseEnd: graph.LooseEnd{Name: name.Text, Candidates: name.Candidates}}
	end.Known = graph.AnyEvidence &^ graph.Declared
	if name.Workload != "" {
		end.Environment = workloadNameOf(name.NameID).Environment
	}
	end.From = name.Ref
	w.noteLooseEnd(end, sign)
	end.From, end.To = "", name.Ref
	w.noteLooseEnd(end, sign)
}

// noteDoubts turns what a reader could not name into loose ends.
func (w *work) noteDoubts(record *Record, sign int) {
	if len(record.doubts()) == 0 {
		return
	}
	subject, environment := graph.Ref(record.Key()), ""
	if workload := record.Workload; workload != nil {
		subject, environment = w.nameFor(nameOfWorkload(workload.ID), sign).Ref, workload.ID.Environment
	}
	candidatesOf := func(doubt graph.Doubt, hints []string) (refs []graph.Ref) {
		for _, text := range hints {
			refs = append(refs, w.nameFor(nameInDoubt(doubt, text), sign).Candidates...)
		}
		return slices.DeleteFunc(refs, func(ref graph.Ref) bool { return ref == subject })
	}
	for _, doubt := range record.doubts() {
		if doubt.Unless != "" && len(w.nameFor(nameOfDefined(doubt.Unless), sign).Candidates) > 0 {
			continue
		}
		end := looseEnd{LooseEnd: graph.LooseEnd{
			From: subject, Name: doubt.Name, Why: doubt.Why, Fix: doubt.Fix,
			Environment: environment, Origin: doubt.Origin,
		}}
		end.Origin.Source, end.Known = record.Source, inManifests
		if record.Workload == nil {
			end.Known = record.Definition.Evidence
		}
		end.Candidates = candidatesOf(doubt, doubt.Hints)
		if doubt.Twin {
			w.noteUnlinked(record, end, sign)
			continue
		}
		if len(end.Candidates) == 0 {
			end.Candidates, end.Open = candidatesOf(doubt, doubt.Guesses), doubt.Sort
		}
		if doubt.Incoming {
			end.From, end.To, end.Open = "", subject, ""
		}
		if subject != "" {
			w.noteLooseEnd(end, sign)
		}
	}
}

// noteUnlinked notes that a provisioned resource may be a catalog's. Then each may lack the other's edges.
func (w *work) noteUnlinked(record *Record, end looseEnd, sign int) {
	links := func(reference graph.Reference) bool {
		return reference.Match&graph.MatchIfResource != 0 &&
			w.nameFor(record.nameOfReference(reference), sign).Ref != ""
	}
	if len(end.Candidates) == 0 || slices.ContainsFunc(record.references(), links) {
		return
	}
	end.Cause, end.Environment = unlinkedResource, record.Definition.Environment()
	w.noteLooseEnd(end, sign)
	end.From, end.To = "", end.From
	w.noteLooseEnd(end, sign)
}

// looseEnds words the loose ends of a tally.
func (n *Node) looseEnds(name TallyName) (ends []graph.LooseEnd) {
	for _, key := range n.counted(name) {
		ends = append(ends, fromKey[looseEnd](key).worded())
	}
	return ends
}

func (e looseEnd) worded() graph.LooseEnd {
	end := e.LooseEnd
	end.Open, end.Evidence, end.Twin = e.Open, e.Known, e.Cause == undefinedService || e.Cause == unlinkedResource
	entity := "REF"
	if len(end.Candidates) == 1 && e.explains(end.Candidates[0]) {
		entity = string(end.Candidates[0])
	}
	setting := end.Name
	if e.Namesake {
		setting = graph.DatabasePrefix + end.Name
	}
	alias := fmt.Sprintf("--alias %s=%s", setting, entity)
	orExternal := fmt.Sprintf("%s, or --external %s", alias, setting)
	switch e.Cause {
	case unknownService:
		end.Why, end.Fix = "the name in the telemetry matches no entity", orExternal
	case unknownAddress:
		end.Why, end.Fix = "the address leads to no entity", orExternal
	case unknownHost:
		end.Why, end.Fix = "the host that it lies on matches no entity", alias
	case unknownMessage:
		end.Why, end.Fix = "the name matches several messages", "write it as domain/id"
	case unsentMessage:
		end.Why, end.Fix = "nothing is known to send it, but a candidate has its channel or its name", orExternal
	case ambiguousName:
		end.Why, end.Fix = "the name matches several entities", alias
	case unlinkedResource:
		end.Why, end.Fix = "nothing links it to the catalog, and a candidate may be the same thing", orExternal
	case undefinedService:
		end.Why = "it is in no catalog, and may be a candidate under another name"
		end.Fix = alias + ", or define " + string(cmp.Or(end.From, end.To))
	}
	return end
}
