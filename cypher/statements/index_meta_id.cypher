// Allows one lease and one ledger, however many first pushes race.
CYPHER 5
CREATE CONSTRAINT ccg_meta_id IF NOT EXISTS FOR (meta:CcgMeta) REQUIRE meta.id IS UNIQUE
