// How one entity needs another
// :param {from: 'component:mobile-app', to: 'resource:ledger-db'}
// Bloom phrase: How $from needs $to
// Bloom suggests $from from label Entity, key ref
// Bloom suggests $to from label Entity, key ref
MATCH (start:Entity {ref: $from}), (goal:Entity {ref: $to})
WHERE start <> goal
// An API needs its provider, so that one type is followed backwards.
MATCH chain = SHORTEST 1 (start)((a)-[r:DEPENDS_ON|CONSUMES_API|CALLS|PROVIDES_API]-(b)
  WHERE (r:PROVIDES_API) = (endNode(r) = a))+(goal)
RETURN chain, length(chain) AS hops
LIMIT 1
