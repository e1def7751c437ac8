package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Services adjusts what the names and addresses in telemetry, manifests, incidents and tags
// mean. Names are compared whatever their case, and one without a namespace
// stands for that name in any.
type Services struct {
	// Aliases gives names to entities, before any other rule.
	Aliases map[string]graph.Ref
	// Ignored holds patterns, as in path.Match, of the services, workloads and addresses to leave out.
	Ignored []string
	// External holds patterns of the names that are outside the company, and so need match no entity.
	External []string
	// AdoptUnknown makes each service that matches no entity an undefined component.
	AdoptUnknown bool
}

func (s Services) adjust(claims *graph.Claims) {
	folded := make(map[string]graph.Ref, len(s.Aliases))
	for name, ref := range s.Aliases {
		folded[strings.ToLower(name)] = ref
	}
	s.Aliases = folded
	if len(s.Aliases)+len(s.Ignored)+len(s.External) == 0 && !s.AdoptUnknown {
		return
	}
	s.dropIgnored(claims)
	for i := range claims.Calls {
		s.adjustCall(&claims.Calls[i])
	}
	for i := range claims.Exchanges {
		s.adjustExchange(&claims.Exchanges[i])
	}
	for _, workload := range claims.Workloads {
		s.adjustWorkload(workload)
	}
	for _, log := range claims.Deploys {
		spelt := spellingsOfTarget(log.Target)
		log.Target.Entity, log.Target.External = s.aliasOf(spelt), spelt.match(s.External)
	}
	for at, definition := range claims.Definitions {
		if len(definition.Doubts()) > 0 || slices.ContainsFunc(definition.References, isAdjustable) {
			s.adjustDefinition(editable(claims.Definitions, at, definition))
		}
	}
}

func (s Services) aliasOf(name spellings) graph.Ref {
	for _, spelling := range name {
		if ref := s.Aliases[spelling]; ref != "" {
			return ref
		}
	}
	return ""
}

func (s Services) adjustCall(call *graph.Call) {
	host := hostOf(*call)
	if ref := s.aliasOf(spellingsOfAddress(host)); ref != "" {
		call.Host, call.HostMatch = string(ref), graph.MatchRef
	} else if spellingsOfAddress(host).match(s.External) {
		call.HostMatch |= graph.MatchOptional
		call.ServerMatch |= graph.MatchOptional
	}
	s.adjustService(&call.Client, &call.ClientMatch)
	s.adjustService(&call.Server, &call.ServerMatch)
	if call.ServerMatch&graph.MatchRef != 0 {
		// A database still lies on its host, though its name no longer says so.
		call.Host = cmp.Or(call.Host, host)
	}
}

// hostOf returns the broker of a call's topic or the host of its database, or "".
func hostOf(call graph.Call) string {
	host, _, onHost := strings.Cut(call.Server, "/")
	if onHost && call.Host == "" && call.ServerMatch&graph.MatchResource != 0 {
		return strings.ToLower(host)
	}
	return call.Host
}

func (s Services) adjustService(name *string, match *graph.Match) {
	spelt := spellingsOfName(*name)
	if *match&graph.MatchChannel == graph.MatchResource {
		spelt = append(spellings{graph.DatabasePrefix + strings.ToLower(*name)}, spelt...)
	}
	if ref := s.aliasOf(spelt); ref != "" {
		*name, *match = string(ref), graph.MatchRef
	} else if spelt.match(s.External) {
		*match |= graph.MatchOptional
	}
	if s.AdoptUnknown && *match&graph.MatchOptional == 0 {
		*match |= graph.MatchAdopt
	}
}

func (s Services) adjustExchange(exchange *graph.Exchange) {
	if ref := s.aliasOf(spellingsOfName(exchange.Service)); ref != "" && exchange.ServiceMatch == 0 {
		exchange.Service, exchange.ServiceMatch = string(ref), graph.MatchRef
	}
	if !exchange.ByChannel {
		return
	}
	// Only the whole counts, so that a service's alias or pattern does not catch a message.
	spelt := spellings{strings.ToLower(exchange.NameOnChannel())}
	if ref := s.aliasOf(spelt); ref.IsMessage() {
		exchange.Message, exchange.ByChannel = string(ref), false
	}
	if !exchange.ByChannel || spelt.match(s.External) || spelt.match(s.Ignored) {
		exchange.SeeksSender, exchange.Payload = false, nil
	}
}

