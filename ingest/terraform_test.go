package ingest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// stateV4 has a resource on each line from the second.
func stateV4(lineage string, serial int, resources ...string) string {
	return fmt.Sprintf(`{"version": 4, "terraform_version": "1.9.1", "lineage": %q, "serial": %d, "outputs": {"o": {"value": "planted"}}, "resources": [`+"\n%s]}",
		lineage, serial, strings.Join(resources, ",\n"))
}

// tfResource takes an address without an index, and the members of each instance.
func tfResource(address string, instances ...string) string {
	parts := regexp.MustCompile(`^(?:(module.*?)\.)??(data\.)?(\w+)\.(\w+)$`).FindStringSubmatch(address)
	mode := "managed"
	if parts[2] != "" {
		mode = "data"
	}
	return fmt.Sprintf(`{"module": %q, "mode": %q, "type": %q, "name": %q, "instances": [{%s}]}`,
		parts[1], mode, parts[3], parts[4], strings.Join(instances, "}, {"))
}

func tfInstances(count int, members string) (instances []string) {
	for i := range count {
		instances = append(instances, fmt.Sprintf(`"index_key": %d, %s`, i, members))
	}
	return instances
}

func tfNeeds(addresses ...string) string {
	encoded, _ := json.Marshal(addresses)
	return `"dependencies": ` + string(encoded)
}

func readState(t *testing.T, resources ...string) graph.Claims {
	t.Helper()
	tree{"f": stateV4("l", 1, resources...)}.enter(t)
	return read(t, ingest.Inputs{Terraform: list("f")})
}

// neededAddresses maps each address to those that it depends on.
func neededAddresses(t *testing.T, claims graph.Claims) map[string][]string {
	t.Helper()
	names, needs := map[graph.Ref]string{}, map[string][]string{}
	for _, definition := range claims.Definitions {
		names[definition.Entity.Ref], needs[definition.Entity.Name] = definition.Entity.Name, nil
	}
	for _, definition := range claims.Definitions {
		name := definition.Entity.Name
		for _, reference := range definition.References {
			if reference.Relation == graph.DependsOn && !reference.Inverse {
				equal(t, string(reference.Target)+" is defined", names[reference.Target] != "", true)
				needs[name] = append(needs[name], names[reference.Target])
			}
		}
		slices.Sort(needs[name])
	}
	return needs
}

func TestTerraformResource(t *testing.T) {
	tree{"f": stateV4("l", 1, tfResource("aws_db_instance.Orders", `"attributes": {
		"id": "db-1", "arn": "arn:aws:rds:eu-west-1:1:db:orders-db", "identifier": "orders-db", "name": "postgres", "region": "eu-west-1",
		"endpoint": "orders.example.com:5432", "tags": {"Name": "Orders", "Service": "Checkout"},
		"tags_all": {"TEAM": "Platform Team", "squad": "other", "System": "shop", "Env": "prod", "Contact": "planted"}}`))}.enter(t)
	claims := read(t, ingest.Inputs{Terraform: list("f"), TerraformNamespace: "Infra"})
	equal(t, "resources", claims.Definitions, []*graph.Definition{{
		Entity: graph.Entity{
			Ref: "resource:infra/aws_db_instance.orders", Name: "aws_db_instance.Orders", Defined: true, Type: "aws_db_instance", Title: "Orders",
			Labels: map[string]string{
				"id": "db-1", "arn": "arn:aws:rds:eu-west-1:1:db:orders-db", "name": "orders-db", "region": "eu-west-1", "endpoint": "orders.example.com",
				"team": "Platform Team", "system": "shop", "service": "Checkout", "environment": "prod",
			},
			Addresses: list("orders.example.com"), Origin: graph.Origin{File: "f", Line: 2},
		},
		Evidence: graph.InCode,
		References: []graph.Reference{
			{Relation: graph.OwnedBy, Target: "group:platform%20team", Name: "Platform Team", Line: 2},
			{Relation: graph.PartOf, Target: "system:shop", Line: 2},
			{Relation: graph.DependsOn, Inverse: true, Name: "Checkout", Line: 2},
			{Relation: graph.DependsOn, Inverse: true, Name: "Orders", Match: graph.MatchIfResource, Line: 2},
			{Relation: graph.DependsOn, Inverse: true, Name: "orders-db", Match: graph.MatchIfResource, Line: 2},
		},
		Extras: &graph.Extras{Sort: graph.AnyDatabase, Doubts: []graph.Doubt{{
			Name: "aws_db_instance.Orders", Twin: true, Incoming: true, Sort: graph.AnyDatabase, Origin: graph.Origin{File: "f", Line: 2},
			Hints: list("Orders", "Orders-database", "orders-db", "orders-db-database"),
		}}},
	}})
	checkFindings(t, claims.Findings, nil)
}

