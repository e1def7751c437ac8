package resolve_test

import (
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

func typed(ref graph.Ref, typeName string) *graph.Definition {
	return &graph.Definition{Entity: graph.Entity{Ref: ref, Type: typeName, Defined: true}, Evidence: graph.Declared}
}

func TestAResourceJoinsNoNamesakeOfAnotherType(t *testing.T) {
	for provisionedType, joins := range map[string]bool{
		"aws_db_instance": true, "aws_elasticache_cluster": true, "google_bigtable_instance": true,
		"google_pubsub_subscription": false, "aws_iam_role": false, "aws_s3_bucket": false,
	} {
		resource := provisioned()
		resource.Amend().Sort = graph.SortOfType(provisionedType)
		edges := edgesOf(resolved(catalog{resource, typed("resource:orders-db", "database")}, graph.Claims{}))
		if len(edges) == 1 != joins {
			t.Errorf("%s gives %q", provisionedType, edges)
		}
	}
}

func TestAnOperatorsDatabaseIsNotTheServiceOfItsName(t *testing.T) {
	cluster := &graph.Workload{ID: graph.WorkloadID{Name: "cart", Sort: graph.AnyDatabase}, Kind: "Cluster"}
	client := holding()
	client.Needs = []graph.Need{{On: cluster.ID}}
	same(t, "edges", edgesOf(resolved(catalog{typed("component:cart", "service")}, graph.Claims{Workloads: []*graph.Workload{client, cluster}})),
		"component:cart dependsOn resource:cart [in code]")
}

func TestAWeakNameIsOnlyACandidate(t *testing.T) {
	worker := &graph.Workload{ID: graph.WorkloadID{Name: "mailer", WeakNames: []string{"shop"}}, Kind: "Deployment"}
	whole := resolved(catalog{defined("component:shop")}, graph.Claims{Workloads: []*graph.Workload{worker}})
	same(t, "loose ends", looseEndsOf(whole, "component:shop", graph.Dependents), "component:mailer>default/mailer> [component:shop]")
}
