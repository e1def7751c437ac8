package ingest_test

import (
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

func TestTerraformAddresses(t *testing.T) {
	for _, test := range []struct{ kind, values, want string }{
		{"aws_rds_cluster", `"endpoint": "W.example", "reader_endpoint": "r.example"`, "r.example w.example"},
		{"aws_msk_cluster", `"bootstrap_brokers_tls": "b-1.example:9094,b-2.example:9094"`, "b-1.example b-2.example"},
		{"aws_mq_broker", `"instances": [{"endpoints": ["amqps://mq.example:5671"]}]`, "mq.example"},
		{"aws_sqs_queue", `"url": "https://sqs.eu-west-1.amazonaws.com/123456789012/mails"`, "sqs.eu-west-1.amazonaws.com/123456789012/mails"},
		{"google_sql_database_instance", `"connection_name": "acme:europe-west1:a", "private_ip_address": "10.0.0.3"`, "10.0.0.3 acme:europe-west1:a"},
		{"google_dns_record_set", `"name": "db.example.", "type": "CNAME"`, "db.example"},
		{"azurerm_eventhub_namespace", `"name": "bus"`, "bus.servicebus.windows.net"},
		{"aws_route53_record", `"fqdn": "example.com", "type": "MX"`, ""},
		{"aws_sns_topic_subscription", `"endpoint": "https://of-another.example"`, ""},
	} {
		claims := readState(t, tfResource(test.kind+".a", `"attributes": {`+test.values+"}"))
		equal(t, test.kind, strings.Join(claims.Definitions[0].Entity.Addresses, " "), test.want)
	}
}

func TestRemoteState(t *testing.T) {
	const remote = "data.terraform_remote_state.net"
	tree{
		"app": stateV4("a", 1,
			tfResource(remote, `"attributes": {"outputs": {"value": {"a": "subnet-1", "b": ["vpc-123"], "c": "planted"}, "type": ["object", {}]}}`),
			tfResource("t.host", `"attributes": {"subnet": "subnet-1"}, `+tfNeeds(remote)),
			tfResource("t.policy", `"attributes": {"json": "{\"in\": \"vpc-123\"}"}, `+tfNeeds(remote)),
			tfResource("t.alarm", tfNeeds(remote, "t.host")),
			tfResource("t.opaque", tfNeeds(remote))),
		"net": stateV4("n", 1, tfResource("t.subnet", `"attributes": {"id": "subnet-1"}`), tfResource("t.vpc", `"attributes": {"id": "vpc-123"}`)),
	}.enter(t)
	doubts := func(claims graph.Claims) (all []string) {
		checkNothingPlanted(t, claims, nil)
		for _, definition := range claims.Definitions {
			for _, doubt := range definition.Doubts() {
				all = append(all, strings.Join(append(list(definition.Entity.Name, doubt.Name), doubt.Hints...), " "))
			}
		}
		return all
	}
	both := read(t, ingest.Inputs{Terraform: list("app", "net")})
	equal(t, "needs", neededAddresses(t, both), map[string][]string{
		"t.host": {"t.subnet"}, "t.policy": {"t.vpc"}, "t.alarm": {"t.host"}, "t.opaque": nil, "t.subnet": nil, "t.vpc": nil,
	})
	equal(t, "doubts", doubts(both), list("t.opaque "+remote+" t.subnet t.vpc"))
	equal(t, "doubts alone", doubts(read(t, ingest.Inputs{Terraform: list("app")})), list("t.host "+remote, "t.policy "+remote, "t.opaque "+remote))
}

func TestNoGroupIsInventedFromAnOwnerTag(t *testing.T) {
	for tags, want := range map[string]graph.Reference{
		`"Owner": "Ops <Ops@example.com>"`:            {Name: "ops@example.com", Match: graph.MatchEmail},
		`"Owner": "ops@example.com", "Team": "sales"`: {Target: "group:sales"},
		`"Owner": "A Person", "Team": "sales"`:        {Target: "group:sales"},
		`"Owner": "Terraform", "Team": "sales"`:       {Target: "group:sales"},
		`"Owner": "Terraform"`:                        {Name: "group:terraform", Match: graph.MatchRef | graph.MatchOptional},
	} {
		want.Relation, want.Line = graph.OwnedBy, 2
		equal(t, tags, readState(t, tfResource("t.a", `"attributes": {"tags": {`+tags+"}}")).Definitions[0].References, []graph.Reference{want})
	}
}
