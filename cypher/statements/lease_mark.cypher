// Tells readers that a commit is about to begin, or is over. Returns a row
// unless the lease was lost.
CYPHER 5
MATCH (lease:CcgMeta {id: 'lease'})
SET lease.touched = timestamp()
WITH lease WHERE lease.holder = $holder
SET lease.stamp = $stamp, lease.writingSince = CASE WHEN $writing THEN timestamp() END
RETURN true AS held