func TestTerraformTags(t *testing.T) {
	resources := list(
		tfResource("t.a", `"attributes": {"tags": ["http"], "effective_labels": {"backstage_entity": "api:shop/cart", "app": "other"}}`),
		tfResource("t.b", `"attributes": {"tags": null, "settings": [{"user_labels": {"owner": "user:ops"}}]}`),
		tfResource("t.c", `"attributes": {"tag": [{"key": "Owner", "value": ""}, {"key": "Squad", "value": "shop/ops"}]}`),
		tfResource("t.d", `"attributes_flat": {"tags.%": "2", "tags.backstage.io/owner": "ops", "tags.Steward": "dba"}`),
		tfResource("t.e", tfInstances(2, `"attributes": {"tags": {"owner": "arn:planted"}}`)...),
		tfResource("aws_s3_bucket_policy.f", `"attributes": {"bucket": "of-another"}`),
	)
	claims := readState(t, resources...)
	equal(t, "resources", outline(claims), list(
		"resource:t.a dependsOn<api:shop/cart", "resource:t.b ownedBy>user:ops", "resource:t.c ownedBy>group:shop/ops",
		"resource:t.d ownedBy>group:ops", "resource:t.e%5b0%5d", "resource:t.e%5b1%5d", "resource:aws_s3_bucket_policy.f",
	))
	checkFindings(t, claims.Findings, list(`f:6 ignored invalid-reference ~ "owner"`))
	checkNothingPlanted(t, claims, nil)

	claims = read(t, ingest.Inputs{Terraform: list("f"), Keys: ingest.Keys{Owner: list("steward")}})
	equal(t, "with another key", outline(claims)[2:4], list("resource:t.c", "resource:t.d ownedBy>group:dba"))
}

func TestTerraformDependencies(t *testing.T) {
	claims := readState(t,
		tfResource("t.net", `"index_key": "a.b"`, `"index_key": "a.b", "deposed": "00000001"`, `"index_key": "q\"] ${x}"`),
		tfResource("t.key", ""),
		tfResource("data.t.policy", tfNeeds("t.key", "data.t.loop")),
		tfResource("data.t.loop", tfNeeds("data.t.policy")),
		tfResource(`module.m["x.y"].t.db`, tfNeeds("data.t.policy", "t.absent")),
		tfResource(`module.m["x.y"].module.n[0].t.app`, tfNeeds("module.m.t.db", "module.m.module.n.t.app")),
		tfResource(`module.m["z"].t.db`, tfNeeds("t.net")),
		tfResource(`module.m["z"].t.old`, `"depends_on": ["t.db"]`),
		tfResource(`module.m["without"].t.old`, tfNeeds("module.m.t.db")),
		tfResource("module.mm.t.top", tfNeeds("module.m.t.db")),
	)
	equal(t, "dependencies", neededAddresses(t, claims), map[string][]string{
		`t.net["a.b"]`: nil, `t.net["q\"] $${x}"]`: nil, "t.key": nil,
		`module.m["x.y"].t.db`:              {"t.key"},
		`module.m["x.y"].module.n[0].t.app`: {`module.m["x.y"].t.db`},
		`module.m["z"].t.db`:                {`t.net["a.b"]`, `t.net["q\"] $${x}"]`},
		`module.m["z"].t.old`:               {`module.m["z"].t.db`},
		`module.m["without"].t.old`:         nil,
		"module.mm.t.top":                   {`module.m["x.y"].t.db`, `module.m["z"].t.db`},
	})
	checkFindings(t, claims.Findings, nil)
}

