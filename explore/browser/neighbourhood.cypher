// One entity and its neighbours
// :param {ref: 'component:checkout-service'}
// Bloom phrase: Neighbours of $ref
// Bloom suggests $ref from label Entity, key ref
MATCH (start:Entity {ref: $ref})
OPTIONAL MATCH edge = (start)-[r]-(entity:Entity)
RETURN entity, type(r) AS type, r.evidence AS evidence, edge, start
ORDER BY type, entity.ref LIMIT 250
