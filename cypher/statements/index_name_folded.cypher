// Finds the names in use that a new entity could match.
CYPHER 5
CREATE INDEX ccg_name_folded IF NOT EXISTS FOR (name:CcgName) ON (name.folded)
