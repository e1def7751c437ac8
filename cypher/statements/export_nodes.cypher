// Returns the next $limit entities after a reference, in index order.
CYPHER 5
MATCH (n:Entity) USING INDEX n:Entity(ref)
WHERE n.ref > $after AND n.ccgStep IS NOT NULL
WITH n ORDER BY n.ref LIMIT $limit
RETURN max(n.ref) AS last, collect([n.ref, n.ccgEntity, n.ccgNotes]) AS nodes
