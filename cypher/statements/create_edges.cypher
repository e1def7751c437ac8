// Creates edges from $rows, which maps each type to lists of
// [from, to, properties]. Two index seeks for each row.
CYPHER 5
CALL () {
  UNWIND $rows.DEPENDS_ON AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:DEPENDS_ON]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.CONSUMES_API AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:CONSUMES_API]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.PROVIDES_API AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:PROVIDES_API]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.CALLS AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:CALLS]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.OWNED_BY AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:OWNED_BY]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.PART_OF AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:PART_OF]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.CHILD_OF AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:CHILD_OF]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.MEMBER_OF AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:MEMBER_OF]->(to) SET r = row[2]
}
CALL () {
  UNWIND $rows.AFFECTS AS row
  MATCH (from:Entity {ref: row[0]}) USING INDEX from:Entity(ref)
  MATCH (to:Entity {ref: row[1]}) USING INDEX to:Entity(ref)
  CREATE (from)-[r:AFFECTS]->(to) SET r = row[2]
}
FINISH
// Generated from internal/generate/templates/create_edges.tmpl. Do not edit.
