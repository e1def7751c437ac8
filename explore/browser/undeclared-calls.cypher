// Calls that the catalog does not declare
// Bloom phrase: Undeclared calls
MATCH edge = (client:Entity)-[r:CALLS]->(server:Entity)
WHERE client <> server
  AND NOT EXISTS { (client)-[:DEPENDS_ON|CONSUMES_API]->(server) }
  AND NOT EXISTS { (client)-[:DEPENDS_ON|CONSUMES_API]->()<-[:PROVIDES_API]-(server) }
RETURN client, server, r.requests AS requests, edge
ORDER BY coalesce(requests, 0) DESC, client.ref, server.ref LIMIT 125
