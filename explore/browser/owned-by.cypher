// What a team owns
// :param {ref: 'group:checkout'}
// Bloom phrase: Owned by $ref
// Bloom suggests $ref from label Group, key ref
MATCH edge = (entity:Entity)-[:OWNED_BY]->(:Entity {ref: $ref})
RETURN entity, entity.tier AS tier, edge
ORDER BY tier, entity.ref LIMIT 250
