// Waits for new indexes to be ready, for at most five minutes.
CYPHER 5
CALL db.awaitIndexes(300)