func TestTerraformDependenciesAreBounded(t *testing.T) {
	claims := readState(t,
		tfResource("t.a", tfInstances(101, tfNeeds())...),
		tfResource("t.b", tfInstances(100, tfNeeds("t.a", "t.c"))...),
		tfResource("t.c", tfNeeds("t.a")),
	)
	needs := neededAddresses(t, claims)
	equal(t, "of one of many", needs["t.b[7]"], list("t.c"))
	equal(t, "of one alone", len(needs["t.c"]), 101)
	checkFindings(t, claims.Findings, list("f:3 ignored too-many-dependencies ~ 10000 pairs"))

	// Looking through a data source is counted too, and takes no memory here.
	var absent []string
	for i := range 1000 {
		absent = append(absent, fmt.Sprint("t.absent", i))
	}
	claims = readState(t, tfResource("data.t.wide", tfNeeds(absent...)), tfResource("t.a", tfInstances(1001, tfNeeds("data.t.wide"))...))
	checkFindings(t, claims.Findings, list("f:3 ignored too-many-dependencies ~ 1000000 dependencies"))
}

func TestSeveralStates(t *testing.T) {
	db := func(id string) string { return tfResource("t.db", `"attributes": {"id": "`+id+`"}`) }
	app := tfResource("t.app", `"attributes": {"id": "app"}, `+tfNeeds("t.db"))
	tree{
		"envs/dev/terraform.tfstate":                      stateV4("dev", 2, db("1"), app),
		"envs/dev/terraform.tfstate.backup":               stateV4("dev", 1, tfResource("t.gone", "")),
		"envs/dev/older.json":                             stateV4("dev", 1, db("1"), tfResource("t.gone", "")),
		"envs/dev/.terraform/modules/m/test.tfstate":      stateV4("m", 1, tfResource("t.example", "")),
		"envs/dev/package.json":                           `{"version": "1.0.0"} // planted`,
		"envs/net.tfstate":                                stateV4("net", 1, tfResource("t.net", `"attributes": {"id": "net"}`)),
		"envs/net_shown.json":                             `{"format_version": "1.0", "values": {"root_module": {"resources": [{"mode": "managed", "type": "t", "name": "net", "values": {"id": "net"}}]}}}`,
		"envs/remote/.terraform/terraform.tfstate":        `{"version": 3, "backend": {"config": {"secret_key": "planted"}}}`,
		"envs/terraform.tfstate.d/Prod/terraform.tfstate": stateV4("dev", 9, db("2")),
	}.enter(t)
	claims := read(t, ingest.Inputs{Terraform: list("envs")})
	equal(t, "resources", outline(claims), list("resource:dev/t.db", "resource:dev/t.app dependsOn>resource:dev/t.db", "resource:t.net", "resource:prod/t.db"))
	checkFindings(t, claims.Findings, list(
		"envs/remote/.terraform/terraform.tfstate:1 noted not-state ~ state pull",
		"envs/dev/older.json:1 noted repeated-state ~ dev/terraform.tfstate", "envs/net_shown.json:1 noted repeated-state",
		`envs/dev/terraform.tfstate:1 noted shared-address ~ "dev"`, `envs/terraform.tfstate.d/Prod/terraform.tfstate:1 noted shared-address ~ "prod"`,
	))
}

func TestBadResourcesCostOnlyThemselves(t *testing.T) {
	claims := readState(t,
		tfResource("t.a", `"index_key": "x"`, `"index_key": "X"`),
		tfResource("t.long", `"index_key": "`+strings.Repeat("planted", 60)+`", `+tfNeeds("t.a")),
		tfResource("t.b", `"dependencies": "planted"`),
		`"planted"`,
		`{"mode": "managed", "type": "planted!", "name": "a", "instances": [{}]}`,
		tfResource("t.c", tfNeeds("t.long", "t.b")),
	)
	equal(t, "dependencies", neededAddresses(t, claims), map[string][]string{`t.a["x"]`: nil, `t.a["X"]`: nil, "t.c": {`t.a["X"]`, `t.a["x"]`}})
	checkFindings(t, claims.Findings, list(
		"f:4 lost invalid-resource", "f:5 lost invalid-resource", "f:6 lost invalid-resource",
		"f:3 lost invalid-resource ~ 400 bytes",
	))
	checkNothingPlanted(t, claims, nil)
}

