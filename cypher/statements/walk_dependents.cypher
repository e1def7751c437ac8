// Returns the dependents of $refs level by level, up to $depth, and whether a
// further level exists. Each entity is expanded once and no path is built, so
// the work is bounded by the edges of the first $budget entities.
//
// A level is a list of [step, way], by reference. A way is 1024 times the
// position, on the level before, of the entity that leads here, plus the edge's
// code. A code is 32 times the relation's rank plus the evidence bits.
CYPHER 5
CALL () {
  UNWIND $refs AS ref
  MATCH (start:Entity {ref: ref}) USING INDEX start:Entity(ref)
  WITH start, ref ORDER BY ref
  RETURN collect(start) AS frontier, collect(ref) AS found
}
WITH frontier, frontier AS seen, [found] AS levels, $budget AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 1 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 1 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 1 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 2 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 2 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 2 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 3 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 3 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 3 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 4 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 4 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 4 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 5 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 5 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 5 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 6 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 6 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 6 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 7 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 7 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 7 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 8 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 8 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 8 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 9 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 9 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 9 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 10 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 10 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 10 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 11 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 11 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 11 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 12 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 12 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 12 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 13 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 13 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 13 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 14 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 14 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 14 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 15 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 15 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 15 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
CALL (frontier, seen) {
  CALL (frontier) {
    UNWIND range(0, CASE WHEN $depth >= 16 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) RETURN n, r, position
    UNION ALL
    UNWIND range(0, CASE WHEN $depth >= 16 THEN size(frontier) ELSE 0 END - 1) AS position
    WITH position, frontier[position] AS via
    MATCH (via)-[r:PROVIDES_API]->(n) RETURN n, r, position
  }
  WITH n, r, position WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  WITH n, min(position * 1024 + r.ccgCode) AS way
  WITH n, way, n.ccgStep AS step ORDER BY step
  RETURN collect(n) AS nodes, collect([step, way]) AS level
}
WITH CASE WHEN $depth < 16 THEN frontier WHEN size(nodes) > room OR $until <> [] AND any(n IN nodes WHERE n.ref IN $until) THEN [] ELSE nodes END AS frontier,
  seen + nodes AS seen, CASE WHEN nodes = [] THEN levels ELSE levels + [level[..room]] END AS levels, room - size(nodes) AS room
RETURN levels[0] AS found, levels[1..] AS steps, room < 0 AS overBudget, EXISTS {
  UNWIND frontier AS via
  MATCH (via)<-[r:DEPENDS_ON|CONSUMES_API|CALLS]-(n) WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  RETURN n
  UNION ALL
  UNWIND frontier AS via
  MATCH (via)-[r:PROVIDES_API]->(n) WHERE NOT n IN seen AND $admitted[r.ccgCode % 32]
  RETURN n
} AS overDepth
// Generated from internal/generate/templates/walk.tmpl. Do not edit.
