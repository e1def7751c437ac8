// Finds the claims that use a name. Only a full-text index can find one word of many.
CYPHER 5
CREATE FULLTEXT INDEX ccg_claim_names IF NOT EXISTS FOR (claim:CcgClaim) ON EACH [claim.names]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}}
