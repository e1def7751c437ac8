// Returns the names of the indexes that are ready for use.
CYPHER 5
SHOW INDEXES YIELD name, state WHERE state = 'ONLINE'
RETURN collect(name) AS names
