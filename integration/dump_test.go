package integration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// dumped is one line of a dump: a schema statement, a node or a relationship.
// Unlike Neo4j's own dump, it can be read, diffed and loaded into any version.
type dumped struct {
	Schema string   `json:"schema,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Type   string   `json:"type,omitempty"`
	// Ends holds positions among the dump's nodes.
	Ends       []int          `json:"ends,omitempty"`
	Properties map[string]any `json:"properties,omitempty"`
}

// dump returns all that the database holds, in an order that its content decides.
func dump(t *testing.T) (lines []string) {
	t.Helper()
	line := func(item dumped) string { return string(must(json.Marshal(item))(t)) }
	for _, show := range []string{"CONSTRAINTS YIELD name, createStatement WHERE", "INDEXES YIELD name, createStatement, owningConstraint WHERE owningConstraint IS NULL AND"} {
		for _, row := range raw(t, "CYPHER 5 SHOW "+show+" name STARTS WITH 'ccg_' RETURN createStatement ORDER BY createStatement", nil) {
			lines = append(lines, line(dumped{Schema: row[0].(string)}))
		}
	}
	var nodes [][2]string
	for _, row := range raw(t, "MATCH (n) RETURN n", nil) {
		node := row[0].(bolt.Node)
		nodes = append(nodes, [2]string{line(dumped{Labels: slices.Sorted(slices.Values(node.Labels)), Properties: tagged(node.Props)}), node.ElementId})
	}
	slices.SortFunc(nodes, func(a, b [2]string) int { return cmp.Compare(a[0], b[0]) })
	positions := map[string]int{}
	for i, node := range nodes {
		lines, positions[node[1]] = append(lines, node[0]), i
	}
	var edges []string
	for _, row := range raw(t, "MATCH ()-[r]->() RETURN r", nil) {
		edge := row[0].(bolt.Relationship)
		edges = append(edges, line(dumped{Type: edge.Type, Ends: []int{positions[edge.StartElementId], positions[edge.EndElementId]}, Properties: tagged(edge.Props)}))
	}
	slices.Sort(edges)
	return append(lines, edges...)
}

// tagged wraps the values whose type JSON would lose.
func tagged(properties map[string]any) map[string]any {
	for name, value := range properties {
		switch value.(type) {
		case float64:
			properties[name] = map[string]any{"float": value}
		case time.Time:
			properties[name] = map[string]any{"time": value}
		}
	}
	return properties
}

func untagged(t *testing.T, value any) any {
	switch value := value.(type) {
	case json.Number:
		return must(value.Int64())(t)
	case []any:
		for i, item := range value {
			value[i] = untagged(t, item)
		}
	case map[string]any:
		if number, is := value["float"].(json.Number); is {
			return must(number.Float64())(t)
		}
		return must(time.Parse(time.RFC3339Nano, value["time"].(string)))(t)
	}
	return value
}

// loadDump fills a database that has neither data nor ccg's schema.
func loadDump(t *testing.T, lines []string) {
	t.Helper()
	var ids []any
	for _, line := range lines {
		var item dumped
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.UseNumber()
		check(t, decoder.Decode(&item))
		for name, value := range item.Properties {
			item.Properties[name] = untagged(t, value)
		}
		given := map[string]any{"properties": item.Properties}
		switch {
		case item.Schema != "":
			raw(t, "CYPHER 5 "+item.Schema, nil)
		case item.Type == "":
			ids = append(ids, raw(t, fmt.Sprintf("CREATE (n:%s) SET n = $properties RETURN elementId(n)", strings.Join(item.Labels, ":")), given)[0][0])
		default:
			given["from"], given["to"] = ids[item.Ends[0]], ids[item.Ends[1]]
			raw(t, fmt.Sprintf("MATCH (a), (b) WHERE elementId(a) = $from AND elementId(b) = $to CREATE (a)-[r:%s]->(b) SET r = $properties", item.Type), given)
		}
	}
	raw(t, "CALL db.awaitIndexes(100)", nil)
}
