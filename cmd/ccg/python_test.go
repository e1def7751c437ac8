package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The calls are written as the clients of the Python catalog-context-graph write them.
func TestThePythonToolsCallsGiveTheFieldsThatTheManualNames(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/commands.md")
	noError(t, err)
	session := connect(t, "", acme...)
	for tool, arguments := range map[string]string{
		"search":        `{"query": "orders", "limit": 10}`,
		"entity":        `{"ref": "checkout-service"}`,
		"owners":        `{"ref": "component:default/checkout-service"}`,
		"dependencies":  `{"ref": "component:web-shop", "depth": 2}`,
		"blast_radius":  `{"ref": "resource:orders-db", "depth": 3}`,
		"path":          `{"src": "web-shop", "dst": "orders-db"}`,
		"change_risk":   `{"ref": "orders-db"}`,
		"catalog_drift": `{}`,
	} {
		text, isError := call(t, session, tool, arguments)
		rows := regexp.MustCompile("(?m)^\\| `"+tool+"` \\|[^|]*\\|(.*)\\|$").FindAllSubmatch(manual, -1)
		if isError || len(rows) == 0 {
			t.Errorf("%s has %d rows in the manual, and answers %s", tool, len(rows), text)
		}
		for _, row := range rows {
			for _, ours := range regexp.MustCompile("`([^`]+)`").FindAllSubmatch(row[1], -1) {
				for field := range strings.SplitSeq(string(ours[1]), "[].") {
					if !strings.Contains(text, `"`+field+`":`) {
						t.Errorf("%s has no field %s", tool, ours[1])
					}
				}
			}
		}
	}
}
