// Returns the entities that match any query of $lucene, which hold only hashed
// keys. Bounded by the matches.
CYPHER 5
UNWIND $lucene AS lucene
CALL db.index.fulltext.queryNodes('ccg_entity_words', lucene) YIELD node
RETURN collect([node.ref, node.ccgEntity, node.ccgNotes]) AS nodes
