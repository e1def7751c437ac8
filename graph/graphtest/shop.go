package graphtest

import (
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

var cart = graph.Entity{
	Ref: "component:cart", Name: "Cart", Type: "service", Lifecycle: "production", Tier: new(1), PagerDuty: "P CART",
	Runbook: "https://wiki.example/cart", Title: "Shopping basket", Description: "Holds a café's orders, 注文",
	Email: "cart@example.com", Tags: []string{"Go", "pci"}, Labels: map[string]string{"zone": "EU"},
	Annotations: map[string]graph.Text{"note": "a <b>"},
	Links:       []graph.Link{{URL: "https://example.com", Title: "Home"}},
}

var incidentDate = time.Date(2026, 3, 4, 5, 6, 7, 8, time.UTC)

// Shop has one of everything that a Reader tells apart. Its second state is
// the one that is read; the first gives it a history.
func Shop(second bool) []Input {
	pay := Describe(graph.Entity{Ref: "component:pay", Type: "service", Tier: new(3), Aliases: []string{"PayGateway"}},
		To(graph.ProvidesAPI, "api:pay"), Needs("component:cart"), To(graph.PartOf, "system:shop"))
	if second {
		database := graph.Reference{Relation: graph.DependsOn, Target: "resource:big%20db", Name: "Big DB", Line: 7}
		pay.Entity.Tier, pay.References = new(0), append(pay.References, database)
	}
	affectsCart := graph.Reference{Relation: graph.Affects, Name: "cart"}
	catalog := graph.Claims{
		Definitions: []*graph.Definition{
			Describe(cart, To(graph.ConsumesAPI, "api:pay"), Needs("component:lib"),
				To(graph.OwnedBy, "group:shop"), To(graph.PartOf, "system:shop")),
			pay, Define("api:pay"), Define("group:shop"), Define("domain:sales"),
			Define("system:shop", To(graph.PartOf, "domain:sales")),
			Describe(graph.Entity{Ref: "component:lib", Type: "library"}),
			Define("component:eu/web"), Define("widget:report", Needs("component:eu/web")),
			Describe(graph.Entity{Ref: "incident:one", Dated: &incidentDate}, affectsCart),
		},
		Findings: []graph.Finding{
			{Rule: "odd", Effect: graph.Noted, Origin: graph.Origin{File: "a.yaml", Line: 1}, Message: "noted"},
			{Rule: "typo", Effect: graph.Ignored, Origin: graph.Origin{File: "b.yaml", Line: 2}, Message: "ignored"},
		},
	}
	counted := Call("cart", "paygateway")
	counted.Requests = new(2.5)
	return []Input{
		{graph.Source{Name: "catalog", Commit: "abc123"}, catalog},
		{graph.Source{Name: "other"}, graph.Claims{Definitions: []*graph.Definition{Define("component:lib")}}},
		{graph.Source{Name: "traces"}, graph.Claims{Calls: []graph.Call{
			counted, counted, Call("web", "cart"), Call("web", "pay"), Call("web", "web"),
			Call("ghost", "cart"), Call("pay", "bank"),
		}}},
	}
}
