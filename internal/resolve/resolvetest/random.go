// Package resolvetest makes random inputs for tests of the order rule. They draw
// on so few names that sources keep colliding: in definitions, aliases, edges
// and names that several entities match.
package resolvetest

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Sources lists the sources that Input knows.
func Sources() []string {
	return []string{"catalog-a", "catalog-b", "~1/catalog", "everything", "incidents", "traces", "cluster", "contracts"}
}

var (
	names      = []string{"cart", "Cart", "pay", "mail", "Big Data", "edge"}
	aliases    = []string{"pay", "cart-svc", "CART-SVC", "nobody"}
	hosts      = []string{"cart", "cart.eu.svc", "pay.eu", "pay.us.svc", "db.example.com", "mail-v2.example.com"}
	stages     = []string{"", "", graph.Production, "staging", "blue"}
	pagers     = []string{"P1", "p1", "P2"}
	selections = []map[string]graph.Text{
		{"backstage.io/kubernetes-id": "shop"}, {"backstage.io/kubernetes-namespace": "eu"},
		{"backstage.io/kubernetes-label-selector": "tier in (web, db)"},
		{"backstage.io/kubernetes-label-selector": "tier!=web"},
		{"argocd/app-name": "shop"}, {"argocd/app-name": "Shop, edge", "github.com/project-slug": "acme/shop"},
	}
	evidences = []graph.Evidence{graph.Declared, graph.Declared, graph.InCode}
	relations = []graph.Relation{
		graph.DependsOn, graph.DependsOn, graph.ConsumesAPI, graph.ProvidesAPI, graph.OwnedBy, graph.PartOf,
	}
)

// Input returns a new input of one of the Sources.
func Input(random *rand.Rand, source string) resolve.Input {
	var claims graph.Claims
	if strings.Contains(source, "catalog") || source == "everything" {
		for range random.IntN(9) {
			claims.Definitions = append(claims.Definitions, definition(random))
		}
	}
	if source == "incidents" || source == "everything" {
		for range random.IntN(3) {
			claims.Definitions = append(claims.Definitions, incident(random))
		}
	}
	if source == "traces" || source == "everything" {
		for range random.IntN(7) {
			claims.Calls = append(claims.Calls, call(random))
		}
	}
	if source == "cluster" || source == "everything" {
		for _, at := range random.Perm(len(names))[:random.IntN(4)] {
			claims.Workloads = append(claims.Workloads, workload(random, names[at]))
		}
		for range random.IntN(3) {
			claims.Definitions = append(claims.Definitions, place(random))
		}
	}
	if source == "contracts" || source == "everything" {
		for range random.IntN(5) {
			joining := definition(random)
			joining.Joins, joining.Entity.Version = 1+random.IntN(2), oneOf(random, "", "1", "2")
			claims.Definitions = append(claims.Definitions, joining)
			claims.Exchanges = append(claims.Exchanges, exchange(random), exchange(random))
		}
	}
	if source == "traces" || source == "cluster" || source == "everything" {
		claims.Deploys = deployLogs(random)
	}
	defined := map[graph.Ref]bool{}
	claims.Definitions = slices.DeleteFunc(claims.Definitions, func(definition *graph.Definition) bool {
		again := defined[definition.Entity.Ref] && definition.Joins == 0
		defined[definition.Entity.Ref] = true
		return again
	})
	return resolve.NewInput(graph.Source{Name: source}, claims)
}

// Next returns a source's next input: an edit of the previous one, or a new one.
func Next(random *rand.Rand, previous resolve.Input) resolve.Input {
	next := Input(random, previous.Source.Name)
	if random.IntN(3) == 0 {
		return next
	}
	kept := slices.DeleteFunc(slices.Clone(previous.Records), func(*resolve.Record) bool { return random.IntN(4) == 0 })
	for _, record := range next.Records {
		if !slices.ContainsFunc(kept, func(held *resolve.Record) bool { return held.Key() == record.Key() }) {
			kept = append(kept, record)
		}
	}
	next.Records = kept
	next.Recount()
	return next
}

func pick[T any](random *rand.Rand, items []T) T {
	return items[random.IntN(len(items))]
}

func oneOf[T any](random *rand.Rand, items ...T) T {
	return pick(random, items)
}

func origin(random *rand.Rand) graph.Origin {
	return graph.Origin{File: "input", Line: 1 + random.IntN(2)}
}

func entity(random *rand.Rand) (graph.Ref, string) {
	kind := oneOf(random, "component", "component", "component", "resource", "api", "system", "widget",
		"api", "event", "command", "term", "resource", "group")
	name := pick(random, names)
	return graph.NewRef(kind, oneOf(random, "", "", "", "eu"), name), name
}

