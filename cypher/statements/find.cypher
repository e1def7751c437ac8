// Returns a page of the entities that match $lucene, by reference, and their
// count. Bounded by the matches. $lucene holds only hashed keys.
CYPHER 5
CALL db.index.fulltext.queryNodes('ccg_entity_words', $lucene) YIELD node
WITH node ORDER BY node.ref
WITH collect(node) AS matches
RETURN [n IN matches[$offset..$offset + $limit] | [n.ref, n.ccgEntity, n.ccgNotes]] AS nodes, size(matches) AS total
