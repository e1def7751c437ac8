// Returns the first $limit claims, by key and source, that use the names in
// each query of $lucene. Bounded by the uses of those names.
CYPHER 5
UNWIND $lucene AS lucene
CALL (lucene) {
  CALL db.index.fulltext.queryNodes('ccg_claim_names', lucene) YIELD node
  WITH node ORDER BY node.key, node.source LIMIT $limit
  RETURN node
}
WITH DISTINCT node
RETURN collect(node.data) AS claims
