package tools_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

var errRead = errors.New("the read failed")

// counted counts the reads of a store, and fails the one with the number failAt.
type counted struct {
	graph.Reader
	reads, walks atomic.Int32
	failAt       int32
}

func (c *counted) count() error {
	if c.reads.Add(1) == c.failAt {
		return errRead
	}
	return nil
}

func (c *counted) Entities(ctx context.Context, refs []graph.Ref) (map[graph.Ref]graph.Entity, error) {
	return must(c.Reader.Entities(ctx, refs)), c.count()
}

func (c *counted) Find(ctx context.Context, query graph.FindQuery) (graph.Rows[graph.Entity], error) {
	return must(c.Reader.Find(ctx, query)), c.count()
}

func (c *counted) Edges(ctx context.Context, query graph.EdgeQuery) (graph.Rows[graph.Edge], error) {
	return must(c.Reader.Edges(ctx, query)), c.count()
}

func (c *counted) Walk(ctx context.Context, query graph.WalkQuery) (graph.Walk, error) {
	c.walks.Add(1)
	return must(c.Reader.Walk(ctx, query)), c.count()
}

func TestWhicheverReadFailsTheCallFailsWithItsError(t *testing.T) {
	const examples = "../../examples/"
	read := must(ingest.Read(t.Context(), ingest.Inputs{
		Catalogs:      []string{examples + "acme", examples + "acme-events", examples + "acme-knowledge"},
		ServiceGraphs: []string{examples + "acme/service-graph.json"}, Incidents: []string{examples + "acme/incidents.json"},
	}))
	store := memory.New(inputOf(read.Claims))
	questions := []string{
		"triage refs=checkout,orders-db,chekout healthy=cart", "path from=checkout to=orders-db", "search query=order",
		"find_by missing=pager group_by=owner", "define term=order", "task_context task=change␣checkout", "list_events",
		"describe_event ref=OrderPlaced", "assess_impact ref=OrderPlaced", "get_investigation_bundle ref=OrderPlaced",
		"search_fields path=orderId", "catalog_status", "show_map", "show_map focus=checkout", "owners ref=chekout",
		"show_map focus=orders-db view=blast-radius", "blast_radius ref=resource:orders-db",
	}
	for _, tool := range []string{"entity", "owners", "dependencies", "change_risk", "weak_points", "get_llm_text"} {
		questions = append(questions, tool+" ref=checkout")
	}
	failEachRead(t, store, questions...)

	// The walk from the node brings c nearer, and d only if it succeeds.
	chain := claimsOf("a", "b dependsOn=a", "c dependsOn=b", "d dependsOn=c")
	failEachRead(t, placed(chain, running("Deployment", "c", "", 0)).Reader(),
		"blast_radius ref=a also=n0", "show_map focus=n0 view=blast-radius")
}

func failEachRead(t *testing.T, store graph.Reader, questions ...string) {
	for _, reader := range []graph.Reader{store, remote{store}} {
		for _, question := range questions {
			whole := &counted{Reader: reader}
			if _, err := try(t, serviceOn(whole), question); whole.reads.Load() == 0 {
				t.Errorf("%s reads nothing: %v", question, err)
			}
			for failAt := range whole.reads.Load() {
				failing := &counted{Reader: reader, failAt: failAt + 1}
				if raw, err := try(t, serviceOn(failing), question); !errors.Is(err, errRead) {
					t.Errorf("%s, with read %d failing: got %.100s, %v", question, failAt+1, raw, err)
				}
			}
		}
	}
}

func TestOnlyAQueuesConsumerCostsASecondWalk(t *testing.T) {
	for user, want := range map[string]struct {
		impact string
		walks  int32
	}{"shop": {"down", 1}, "mail-worker": {"delayed", 2}} {
		store := &counted{Reader: remote{storeOf("resource:q type=queue", user+" dependsOn=resource:q")}}
		impact := impactsByName(ask(t, serviceOn(store), "blast_radius ref=resource:q"))[user]
		if walks := store.walks.Load(); impact != want.impact || walks != want.walks {
			t.Errorf("%s is %s after %d walks; want %+v", user, impact, walks, want)
		}
	}
}
