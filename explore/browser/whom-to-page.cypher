// Whom to page
// :param {ref: 'component:fraud-scoring'}
// Bloom phrase: Whom to page for $ref
// Bloom suggests $ref from label Entity, key ref
MATCH (start:Entity {ref: $ref})
// Without an owner of its own, the nearest owned system or domain stands in.
MATCH up = (start)-[:PART_OF*0..16]->(owned)
WITH start, owned, min(length(up)) AS distance
WHERE (owned = start AND (owned.owner IS NOT NULL OR owned:Group|User))
  OR (owned:System|Domain AND owned.owner IS NOT NULL)
WITH start, owned ORDER BY distance, owned.ref LIMIT 1
MATCH (owner:Entity {ref: coalesce(owned.owner, owned.ref)})
MATCH chain = (owner)-[:CHILD_OF|MEMBER_OF*0..16]->(entity)
WITH start, owned, owner, entity, min(length(chain)) AS level
RETURN entity, level, coalesce(start.pagerduty, owned.pagerduty, owner.pagerduty) AS pagerduty, start.runbook AS runbook, start,
  [edge = (owned)-[:OWNED_BY]->(entity) | edge] + [edge = (entity)-[:CHILD_OF|MEMBER_OF]->() | edge] AS edges,
  [edge = (:User)-[:MEMBER_OF]->(entity) WHERE level = 0 | edge][..100] AS members
ORDER BY level, entity.ref LIMIT 50
