// Makes references unique, and finds an entity by its reference.
CYPHER 5
CREATE CONSTRAINT ccg_entity_ref IF NOT EXISTS FOR (n:Entity) REQUIRE n.ref IS UNIQUE
