package ingest_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestBadDocumentCostsOnlyItself(t *testing.T) {
	const head = "apiVersion: backstage.io/v1alpha1\nkind: System\n"
	bomb := "l0: &l0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("l%d: &l%d [*l%d, *l%d]\n", i+1, i+1, i, i)
	}
	var cases []catalogCase
	// The bad document begins on line 6.
	for name, test := range map[string]struct {
		document string
		line     int
		cause    string
	}{
		"tab":                 {head + "metadata:\n\tname: x\n", 9, "indent with spaces"},
		"code fence":          {head + "metadata: {name: x}\n```\n", 9, "code fence"},
		"merge conflict":      {head + "<<<<<<< HEAD\nmetadata: {name: x}\n=======\n", 8, "merge conflict"},
		"NUL":                 {head + "metadata: {name: x}\x00\n", 8, "save the file as UTF-8"},
		"bare @":              {head + "metadata: {name: x}\nspec:\n  owner: @org/team\n", 10, "quote a value"},
		"odd space after key": {head + "metadata:\n  name:\u00a0x\n  title: y\n", 10, "line 9 has a no-break"},
		"indentation":         {head + "metadata:\n    name: x\n    title: y\n  tags: []\nspec: {}\n", 11, "check the indentation"},
		"open quote":          {head + "metadata:\n  name: 'x\nspec: {}\n", 9, "end of stream"},
		"open bracket":        {head + "metadata:\n  tags: [a, b\n  name: x\n", 9, "']'"},
		"control character":   {head + "metadata:\n  name: x\x01\nspec: {}\n", 9, "control characters"},
		"earlier anchor":      {head + "metadata:\n  name: *shared\n", 9, "same document"},
		"repeated key":        {head + "metadata: {name: x}\n" + head, 9, `"---" between`},
		"no name":             {head + "metadata:\n  title: x\n", 9, "no name"},
		"no kind":             {"apiVersion: backstage.io/v1alpha1\nmetadata: {name: x}\n", 6, "no kind"},
		"bad namespace":       {head + "metadata: {name: x, namespace: [y]}\n", 8, ""},
		"long name":           {head + "metadata: {name: " + strings.Repeat("é", 70) + "}\n", 8, "400 bytes"},
		"list":                {"- apiVersion: backstage.io/v1alpha1\n  kind: System\n", 6, "must be a mapping"},
		"stray separator":     {"spec:\n  dependsOn: [resource:r]\n", 6, "stray"},
		"nesting":             {head + "x: " + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "\n", 8, "200 levels"},
		"alias inside itself": {head + "x: &x [*x]\n", 8, "contains itself"},
		"alias expansion":     {head + "x: {" + strings.ReplaceAll(bomb, "\n", ", ") + "}\n", 8, "aliases"},
		"merge of a non-map":  {head + "<<: x\n", 8, "only mappings"},
		"larger than allowed": {head + "x: " + strings.Repeat("x", 32<<20) + "\n", 6, "32 MiB"},
	} {
		var findings []string
		switch name {
		case "bad namespace":
			findings = list("c.yaml:8 noted invalid-field")
		case "long name":
			findings = list("c.yaml:8 noted backstage-rejects")
		}
		cases = append(cases, catalogCase{
			name:     name,
			files:    one(stream(component("&shared before", ""), test.document, component("after", ""))),
			want:     list("component:before", "component:after"),
			findings: append(findings, fmt.Sprintf("c.yaml:%d lost invalid-document ~ %s", test.line, test.cause)),
		})
	}
	runCatalogCases(t, cases)
}

func TestOddSpaceIsNamed(t *testing.T) {
	const head = "apiVersion: backstage.io/v1alpha1\nkind: System\nmetadata:\n"
	runCatalogCases(t, []catalogCase{
		{
			name:  "in the indentation",
			files: one(stream(head+"\u00a0\u00a0name: a\n", head+"  name: b\nspec:\n  owner: team\n\u3000domain: d\n")),
			want:  list("system:b"),
			findings: list(
				"c.yaml:3 lost invalid-document ~ line 4 has a no-break", "c.yaml:12 ignored misplaced-field ~ line 12 has a no-break",
			),
		},
		{
			name:  "but not in text",
			files: one(head + "  name: a\n  description: |\n    10\u00a0ms\nspec: {owner: team}\n"),
			want:  list("system:a"),
		},
	})
}

