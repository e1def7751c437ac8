// Finds the names that match no single entity.
CYPHER 5
CREATE INDEX ccg_name_unmatched IF NOT EXISTS FOR (name:CcgName) ON (name.unmatched)
