// Finds the updates since a time.
CYPHER 5
CREATE INDEX ccg_log_time IF NOT EXISTS FOR (entry:CcgLog) ON (entry.time)