func reference(random *rand.Rand, relation graph.Relation) graph.Reference {
	target, name := entity(random)
	if name == target.Name() {
		name = ""
	}
	return graph.Reference{Relation: relation, Target: target, Name: name, Line: int32(random.IntN(3))}
}

func definition(random *rand.Rand) *graph.Definition {
	ref, name := entity(random)
	made := &graph.Definition{Entity: graph.Entity{Ref: ref, Name: name}}
	made.Entity.Type = oneOf(random, "", "service", "library", "database")
	made.Entity.Origin, made.Evidence = origin(random), pick(random, evidences)
	if random.IntN(2) == 0 {
		made.Entity.Tier = new(random.IntN(3))
	}
	if random.IntN(4) == 0 {
		made.Entity.Aliases = []string{pick(random, aliases)}
	}
	if random.IntN(4) == 0 {
		made.Entity.PagerDuty = pick(random, pagers)
	}
	if random.IntN(3) == 0 {
		made.Entity.Annotations = pick(random, selections)
	}
	if random.IntN(3) == 0 {
		soft, _ := entity(random)
		made.Entity.Soft = []graph.Ref{soft}[:random.IntN(2)]
	}
	if random.IntN(4) == 0 {
		made.Entity.Addresses = []string{pick(random, hosts)}
		made.Amend().Sort = oneOf[graph.Sort](random, "", graph.AnyDatabase, graph.AnyBroker)
		made.References = append(made.References, graph.Reference{
			Relation: graph.DependsOn, Inverse: true, Name: pick(random, names), Match: graph.MatchIfResource,
		})
	}
	if ref.Is(graph.KindGroup) {
		made.Entity.Email = "team@example.com"
	} else if random.IntN(8) == 0 {
		owner := graph.Reference{Relation: graph.OwnedBy, Name: "Team@example.com", Match: graph.MatchEmail}
		made.References = append(made.References, owner)
	}
	for _, doubt := range doubts(random) {
		doubt.Twin = doubt.Incoming && doubt.Sort != ""
		made.AddDoubts(doubt)
	}
	if ref.IsMessage() {
		fields := []graph.Field{{Path: pick(random, names) + "[].id"}}
		made.Entity.Message = &graph.Message{Fields: fields, NeedsReview: random.IntN(2) == 0}
		made.Entity.Message.Channels, made.Entity.Message.Unsent = pick(random, channels), random.IntN(3) == 0
	}
	for range random.IntN(4) {
		stated := reference(random, pick(random, relations))
		stated.Inverse = stated.Relation == graph.DependsOn && random.IntN(3) == 0
		made.References = append(made.References, stated)
	}
	return made
}

func doubts(random *rand.Rand) []graph.Doubt {
	if random.IntN(4) > 0 {
		return nil
	}
	return []graph.Doubt{{
		Name: "URL", Incoming: random.IntN(3) == 0, Sort: oneOf[graph.Sort](random, "", graph.AnyDatabase),
		Origin: origin(random), Hints: []string{pick(random, aliases)}, Guesses: []string{pick(random, names)},
	}}
}

func incident(random *rand.Rand) *graph.Definition {
	name := oneOf(random, "inc-1", "inc-2", "pay")
	made := &graph.Definition{Evidence: graph.Declared}
	made.Entity = graph.Entity{Ref: graph.NewRef(graph.KindIncident, "", name), Name: name, Origin: origin(random)}
	for range 1 + random.IntN(3) {
		affected := reference(random, graph.Affects)
		if random.IntN(3) > 0 {
			affected.Target, affected.Name = "", pick(random, slices.Concat(names, aliases, pagers))
			affected.Match = oneOf[graph.Match](random, 0, 0, graph.MatchPagerDuty, graph.MatchIfResource)
		} else if random.IntN(2) == 0 {
			affected.Target, affected.Name = "", string(affected.Target)
			matches := []graph.Match{graph.MatchRef | graph.MatchOptional, graph.MatchSubject}
			affected.Match = matches[len(affected.Name)%2]
		}
		made.References = append(made.References, affected)
	}
	return made
}

func service(random *rand.Rand) (string, graph.Match) {
	match := oneOf[graph.Match](random, 0, 0, 0, graph.MatchAdopt, graph.MatchResource, graph.MatchChannel)
	name := pick(random, slices.Concat(names, aliases, hosts[1:4]))
	switch random.IntN(8) {
	case 0:
		ref, _ := entity(random)
		return string(ref), match | graph.MatchRef
	case 1:
		return oneOf(random, "eu/", "us/") + name, match | graph.MatchShared
	case 2:
		return oneOf(random, "eu/", "mail/", "db.example.com/") + name, match
	default:
		return name, match
	}
}

