// Tells readers that a commit is about to begin, or is over. Returns a row
// unless the lease was lost. The end of a commit renews it, as nothing else can
// while a slow commit holds its lock.
CYPHER 5
MATCH (lease:CcgMeta {id: 'lease'})
SET lease.lock = true
WITH lease WHERE lease.holder = $holder
SET lease.stamp = $stamp, lease.writingSince = CASE WHEN $writing THEN timestamp() END,
  lease.expires = CASE WHEN $writing THEN lease.expires ELSE datetime.realtime().epochMillis + $millis END
RETURN true AS held
