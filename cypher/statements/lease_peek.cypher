// Returns who holds the lease, and whether it has run out. It takes no lock, so
// a stalled holder cannot block it.
CYPHER 5
OPTIONAL MATCH (lease:CcgMeta {id: 'lease'})
RETURN lease.holder AS holder, lease.source AS source, lease.expires < timestamp() AS expired
