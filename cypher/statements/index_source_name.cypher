// Makes source names unique, and finds a source by its name.
CYPHER 5
CREATE CONSTRAINT ccg_source_name IF NOT EXISTS FOR (source:CcgSource) REQUIRE source.name IS UNIQUE
