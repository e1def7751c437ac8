package ingest_test

import (
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

func TestRelations(t *testing.T) {
	runCatalogCases(t, []catalogCase{
		{
			name: "every field",
			files: one(stream(
				component("a", "system: s, subcomponentOf: b, providesApis: [p], consumesApis: [q], dependsOn: [resource:r], dependencyOf: [component:c]"),
				entity("API", "p", "type: openapi, lifecycle: production, owner: 'user:u', system: s, definition: x"),
				entity("Resource", "r", "type: database, owner: team, system: s, dependsOn: [resource:disk], dependencyOf: component:a"),
				entity("System", "s", "owner: team, domain: d"),
				entity("Domain", "d", "owner: team, subdomainOf: e"),
				entity("Group", "team", "type: team, parent: org, children: [squad], members: [u]"),
				entity("User", "u", "memberOf: [team]"),
			)),
			want: list(
				"component:a partOf>system:s partOf>component:b providesApi>api:p consumesApi>api:q dependsOn>resource:r dependsOn<component:c",
				"api:p ownedBy>user:u partOf>system:s",
				"resource:r partOf>system:s dependsOn>resource:disk dependsOn<component:a",
				"system:s partOf>domain:d",
				"domain:d partOf>domain:e",
				"group:team childOf>group:org childOf<group:squad memberOf<user:u",
				"user:u memberOf>group:team",
			),
		},
		{
			name: "newer and custom kinds",
			files: one(stream(
				entity("AiResource", "a", "type: skill, owner: team, dependsOn: [b]"),
				entity("AiResource", "b", "type: plugin, owner: team, skills: [a]"),
				entity("AiResource", "c", "type: marketplace, owner: team, plugins: [b], skills: [a]"),
				entity("API", "m", "type: mcp-server, lifecycle: production, owner: team"),
				entity("Pipeline", "p", "owner: team, system: s, dependsOn: [resource:r]"),
			)),
			want: list(
				"airesource:a dependsOn>airesource:b", "airesource:b partOf<airesource:a", "airesource:c partOf<airesource:b",
				"api:m", "pipeline:p partOf>system:s dependsOn>resource:r",
			),
			findings: list(`c.yaml:14 ignored misplaced-field ~ type "plugin"`),
		},
		{
			name:  "the namespace is inherited",
			files: one(component("a, namespace: shop", "dependsOn: [resource:r, resource:default/r, 'resource:x/y:z/w']")),
			want:  list("component:shop/a ownedBy>group:shop/team dependsOn>resource:shop/r dependsOn>resource:r dependsOn>resource:x/y%3az%2fw"),
		},
		{
			name: "plain meanings that Backstage rejects",
			files: one(stream(
				component("a", "dependsOn: resource:r"),
				component("b", "dependsOn: [resource: r, {kind: Component, namespace: n, name: a}]"),
				component("c", "system: [s], consumesApis: null"),
			)),
			want: list("component:a dependsOn>resource:r", "component:b dependsOn>resource:r dependsOn>component:n/a", "component:c partOf>system:s"),
			findings: list(
				"c.yaml:4 noted backstage-rejects ~ must be a list",
				`c.yaml:9 noted backstage-rejects ~ "resource:r"`, `c.yaml:9 noted backstage-rejects ~ "Component:n/a"`,
				"c.yaml:14 noted backstage-rejects ~ not a list", "c.yaml:14 noted backstage-rejects ~ is empty",
			),
		},
		{
			name:  "a bad reference costs only itself",
			files: one(component("a", "system: [s, t], dependsOn: [db, 'resource:/x', [y], resource:"+strings.Repeat("n", 400)+", resource:r]")),
			want:  list("component:a dependsOn>resource:r"),
			findings: list(
				"c.yaml:4 ignored invalid-reference ~ keep one", "c.yaml:4 ignored invalid-reference ~ no kind",
				"c.yaml:4 ignored invalid-reference ~ empty part", "c.yaml:4 ignored invalid-reference ~ no reference",
				"c.yaml:4 ignored invalid-reference ~ 400 bytes",
			),
		},
		{
			name: "fields that Backstage ignores",
			files: one(stream(
				component("a", "consumesApi: [x], depends_on: [resource:r], onwer: x, apiConsumedBy: [b], tower: x, domain: []"),
				entity("System", "s, dependsOn: [resource:r], domain: d", "owner: team, dependsOn: [resource:r]")+"dependsOn: [resource:r]\n",
			)),
			want: list("component:a", "system:s"),
			findings: list(
				`c.yaml:4 ignored misspelt-field ~ "consumesApis"`, `c.yaml:4 ignored misspelt-field ~ "dependsOn"`,
				`c.yaml:4 ignored misspelt-field ~ "owner"`, "c.yaml:4 ignored misspelt-field ~ on the consumer",
				"c.yaml:8 ignored misplaced-field ~ under metadata", "c.yaml:9 ignored misplaced-field ~ on System",
				"c.yaml:10 ignored misplaced-field ~ top level",
			),
		},
		{
			name:     "a merge key yields to the mapping's own keys",
			files:    one(component("a, base: &base {system: merged, dependsOn: [resource:r]}", "<<: *base, system: own")),
			want:     list("component:a partOf>system:own dependsOn>resource:r"),
			findings: list("c.yaml:4 noted merge-key"),
		},
		{
			name:     "a spec that is no mapping",
			files:    one("apiVersion: backstage.io/v1alpha1\nkind: System\nmetadata: {name: s}\nspec:\n  - owner: team\n"),
			want:     list("system:s"),
			findings: list("c.yaml:5 ignored invalid-field"),
		},
	})
}

func TestReferencesKeepLineAndSpelling(t *testing.T) {
	one(stream(component("first", ""), `# The second document.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: r
spec:
  type: database
  owner: Platform Team
  dependsOn:
    - Resource:disk
    - resource:default/DISK
    - resource:Volume
`)).enter(t)
	definition := read(t, catalogs("c.yaml")).Definitions[1]
	equal(t, "origin", definition.Entity.Origin, graph.Origin{File: "c.yaml", Line: 7})
	equal(t, "references", definition.References, []graph.Reference{
		{Relation: graph.OwnedBy, Target: "group:platform%20team", Name: "Platform Team", Line: 13},
		{Relation: graph.DependsOn, Target: "resource:disk", Line: 15},
		{Relation: graph.DependsOn, Target: "resource:volume", Name: "Volume", Line: 17},
	})
}

func TestSlipsThatWouldLoseEdgesSilently(t *testing.T) {
	runCatalogCases(t, []catalogCase{
		{
			name: "commas in place of a list", files: one(component("a", `dependsOn: "resource:x, resource:y"`)),
			want: list("component:a"), findings: list("c.yaml:4 ignored invalid-reference ~ [brackets]"),
		},
		{
			name: "an emptied catalog file", files: tree{"c.yaml": component("a", ""), "b/catalog-info.yaml": "", "b/values.yaml": ""},
			want: list("component:a"), findings: list("b/catalog-info.yaml noted empty-file"),
		},
	})
}
