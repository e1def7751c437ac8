// Finds the entities whose calls and dependencies disagree.
CYPHER 5
CREATE INDEX ccg_entity_drift IF NOT EXISTS FOR (n:Entity) ON (n.ccgDrift)
