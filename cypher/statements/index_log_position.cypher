// Finds the updates that have fallen off the end of the log.
CYPHER 5
CREATE INDEX ccg_log_position IF NOT EXISTS FOR (entry:CcgLog) ON (entry.position)
