// Returns the entities with the shortest references among those that match
// $lucene, and the count of all. Bounded by the matches. $lucene holds only
// letters and digits from the caller.
CYPHER 5
CALL db.index.fulltext.queryNodes('ccg_entity_words', $lucene) YIELD node
WITH node, node.ref AS ref ORDER BY size(ref), ref
WITH collect(node) AS matches
RETURN [n IN matches[..$limit] | [n.ref, n.ccgEntity, n.ccgNotes]] AS nodes, size(matches) AS total
