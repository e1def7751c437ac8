package kubernetes

import (
	"slices"
	"strings"
	"testing"
)

func TestAChartNeedsWhatItsValuesNameUntilItIsRendered(t *testing.T) {
	tree := map[string]string{
		"db.yaml": served("db"), "chart/Chart.yaml": "apiVersion: v2\nname: shop",
		"chart/values.yaml":       "database: {host: db}\ningress: {host: shop.example.com}\nimage: 'shop:1234'",
		"chart/values-prod.yaml":  "env: [{name: CACHE_HOST, value: x.cache.amazonaws.com}]",
		"chart/below/values.yaml": "host: below.example.com",
		"idle/Chart.yaml":         "name: idle", "idle/values.yaml": "replicas: 1",
	}
	claims, err := readTree(t, tree, ".")
	equal(t, err, nil)
	equal(t, names(claims), []string{"Deployment db", "Chart shop"})
	equal(t, edges(claims), []string{"shop -> db"})
	equal(t, addresses(claims), []string{"x.cache.amazonaws.com"})
	equal(t, doubted(claims), []string{"templates"})

	tree["out.yaml"] = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {helm.sh/chart: shop-1.2.0}}}"
	claims, err = readTree(t, tree, ".")
	equal(t, err, nil)
	equal(t, names(claims), []string{"Deployment a", "Deployment db"})
	equal(t, doubted(claims), nil)
}

func TestOnlyAnAddressInATemplateMakesAChartAWorkload(t *testing.T) {
	claims, err := readTree(t, map[string]string{
		"db.yaml":      served("db"),
		"a/Chart.yaml": "name: a", "a/templates/_a.tpl": "url: jdbc:postgresql://db/{{ .Values.name }}",
		"b/Chart.yaml": "name: b", "b/templates/_b.tpl": "{{/*\nSee https://example.com/help\n*/}}",
		"c/Chart.yaml": "name: c\ntype: library", "c/templates/_c.tpl": "url: http://db",
	}, ".")
	equal(t, err, nil)
	equal(t, names(claims), []string{"Chart a", "Deployment db"})
	equal(t, edges(claims), []string{"a -> db"})
}

func TestWhatATemplateShowsOfAddresses(t *testing.T) {
	const cart = "- name: CART_URL\n  value: http://cart:8080\n"
	for _, c := range []struct{ name, template, want string }{
		{"comments", "- name: CART_HOST # a\n  # b\n  value: cart # c\n", "cart"},
		{"the value first", "- value: cart\n  name: CART_HOST\n- value: x\n  name: MODE\n", "cart"},
		{"beside a Secret", "kind: Secret\n---\nkind: Pod\nenv:\n" + cart, "cart"},
		{"a default", "- name: CART_HOST\n  value: {{ .Values.cart | default \"cart\" }}\n", "CART_HOST"},
		{"an empty default", "- name: CART_HOST\n  value: {{ .Values.cart | default \"\" }}\n", ""},
		{"an indented Secret", "{{ range .Values.all }}\n  kind: Secret\n" + cart, ""},
		{"a test", "annotations: {\"helm.sh/hook\": test}\n" + cart, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := map[string]string{"Chart.yaml": "apiVersion: v2\nname: web\n", "templates/a.yaml": c.template,
				"values.yaml": "dbHost: db"}
			claims, err := readTree(t, tree, "Chart.yaml")
			equal(t, err, nil)
			found := slices.DeleteFunc(append(addresses(claims), doubted(claims)...), func(name string) bool {
				return name == "db" || name == "templates"
			})
			equal(t, strings.Join(found, " "), c.want)
		})
	}
}
