package graph

import (
	"slices"
	"strings"
)

// The kinds of entity that ccg knows. A catalog may have others.
const (
	KindComponent    = "component"
	KindResource     = "resource"
	KindAPI          = "api"
	KindSystem       = "system"
	KindDomain       = "domain"
	KindGroup        = "group"
	KindUser         = "user"
	KindLocation     = "location"
	KindAIResource   = "airesource"
	KindIncident     = "incident"
	KindEvent        = "event"
	KindCommand      = "command"
	KindQuery        = "query"
	KindTerm         = "term"
	KindDomainEntity = "entity"
	KindDecision     = "decision"
	KindRunbook      = "runbook"
	KindFlow         = "flow"
	KindDesign       = "design"
	KindDataProduct  = "data-product"
	KindDocument     = "document"
	KindNode         = "node"
	KindZone         = "zone"
	KindCluster      = "cluster"
)

// family groups the kinds that tools treat alike.
type family int

const (
	ordinary family = iota
	// A message is sent and received by services.
	message
	// Knowledge explains other entities.
	knowledge
	// A path such as service/cart cannot name an unlisted kind.
	unlisted
)

var kinds = []struct {
	name string
	// label is the kind's label in Neo4j.
	label  string
	family family
	// synonyms are other tools' words for the kind.
	synonyms []string
}{
	{KindComponent, "Component", ordinary, []string{"service", "agent"}},
	{KindResource, "Resource", ordinary, []string{"container", "store", "database", "table", "collection", "queue"}},
	{KindAPI, "API", ordinary, nil},
	{KindSystem, "System", ordinary, nil},
	{KindDomain, "Domain", ordinary, []string{"subdomain"}},
	{KindGroup, "Group", ordinary, []string{"team"}},
	{KindUser, "User", ordinary, nil},
	{KindLocation, "Location", unlisted, nil},
	{KindAIResource, "AiResource", unlisted, nil},
	{KindIncident, "Incident", ordinary, nil},
	{KindEvent, "Event", message, nil},
	{KindCommand, "Command", message, nil},
	{KindQuery, "Query", message, []string{"queries"}},
	{KindTerm, "Term", knowledge, []string{"glossary"}},
	{KindDomainEntity, "DomainEntity", knowledge, []string{"entities"}},
	{KindDecision, "Decision", knowledge, []string{"adr"}},
	{KindRunbook, "Runbook", knowledge, nil},
	{KindFlow, "Flow", knowledge, nil},
	{KindDesign, "Design", knowledge, nil},
	{KindDataProduct, "DataProduct", knowledge, nil},
	{KindDocument, "Document", knowledge, []string{"doc"}},
	{KindNode, "Node", unlisted, nil},
	{KindZone, "Zone", unlisted, nil},
	{KindCluster, "Cluster", unlisted, nil},
}

var messageKinds, knowledgeKinds = kindsOf(message), kindsOf(knowledge)

func kindsOf(families ...family) (names []string) {
	for _, kind := range kinds {
		if slices.Contains(families, kind.family) {
			names = append(names, kind.name)
		}
	}
	return names
}

// Kinds lists the known kinds.
func Kinds() []string {
	return kindsOf(ordinary, message, knowledge, unlisted)
}

// MessageKinds lists the kinds of the entities that services send and receive.
func MessageKinds() []string {
	return slices.Clone(messageKinds)
}

// KnowledgeKinds lists the kinds of the entities that explain others, such as glossary terms and runbooks.
func KnowledgeKinds() []string {
	return slices.Clone(knowledgeKinds)
}

// Label returns a kind's label in Neo4j, or "" for an unknown kind.
func Label(name string) string {
	for _, kind := range kinds {
		if kind.name == name {
			return kind.label
		}
	}
	return ""
}

// KindMeantBy returns the kind that a word such as service, Teams or data-product means, or "".
func KindMeantBy(word string) string {
	word = strings.ToLower(word)
	for _, form := range []string{word, strings.TrimSuffix(word, "s")} {
		for _, kind := range kinds {
			if kind.family != unlisted && (kind.name == form || slices.Contains(kind.synonyms, form)) {
				return kind.name
			}
		}
	}
	return ""
}

// RefFromPath turns "word/[namespace/]name" into "kind:[namespace/]name". Any other
// text comes back as it is, with false.
func RefFromPath(text string) (ref string, isPath bool) {
	word, rest, found := strings.Cut(text, "/")
	if kind := KindMeantBy(word); found && kind != "" && rest != "" {
		return kind + ":" + rest, true
	}
	return text, false
}

// Is reports whether the entity is of one of the known kinds given.
func (r Ref) Is(kinds ...string) bool {
	kind, _, _ := strings.Cut(string(r), ":")
	return slices.Contains(kinds, kind)
}

// IsMessage reports whether the entity is an event, a command or a query.
func (r Ref) IsMessage() bool {
	return r.Is(messageKinds...)
}

// IsEvent reports whether the entity is an event, which its sender does not wait for.
func (r Ref) IsEvent() bool {
	return r.Is(KindEvent)
}

// IsKnowledge reports whether the entity is of one of the KnowledgeKinds.
func (r Ref) IsKnowledge() bool {
	return r.Is(knowledgeKinds...)
}

// IsInterface reports whether the entity is an API or a message. It runs nothing, and fails with its providers.
func (r Ref) IsInterface() bool {
	return r.Is(KindAPI) || r.IsMessage()
}

// IsAsyncAPI reports whether the entity is an API whose consumers get messages, and wait for no answer.
func (e *Entity) IsAsyncAPI() bool {
	return e != nil && strings.EqualFold(e.Type, "asyncapi") && e.Ref.Is(KindAPI)
}

// IsLibrary reports whether the entity is code that others build in, and do not call.
func (e *Entity) IsLibrary() bool {
	return e != nil && isLibrary(e.Type)
}

// IsLibrary is Entity.IsLibrary.
func (s *Step) IsLibrary() bool {
	return isLibrary(s.Type)
}

func isLibrary(entityType string) bool {
	return strings.EqualFold(entityType, "library")
}
