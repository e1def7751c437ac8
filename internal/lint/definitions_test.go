package lint

import (
	"fmt"
	"strings"
	"testing"
)

func TestDefinitionsThatDoNotParse(t *testing.T) {
	const api = "owner: a, lifecycle: production, type: "
	enter(t,
		"shop/c.yaml", catalogOf(
			"API good | "+api+"graphql, definition: 'type Query { a: Int }'",
			"API imports | "+api+`grpc, definition: 'import "a/remote.proto"; service S { rpc A(a.M) returns (a.M); }'`,
			"API other | "+api+"thrift, definition: 'service {'",
			"API folded | "+api+"graphql, definition: 'type Query {'",
			"API rest | "+api+"openapi, definition: {$text: apis/rest.yaml}",
			"API rpc | "+api+"grpc, definition: {$text: apis/rpc.proto}",
		),
		"shop/inline.yaml", "apiVersion: backstage.io/v1alpha1\nkind: API\nmetadata: {name: inline}\nspec:\n"+
			"  type: graphql\n  definition: |\n    type Query {\n      a Int\n    }\n",
		"shop/apis/rest.yaml", "openapi: 3.0.0\ninfo: {title: t, version: '1'}\npaths: a: b\n",
		"shop/apis/rpc.proto", "syntax = \"proto3\";\nimport \"money.proto\";\nservice S { rpc Pay(M) returns (M); }\n",
		"shop/apis/money.proto", "syntax = \"proto3\";\nmessage M { int64 cents; = }\n",
	)
	report := checkPath(t, "shop")
	var got []string
	for _, finding := range report.findings {
		if _, cause, _ := strings.Cut(finding.Message, "unknown: "); finding.Rule == invalidDefinition {
			got = append(got, fmt.Sprintf("%s:%d %s %s: %s", finding.File, finding.Line, finding.Severity, finding.Entity, cause))
		}
	}
	equal(t, got, []string{
		"shop/apis/money.proto:2 warning api:rpc: syntax error: unexpected '='",
		"shop/apis/rest.yaml:3 warning api:rest: not valid YAML: mapping values are not allowed in this context: " +
			`check the indentation, and quote a value that holds ": "`,
		"shop/c.yaml:4 warning api:folded: Expected Name, found <EOF>",
		"shop/inline.yaml:8 warning api:inline: Expected :, found Name",
	})

	report.Accept(saved(t, report))
	equal(t, said(report, invalidDefinition), nil)
}