func (s Services) adjustWorkload(workload *graph.Workload) {
	workload.ID.Entity = cmp.Or(s.aliasOf(spellingsOfWorkload(workload.ID)), workload.ID.Entity)
	for i := range workload.Needs {
		need := &workload.Needs[i]
		spelt := spellingsOfNeed(*need)
		switch ref := s.aliasOf(spelt); {
		case need.Address == "":
			need.On.Entity = cmp.Or(ref, need.On.Entity)
		case ref != "":
			need.Address, need.Match = string(ref), graph.MatchRef
		case spelt.match(s.External):
			need.Match |= graph.MatchOptional
		}
	}
	workload.Doubts = slices.DeleteFunc(workload.Doubts, func(doubt graph.Doubt) bool {
		spelt := spellingsOfDoubt(workload.ID.Name, doubt)
		ref := s.aliasOf(spelt)
		if ref == "" || doubt.Incoming {
			return spelt.match(s.External)
		}
		need := graph.Need{Address: string(ref), Match: graph.MatchRef, Origin: doubt.Origin}
		workload.Needs = append(workload.Needs, need)
		return true
	})
}

func isAdjustable(reference graph.Reference) bool {
	return reference.Target == "" && reference.Match&(graph.MatchMessage|graph.MatchSubject) == 0
}

func (s Services) adjustDefinition(definition *graph.Definition) {
	for i, reference := range definition.References {
		if !isAdjustable(reference) {
			continue
		}
		spelt := append(spellingsOfName(reference.Name), spellingsOfName(definition.PagerNames()[reference.Name])...)
		if ref := s.aliasOf(spelt); ref != "" {
			reference.Target, reference.Name, reference.Match = ref, "", 0
		} else if spelt.match(s.External) {
			reference.Match |= graph.MatchOptional
		}
		definition.References[i] = reference
	}
	definition.DropDoubts(func(doubt graph.Doubt) bool {
		spelt := spellingsOfDoubt(definition.Entity.Ref.Name(), doubt)
		ref := s.aliasOf(spelt)
		if ref == "" {
			return spelt.match(s.External)
		}
		settled := graph.Reference{Relation: graph.DependsOn, Target: ref, Inverse: doubt.Incoming}
		settled.Line = int32(doubt.Origin.Line)
		if doubt.Twin && ref.Is(graph.KindResource) {
			// Only this kind of reference gives the catalog's resource the addresses too.
			byName := settled
			byName.Target, byName.Name, byName.Match = "", string(ref), graph.MatchIfResource|graph.MatchRef
			definition.References = append(definition.References, byName)
		}
		definition.References = append(definition.References, settled)
		return true
	})
}

func (s Services) dropIgnored(claims *graph.Claims) {
	if len(s.Ignored) == 0 {
		return
	}
	var dropped []string
	ignored := func(name spellings) bool {
		found := name.match(s.Ignored)
		if found {
			_, bare, _ := strings.Cut(name[0], "/")
			dropped = append(dropped, cmp.Or(bare, name[0]))
		}
		return found
	}
	dropDoubts := func(holder string, doubts []graph.Doubt) []graph.Doubt {
		return slices.DeleteFunc(doubts, func(doubt graph.Doubt) bool {
			return ignored(spellingsOfDoubt(holder, doubt))
		})
	}
	for i, call := range claims.Calls {
		// A topic still joins its producers and consumers without its broker.
		if ignored(spellingsOfAddress(call.Host)) {
			claims.Calls[i].Host, claims.Calls[i].ServerMatch = "", call.ServerMatch|graph.MatchOptional
		}
	}
	claims.Calls = slices.DeleteFunc(claims.Calls, func(call graph.Call) bool {
		return ignored(spellingsOfName(call.Client)) || ignored(spellingsOfName(call.Server)) ||
			ignored(spellingsOfAddress(hostOf(call)))
	})
	claims.Exchanges = slices.DeleteFunc(claims.Exchanges, func(exchange graph.Exchange) bool {
		return exchange.ServiceMatch == 0 && ignored(spellingsOfName(exchange.Service))
	})
	claims.Deploys = slices.DeleteFunc(claims.Deploys, func(log *graph.DeployLog) bool {
		return ignored(spellingsOfTarget(log.Target))
	})
	claims.Workloads = slices.DeleteFunc(claims.Workloads, func(workload *graph.Workload) bool {
		return ignored(spellingsOfWorkload(workload.ID))
	})
	for _, workload := range claims.Workloads {
		workload.Needs = slices.DeleteFunc(workload.Needs, func(need graph.Need) bool {
			return ignored(spellingsOfNeed(need))
		})
		workload.Doubts = dropDoubts(workload.ID.Name, workload.Doubts)
	}
	for at, definition := range claims.Definitions {
		if len(definition.Doubts()) > 0 {
			definition = editable(claims.Definitions, at, definition)
			definition.Amend().Doubts = dropDoubts(definition.Entity.Ref.Name(), slices.Clone(definition.Doubts()))
		}
	}
	if dropped = sets.Sorted(dropped); len(dropped) > 0 {
		const named, longest = 20, 60
		excerpt := func(name string) string { return words.Excerpt(name, longest) }
		claims.Findings = append(claims.Findings, graph.Finding{
			Rule: "ignored-service", Effect: graph.Noted,
			Message: fmt.Sprintf("ignored as configured, with their edges (%d in all): %s",
				len(dropped), words.ListedAs(dropped, named, len(dropped), excerpt)),
		})
	}
}
