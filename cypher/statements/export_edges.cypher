// Returns the edges that leave the next $limit entities after a reference.
CYPHER 5
MATCH (n:Entity) USING INDEX n:Entity(ref)
WHERE n.ref > $after
WITH n ORDER BY n.ref LIMIT $limit
OPTIONAL MATCH (n)-[r]->(to) WHERE r.ccgCode IS NOT NULL
RETURN max(n.ref) AS last, collect(CASE WHEN r IS NOT NULL THEN [n.ref, r.ccgCode, to.ref, r.ccgAssertions] END) AS edges
