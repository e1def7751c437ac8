// Extends the lease, and returns a row unless it was lost. As the last statement
// of a transaction it is the fence: its lock lasts until the commit is done.
CYPHER 5
MATCH (lease:CcgMeta {id: 'lease'})
SET lease.lock = true
WITH lease WHERE lease.holder = $holder AND lease.expires >= datetime.realtime().epochMillis
SET lease.expires = datetime.realtime().epochMillis + $millis
RETURN true AS held
