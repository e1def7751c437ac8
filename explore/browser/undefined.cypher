// Entities that are referred to but not defined
// Bloom phrase: Undefined entities
MATCH (entity:Entity {defined: false})
WITH entity, COUNT { (entity)--() } AS references
ORDER BY references DESC, entity.ref LIMIT 50
// A few references are enough to find the typo, and a hub has thousands.
RETURN entity, references, COLLECT { MATCH edge = (entity)--(other:Entity) RETURN edge ORDER BY other.ref LIMIT 4 } AS edges
ORDER BY references DESC, entity.ref