func TestDocumentBoundaries(t *testing.T) {
	runCatalogCases(t, []catalogCase{{
		name: "markers, directives and empty documents",
		files: one("# Header\n%YAML 1.2\n---\n" + component("a", "") + "...\n" + component("b", "") +
			"--- # comment\n---\n\uFEFF" + component("c", "") + "---x: |\n  ---\n---"),
		want:     list("component:a", "component:b", "component:c"),
		findings: list(`c.yaml:19 noted backstage-rejects ~ "---x"`),
	}})
}

func TestLargeFileKeepsOrderAndLines(t *testing.T) {
	const count, broken = 3000, 1700
	documents := make([]string, count)
	var want []string
	for i := range documents {
		documents[i] = component(fmt.Sprint("c", i), "")
		if i == broken {
			documents[i] = component("@", "")
			continue
		}
		want = append(want, fmt.Sprintf("c%d %d %d", i, 5*i+1, 5*i+4))
	}
	one(stream(documents...)).enter(t)

	claims := read(t, catalogs("."))
	var got []string
	for _, definition := range claims.Definitions {
		got = append(got, fmt.Sprintf("%s %d %d", definition.Entity.Name, definition.Entity.Origin.Line, definition.References[0].Line))
	}
	equal(t, "entities", got, want)
	checkFindings(t, claims.Findings, list(fmt.Sprintf("c.yaml:%d lost invalid-document", 5*broken+3)))
}

func TestWhatIsAnEntity(t *testing.T) {
	const deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec: {replicas: 1}\n"
	const ownedElsewhere = "apiVersion: db.example/v1\nkind: Database\nmetadata: {name: d}\nspec: {owner: team, size: 1}\n"
	const body = "kind: System\nmetadata: {name: s}\nspec: {owner: team}\n"
	runCatalogCases(t, []catalogCase{
		{
			name: "a walk passes over what is not ours",
			files: tree{
				"a.YML":                        stream(component("a", ""), deployment),
				"database.yaml":                ownedElsewhere,
				"kustomization.yaml":           "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [x]\n",
				"dapr.yaml":                    "apiVersion: dapr.io/v1alpha1\nkind: Component\nmetadata: {name: d}\nspec: {type: state.redis}\n",
				"chart/service.yaml":           "{{- if .Values.on }}\napiVersion: v1\nkind: Service\n{{- end }}\n",
				"playbook.yaml":                "- hosts: all\n",
				"broken.yaml":                  "a: [\n",
				"template.yaml":                "apiVersion: scaffolder.backstage.io/v1beta3\nkind: Template\nmetadata: {name: t}\nspec: {owner: team}\n",
				"skeleton/catalog-info.yaml":   "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: ${{ values.name }}\n",
				"jinja/catalog-info.yaml":      "apiVersion: backstage.io/v1alpha1\nkind: Component\n{% if x %}\nmetadata: {}\n",
				"cutter/catalog-info.yaml":     "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: {{ cutter.name }}\n",
				"node_modules/x/c.yaml":        component("x", ""),
				"vendor/c.yaml":                component("x", ""),
				".git/c.yaml":                  component("x", ""),
				"c.txt":                        component("x", ""),
				".#catalog-info.yaml":          "-> nowhere",
				".backstage/catalog-info.yaml": component("hidden", ""),
			},
			want: list("component:hidden", "component:a"),
		},
		{
			name: "a walk reports what is meant for the catalog",
			files: tree{
				"a.yaml":              body,
				"b.yaml":              "apiVersion: backstge.io/v1alpha1\n" + strings.Replace(body, "name: s", "name: t", 1),
				"c.yaml":              "apiVersion: shop.example/v1\nkind: Pipeline\nmetadata: {name: p}\nspec: {owner: team}\n",
				"d.yaml":              component("d, description: uses {{ x }}", ""),
				"e/catalog-info.yaml": "a: [\n",
				"f/catalog-info.yaml": "app: {title: Portal}\n",
			},
			want: list("system:s", "system:t", "pipeline:p"),
			findings: list(
				"a.yaml:1 noted backstage-rejects ~ apiVersion is missing", "b.yaml:1 noted backstage-rejects ~ is unknown",
				"d.yaml:3 lost invalid-document", "e/catalog-info.yaml:1 lost invalid-document", "f/catalog-info.yaml:1 noted not-an-entity",
			),
		},
		{
			name:     "a named file has no silent documents",
			files:    one(stream(ownedElsewhere, deployment, "a: [\n")),
			paths:    list("c.yaml"),
			want:     list("database:d"),
			findings: list("c.yaml:6 noted not-an-entity", "c.yaml:11 lost invalid-document"),
		},
	})
}
