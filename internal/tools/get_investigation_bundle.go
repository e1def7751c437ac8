package tools

import (
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

var getInvestigationBundle = Tool{
	Name: "get_investigation_bundle",
	Description: "One document to start investigating a message: ownership, impact, compatibility, " +
		"runtime evidence, trace IDs, and next calls for a telemetry server.",
	Toolset: contractsToolset,
	Params: []Param{
		messageParam, fieldParam, {Name: "schema", Type: Object, Help: proposalHelp, unlogged: true},
		limitParam, offsetParam,
	},
	run:          onMessage(runGetInvestigationBundle),
	showsSources: true,
}

type identity struct {
	Ref       graph.Ref    `json:"ref"`
	Name      string       `json:"name" share:"metadata"`
	Version   string       `json:"version,omitempty" share:"metadata"`
	Domain    string       `json:"domain,omitempty" share:"metadata"`
	Lifecycle string       `json:"lifecycle,omitempty" share:"metadata"`
	Origin    graph.Origin `json:"origin,omitzero"`
}

// freshness has no age, which would differ between stores; catalog_status has that.
type freshness struct {
	Source   string    `json:"source,omitempty" share:"metadata"`
	Commit   string    `json:"commit,omitempty" share:"metadata"`
	Dirty    bool      `json:"dirty,omitempty"`
	Stale    bool      `json:"stale"`
	LastSeen time.Time `json:"last_seen,omitzero"`
	Taken    time.Time `json:"taken,omitzero"`
}

type impactBlock struct {
	Field            string      `json:"field,omitempty" share:"metadata"`
	Producers        []graph.Ref `json:"producers"`
	ProducersOmitted int         `json:"producers_omitted,omitempty"`
	Consumers        []graph.Ref `json:"consumers"`
	ConsumersOmitted int         `json:"consumers_omitted,omitempty"`
	Related          []graph.Ref `json:"related"`
	RelatedOmitted   int         `json:"related_omitted,omitempty"`
}

type nextCall struct {
	Tool      string         `json:"tool" share:"metadata"`
	Arguments map[string]any `json:"arguments" share:"metadata"`
	Why       string         `json:"why" share:"metadata"`
}

func runGetInvestigationBundle(c *call, m analysis.Message) error {
	domain, owned, found := c.DomainsOf(m.Ref)[m.Ref], c.ownershipOf(m), c.ImpactOn(m, c.text("field"))
	judged := verdict{Compatible: schema.Unknown}
	if c.object("schema") == nil {
		c.Gapf("No schema was given, so compatibility was not checked.")
	} else {
		checked, findings, err := c.compareSchema(m, &found.Notices)
		if err != nil {
			return err
		}
		judged = checked
		c.addFindings(findings)
	}
	producers, receivers := analysis.RefsOfParties(m.Parties(graph.Sends)), m.Parties(graph.Receives)
	services := c.DirectoryOf(slices.Concat(producers, found.Notices.Refs, analysis.RefsOfParties(receivers)))
	runtime := c.runtimeOf(m, found.Consumers)
	traces := runtime.TraceIDs
	runtime.TraceIDs, c.MayGrow = nil, true

	c.About("format", answer.Name("ccg-investigation/v1"))
	c.Set("identity", identity{m.Ref, m.Name, m.Version, domain, m.Lifecycle, m.Origin})
	c.Set("environment", answer.Name("unknown"))
	c.Set("release", answer.Name("unknown"))
	c.Set("freshness", c.freshnessOf(m, runtime))
	c.Set("ownership", owned)
	c.Set("impact", c.impactBlockOf(producers, found))
	c.Set("compatibility", judged)
	c.setTrust(m)
	c.Set("runtime", runtime)
	c.Set("trace_ids", answer.Names(traces))
	c.Set("next_calls", nextCalls(m, traces, services))
	c.addNotify(found.Notices, services)
	c.Gapf("No telemetry backend was asked. The environment and the release are unknown, " +
		"and the trace IDs may have expired.")
	c.NoteSchemaGaps(m)
	return nil
}

func (c *call) freshnessOf(m analysis.Message, runtime runtimeBlock) freshness {
	found := freshness{Source: m.Origin.Source, LastSeen: runtime.LastSeen, Taken: runtime.Taken}
	if found.Source == "" && len(m.Edges) > 0 {
		found.Source = m.Edges[0].Origins[0].Source
	}
	for _, source := range c.Status.Sources {
		if source.Name == found.Source {
			found.Commit, found.Dirty, found.Stale = source.Commit, source.Dirty, c.IsStale(source)
		}
	}
	return found
}

func (c *call) impactBlockOf(producers []graph.Ref, found analysis.Impact) impactBlock {
	related := sets.Map(found.Related, func(each analysis.Carrier) graph.Ref { return each.Ref })
	block := impactBlock{Field: c.text("field")}
	block.Producers, block.ProducersOmitted = answer.Few(c.Answer, producers)
	block.Consumers, block.ConsumersOmitted = answer.Few(c.Answer, analysis.RefsOfParties(found.Consumers))
	block.Related, block.RelatedOmitted = answer.Few(c.Answer, sets.NonZero(related))
	return block
}

// nextCalls looks for errors in the most critical producer and receiver.
func nextCalls(m analysis.Message, traces []string, services analysis.Directory) []nextCall {
	calls := []nextCall{
		{"backend_health", map[string]any{}, "An empty result means nothing while the backend is down."},
		{"backend_capabilities", map[string]any{}, "Learn which signals it can serve."},
	}
	for _, id := range traces {
		trace := map[string]any{"traceId": id}
		calls = append(calls, nextCall{"summarize_trace", trace, "A trace in which the message was sent."},
			nextCall{"correlate", trace, "The logs and metrics around that trace."})
	}
	for _, relation := range []graph.Relation{graph.Sends, graph.Receives} {
		refs := slices.DeleteFunc(analysis.RefsOfParties(m.Parties(relation)), func(ref graph.Ref) bool {
			return ref.Kind() != graph.KindComponent
		})
		if len(refs) > 0 {
			service := services[slices.MinFunc(refs, func(a, b graph.Ref) int {
				return analysis.CompareTiers(services[a].Tier, services[b].Tier)
			})]
			name := slices.Concat(service.Aliases, []string{service.Name})[0]
			calls = append(calls, nextCall{
				"search_traces", map[string]any{"serviceName": name, "errorOnly": true},
				"Recent errors in a service that " + string(relation) + " it.",
			})
		}
	}
	return calls
}
