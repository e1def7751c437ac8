// Package allowlist holds the closed sets that bound what ccg does in Neo4j:
// the labels and relationship types that it writes, and the statements that a
// server and a push may run.
package allowlist

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Labels lists the kind labels. An entity of any other kind has only :Entity.
func Labels() []string {
	return sets.Map(graph.Kinds(), graph.Label)
}

// Types lists the relationship types.
func Types() []string {
	return sets.Map(graph.Relations(), graph.Relation.EdgeType)
}

// Role is what a connection to Neo4j is for.
type Role string

// The roles.
const (
	// Server only reads.
	Server Role = "server"
	// Push also writes.
	Push Role = "push"
)

var serverStatements = []string{
	"status", "nodes", "find", "matches", "find_definitions", "search", "edges_in", "edges_out",
	"walk_dependents", "walk_dependencies", "walk_parts",
	"drift_all", "drift_scoped", "faults", "claims_using", "history",
	"export_nodes", "export_edges", "export_claims", "export_sources",
}

var pushStatements = []string{
	"schema_names", "schema_await",
	"index_entity_ref", "index_entity_words", "index_entity_fault", "index_entity_drift",
	"index_claim_key", "index_claim_source", "index_claim_names",
	"index_name_folded", "index_name_unmatched",
	"index_meta_id", "index_source_name", "index_log_time", "index_log_position",
	"lease_peek", "lease_evict", "lease_acquire", "lease_renew", "lease_mark", "lease_release", "confirmation_key",
	"lease_queue", "lease_leave", "lease_blocked", "locked_refs", "lock_nodes", "source_renew", "source_renewed",
	"ledger", "claim_digests", "claims", "defined", "nodes_called", "names", "edges_between", "edges_at", "released",
	"write_claims", "write_names", "create_nodes", "adopt_nodes", "update_nodes", "delete_nodes",
	"create_edges", "change_edges", "drift_note", "write_ledger", "write_log",
	"conflicts", "migrate_begin", "load_undo",
	"repair_ids", "repair_read", "repair_properties", "repair_labels", "repair_edges",
}

// Statements lists the names of the statements that a role may run.
func Statements(role Role) []string {
	switch role {
	case Server:
		return slices.Clone(serverStatements)
	case Push:
		return slices.Concat(serverStatements, pushStatements)
	default:
		return nil
	}
}
