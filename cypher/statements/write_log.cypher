// Appends an update to the log, deletes those up to position $cut, and returns
// the time of the newest one deleted. Bounded by the deletions.
CYPHER 5
CREATE (:CcgLog {time: $time, position: $position, data: $data})
WITH $cut AS cut
MATCH (old:CcgLog) USING INDEX old:CcgLog(position)
WHERE old.position <= cut
WITH old, old.time AS time
DELETE old
RETURN max(time) AS newestDeleted