func call(random *rand.Rand) graph.Call {
	made := graph.Call{Origin: origin(random), Environment: pick(random, stages), Queued: random.IntN(5) == 0}
	if random.IntN(5) == 0 {
		made.Host = pick(random, hosts)
	}
	made.Client, made.ClientMatch = service(random)
	made.Server, made.ServerMatch = service(random)
	if random.IntN(2) == 0 {
		made.Requests, made.WindowSeconds = new(float64(random.IntN(30))/10), oneOf[int64](random, 0, 60)
		if *made.Requests > 1 {
			made.Operations = graph.BusiestOperations(map[string]float64{"GET /" + made.Client: 1}, made.Requests)
		}
	}
	if random.IntN(4) == 0 {
		made.Failures = new(float64(random.IntN(2)))
	}
	return made
}

var channels = [][]string{nil, {"eu"}, {"sales.{id}"}, {"sales.1", "stock"}}

func exchange(random *rand.Rand) graph.Exchange {
	seen := &graph.Runtime{Count: 2, Fields: []graph.Field{{Path: "seen"}}}
	made := graph.Exchange{
		Service: pick(random, slices.Concat(names, aliases)), Relation: oneOf(random, graph.Sends, graph.Receives),
		Message: oneOf(random, "", "", "eu/", "event:", "command:eu/") +
			oneOf(random, "cart", "Cart", "c.art", "pay", "Big%20Data"),
		Evidence: oneOf(random, graph.Declared, graph.Reported), Origin: origin(random),
		Use: pick(random, []graph.Use{{}, {Fields: []string{"id"}}, {Runtime: seen}}),
	}
	if onChannels := pick(random, channels); onChannels != nil && random.IntN(2) == 0 {
		made.Message = string(graph.NewRef(graph.KindEvent, "", pick(random, names)))
		made.Use.Channels, made.ByChannel, made.SeeksSender = onChannels, true, made.Relation == graph.Receives
	}
	made.ServiceMatch = oneOf[graph.Match](random, 0, 0, graph.MatchRef, graph.MatchProviders, graph.MatchConsumers)
	if made.ServiceMatch != 0 {
		made.Service = string(graph.NewRef(graph.KindAPI, "", pick(random, names)))
	}
	return made
}

func workloadID(random *rand.Rand, name string) graph.WorkloadID {
	id := graph.WorkloadID{
		Namespace: oneOf(random, "", "", "eu"), Name: name, Shared: random.IntN(5) == 0,
		Environment: pick(random, stages), OtherNames: pick(random, [][]string{nil, nil, {"cart-svc"}}),
		Labels: pick(random, []map[string]string{
			nil, {"tier": "web"}, {graph.KubernetesID: "shop"}, {graph.KubernetesID: "mail"},
		}),
	}
	if random.IntN(10) == 0 {
		id.Entity, _ = entity(random)
	}
	if random.IntN(8) == 0 {
		id.WeakNames, id.Sort = []string{pick(random, names)}, oneOf[graph.Sort](random, "", graph.AnyDatabase)
	}
	return id
}

func workload(random *rand.Rand, name string) *graph.Workload {
	made := &graph.Workload{ID: workloadID(random, name), Kind: "Deployment"}
	made.ServiceName, made.Origin = oneOf(random, "", "", "nobody"), origin(random)
	if random.IntN(3) == 0 {
		made.Images, made.Deploys = []string{"app:1"}, deploys(random, []string{""})
	}
	if random.IntN(2) == 0 {
		made.Owner, _ = entity(random)
	}
	if random.IntN(2) == 0 {
		made.Addresses, made.Doubts = []string{pick(random, hosts)}, doubts(random)
		made.Needs = []graph.Need{{Address: pick(random, hosts), Match: oneOf(random, 0, 0, graph.MatchOptional)}}
		made.Needs[0].Origin, made.Needs[0].Exports = origin(random), random.IntN(3) == 0
	}
	for _, at := range random.Perm(len(places))[:random.IntN(3)] {
		made.RunsOn = append(made.RunsOn, places[at])
	}
	for range random.IntN(3) {
		made.Needs = append(made.Needs, graph.Need{
			On: workloadID(random, pick(random, names)), Origin: origin(random),
			Exports: random.IntN(3) == 0, Consumes: random.IntN(3) == 0,
		})
	}
	return made
}

// places has one with a name that others may have.
var places = []graph.Ref{"node:n1", "node:eu/n1", "node:n2", graph.NewRef(graph.KindCluster, "", names[0])}

func place(random *rand.Rand) *graph.Definition {
	ref := pick(random, places)
	return &graph.Definition{
		Entity:   graph.Entity{Ref: ref, Name: ref.Name(), Type: graph.PlaceType, Origin: origin(random)},
		Evidence: graph.InCode, Joins: graph.JoinsAsPage,
		References: []graph.Reference{{Relation: graph.PartOf, Target: oneOf[graph.Ref](random, "zone:a", "zone:b")}},
	}
}
