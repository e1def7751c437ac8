// Takes the lease if it is free or has run out, and returns a row if it did.
// The first SET locks the node before the holder is read. No earlier write can
// be under way by then, as each one holds this lock until it has committed.
CYPHER 5
MERGE (lease:CcgMeta {id: 'lease'})
SET lease.lock = true
WITH lease WHERE lease.holder IS NULL OR lease.holder = $holder OR lease.expires < timestamp()
SET lease.holder = $holder, lease.source = $source, lease.expires = datetime.realtime().epochMillis + $millis,
  lease.stamp = CASE WHEN lease.writingSince IS NULL THEN coalesce(lease.stamp, $stamp) ELSE $stamp END,
  lease.writingSince = null
RETURN true AS acquired