func TestEmptyStateIsNoted(t *testing.T) {
	tree{"a": stateV4("l", 1), "b": `{"format_version": "1.0"}`}.enter(t)
	checkFindings(t, read(t, ingest.Inputs{Terraform: list("a", "b")}).Findings, list("a:1 noted empty-state", "b:1 noted empty-state"))
}

// OpenTofu wrote both files from testdata/opentofu/main.tf.
func TestStateEqualsItsShownForm(t *testing.T) {
	fromState := read(t, ingest.Inputs{Terraform: list("testdata/opentofu/state.json")})
	shown := read(t, ingest.Inputs{Terraform: list("testdata/opentofu/shown.json")})
	needs := neededAddresses(t, fromState)
	equal(t, "dependencies", neededAddresses(t, shown), needs)
	equal(t, "in a module", needs["module.m[1].terraform_data.app"], list("module.m[1].terraform_data.db", "terraform_data.net"))
	equal(t, "through data", needs["terraform_data.via"], list("terraform_data.net"))
	checkNothingPlanted(t, fromState, nil)
	checkNothingPlanted(t, shown, nil)

	content, err := os.ReadFile("testdata/opentofu/shown.json")
	must(t, err)
	for address := range needs {
		encoded, err := json.Marshal(address)
		must(t, err)
		equal(t, "OpenTofu has the address "+address, strings.Contains(string(content), `"address":`+string(encoded)), true)
	}
	equal(t, "resources", len(needs), strings.Count(string(content), `"mode":"managed"`))
}

func TestTerraformSamples(t *testing.T) {
	unindexed := func(address string) string { return regexp.MustCompile(`\[.*?\]`).ReplaceAllString(address, "") }
	for _, name := range list("data-pipeline.show.redacted.json", "repeated-modules.tfstate") {
		path := filepath.Join(samples(t), "terraform", name)
		var expected struct {
			Resources []struct {
				Address, Mode, Type string
				Tags                map[string]string `json:"tags_all"`
				Needs               []string          `json:"depends_on"`
			}
		}
		content, err := os.ReadFile(path + ".expected.json")
		must(t, err)
		must(t, json.Unmarshal(content, &expected))

		wantNeeds, want, got := map[string][]string{}, map[string][2]string{}, map[string][2]string{}
		for _, from := range expected.Resources {
			if from.Mode != "managed" {
				continue
			}
			wantNeeds[from.Address], want[from.Address] = nil, [2]string{from.Type, from.Tags["Environment"]}
			for _, to := range expected.Resources {
				if to.Mode == "managed" && slices.Contains(from.Needs, unindexed(to.Address)) {
					wantNeeds[from.Address] = append(wantNeeds[from.Address], to.Address)
				}
			}
			slices.Sort(wantNeeds[from.Address])
		}
		claims := read(t, ingest.Inputs{Terraform: list(path)})
		for _, definition := range claims.Definitions {
			got[definition.Entity.Name] = [2]string{definition.Entity.Type, definition.Entity.Labels["environment"]}
		}
		equal(t, name, got, want)
		equal(t, name, neededAddresses(t, claims), wantNeeds)
		checkFindings(t, claims.Findings, nil)
	}
}

func FuzzTerraform(f *testing.F) {
	f.Add(stateV4("l", 1, tfResource("data.t.d", tfNeeds("t.a")), tfResource(`module.m["a"].t.b`, tfNeeds("data.t.d")), tfResource("t.a",
		`"index_key": "é", "attributes": {"name": "n", "endpoint": "a.b:1", "tags": {"owner": "a/b", "app": "c"}}, "sensitive_attributes": [[{"value": "id"}]]`)))
	f.Add(`{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.a[0]", "resources": [
		{"mode": "managed", "type": "t", "name": "a", "index": 0, "values": {"tag": [{"key": "team", "value": "a"}]}, "sensitive_values": {"tag": [{}]}}]}]}}}`)
	fuzz(f, func(path string) ingest.Inputs { return ingest.Inputs{Terraform: list(path)} })
}
