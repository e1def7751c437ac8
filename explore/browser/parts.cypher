// The parts of a system or a domain
// :param {ref: 'system:storefront'}
// Bloom phrase: Parts of $ref
// Bloom suggests $ref from label System, key ref
MATCH down = (:Entity {ref: $ref})<-[:PART_OF*0..16]-(entity)
WITH entity, min(length(down)) AS hops
ORDER BY hops, entity.ref LIMIT 250
WITH collect(entity) AS shown
UNWIND shown AS entity
RETURN entity,
  [edge = (entity)-[:PART_OF|DEPENDS_ON|CONSUMES_API|CALLS|PROVIDES_API]->(other) WHERE other IN shown | edge] AS edges
