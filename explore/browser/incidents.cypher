// Incidents of one entity, and what else they affected
// :param {ref: 'resource:orders-db'}
// Bloom phrase: Incidents of $ref
// Bloom suggests $ref from label Entity, key ref
MATCH (entity:Incident)-[:AFFECTS]->(:Entity {ref: $ref})
// Descending order alone would put the undated first.
WITH entity ORDER BY entity.date IS NULL, entity.date DESC, entity.ref LIMIT 50
RETURN entity, entity.date AS date, entity.title AS title, [edge = (entity)-[:AFFECTS]->() | edge] AS edges
