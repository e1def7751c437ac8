package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// placed runs workloads on four nodes in the zones z0 and z1. Components are named after them, up to a dash.
func placed(claims graph.Claims, workloads ...*graph.Workload) *tools.Service {
	places := claimsOf("zone:z0", "zone:z1", "node:n0 partOf=zone:z0", "node:n1 partOf=zone:z0", "node:n2 partOf=zone:z1", "node:n3 partOf=zone:z1")
	for _, place := range places.Definitions {
		place.Entity.Type, place.Evidence = graph.PlaceType, graph.InCode
	}
	claims.Definitions, claims.Workloads = append(claims.Definitions, places.Definitions...), workloads
	return serviceOn(memory.New(inputOf(claims)))
}

func running(kind, name, address string, nodes ...int) *graph.Workload {
	entity, _, _ := strings.Cut(name, "-")
	workload := &graph.Workload{
		Kind: kind, ID: graph.WorkloadID{Name: name, Entity: refOf(entity), Environment: graph.EnvironmentIn(name)},
		Addresses: strings.Fields(address),
	}
	for _, node := range nodes {
		workload.RunsOn = append(workload.RunsOn, graph.Ref(fmt.Sprint("node:n", node)))
	}
	return workload
}

func impactsByName(got reply) map[string]string {
	var answer struct {
		Affected []struct{ Ref, Impact string }
	}
	if err := json.Unmarshal(got.raw, &answer); err != nil {
		got.t.Fatal(err)
	}
	impacts := map[string]string{}
	for _, row := range answer.Affected {
		impacts[strings.TrimPrefix(row.Ref, "component:")] = row.Impact
	}
	return impacts
}

func TestAnEntityOfSeveralWorkloadsIsDownWhenNoneStandsIn(t *testing.T) {
	service := placed(claimsOf("api", "canary", "cron", "mail", "shop", "try"),
		running("Deployment", "api", "api", 0), running("Deployment", "api-worker", "", 1),
		running("Deployment", "mail", "mail", 1), running("Deployment", "mail-worker", "", 0),
		running("Deployment", "canary-new", "canary new", 0), running("Deployment", "canary-old", "canary", 1),
		running("Deployment", "cron", "", 0), running("CronJob", "cron-sweep", "", 1),
		running("Deployment", "shop", "shop", 0), running("Deployment", "shop-staging", "shop", 1),
		running("Deployment", "try-staging", "", 0))
	want := map[string]string{"api": "down", "mail": "degraded", "canary": "degraded", "cron": "down", "shop": "down"}
	if diff := cmp.Diff(want, impactsByName(ask(t, service, "blast_radius ref=n0"))); diff != "" {
		t.Error(diff)
	}
}

func TestFailedPlacesAgreeWithANaiveClosure(t *testing.T) {
	const size = 8
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		zone, node, broken := random.IntN(2), random.IntN(4), random.IntN(size)
		// Each has 0 if it is well, 1 if degraded and 2 if down.
		harm, needs, soft := make([]int, size), make([][]int, size), make([]bool, size)
		var lines []string
		var workloads []*graph.Workload
		for i := range size {
			nodes := random.Perm(4)[:random.IntN(4)]
			left := slices.DeleteFunc(slices.Clone(nodes), func(n int) bool { return n == node || n/2 == zone })
			if len(left) < len(nodes) {
				harm[i] = 2 - min(len(left), 1)
			}
			needs[i], soft[i] = random.Perm(size)[:2], random.IntN(2) == 0
			line := fmt.Sprintf("c%d dependsOn=c%d,c%d", i, needs[i][0], needs[i][1])
			if soft[i] {
				line += fmt.Sprint(" soft=c", needs[i][0])
			}
			lines, workloads = append(lines, line), append(workloads, running("Deployment", fmt.Sprint("c", i), "", nodes...))
		}
		harm[broken] = 2
		want := map[string]string{}
		for range size {
			for i := range size {
				first := harm[needs[i][0]]
				if soft[i] {
					first = min(first, 1)
				}
				if harm[i] = max(harm[i], first, harm[needs[i][1]]); harm[i] > 0 && i != broken {
					want[fmt.Sprint("c", i)] = []string{1: "degraded", 2: "down"}[harm[i]]
				}
			}
		}
		got := ask(t, placed(claimsOf(lines...), workloads...), "blast_radius ref=c%d also=z%d,n%d", broken, zone, node)
		if diff := cmp.Diff(want, impactsByName(got)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestTriageBlamesAPlaceOnlyWhenAlertsShareIt(t *testing.T) {
	service := placed(claimsOf("a", "b", "c", "web dependsOn=a"), running("Deployment", "a", "", 0),
		running("Deployment", "b", "", 0), running("Deployment", "c", "", 0, 2), running("Deployment", "web", "", 0))
	for refs, isBlamed := range map[string]bool{"a,b": true, "a,c": false, "a,web": false, "a": false} {
		if got := ask(t, service, "triage refs=%s", refs); strings.Contains(string(got.raw), "node:n0") != isBlamed {
			t.Errorf("%s: got %s", refs, got.raw)
		}
	}
	for _, place := range []string{"node:n0", "zone:z0"} {
		if got := ask(t, service, "triage refs=b,c,%s", place); !strings.Contains(string(got.raw), `"suspects":[{"ref":"`+place) {
			t.Errorf("%s should be the first suspect: %s", place, got.raw)
		}
	}
}

func TestAStaticPodIsNamedAfterItsNode(t *testing.T) {
	ask(t, placed(claimsOf("etcd"), running("Pod", "etcd", "", 0, 1)), "owners ref=etcd-n1").has(`"ref": "component:etcd"`)
}

// remote is a store whose reads a call keeps, as it does those of Neo4j.
type remote struct{ graph.Reader }

func (r remote) Status(ctx context.Context) (graph.Status, error) {
	status, err := r.Reader.Status(ctx)
	status.Store = "neo4j"
	return status, err
}

func TestPodsOfAnotherEnvironmentGiveOneAnswerInBothStores(t *testing.T) {
	service := placed(claimsOf("a", "b"), running("Deployment", "a", "", 0), running("Deployment", "a-staging", "", 1),
		running("Deployment", "b", "", 0))
	want := ask(t, service, "triage refs=a,b")
	ask(t, serviceOn(remote{service.Reader()}), "triage refs=a,b").
		has(`"suspects": %s`, must(json.Marshal(want.fields["suspects"]))).lists("shared_dependencies", "node:n0")
}

func TestMoreFailuresThanTheBudgetMakeAnIncompleteAnswer(t *testing.T) {
	service := serviceOf("a", "b", "c", "d", "web dependsOn=a")
	service.Budget = 2
	ask(t, service, "blast_radius ref=a also=b,c,d").has(`"complete": false`).says("budget of 2 entities")
}
