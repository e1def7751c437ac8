// Finds a source's claims.
CYPHER 5
CREATE INDEX ccg_claim_source IF NOT EXISTS FOR (claim:CcgClaim) ON (claim.source)
