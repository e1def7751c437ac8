// Finds every source's claim about a subject.
CYPHER 5
CREATE INDEX ccg_claim_key IF NOT EXISTS FOR (claim:CcgClaim) ON (claim.key)
