// Returns the references of former entities, which only other people's edges
// keep, after deleting those that no edge keeps any more. Bounded by their number.
CYPHER 5
CALL () {
  MATCH (n:CcgReleased) WHERE NOT EXISTS { (n)--() }
  DELETE n
}
MATCH (n:CcgReleased)
RETURN collect(n.ref) AS refs
