// Finds the entities that are undefined or defined twice.
CYPHER 5
CREATE INDEX ccg_entity_fault IF NOT EXISTS FOR (n:Entity) ON (n.ccgFault)
