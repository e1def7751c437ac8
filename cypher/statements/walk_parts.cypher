// Returns the parts of $refs level by level, up to $depth, and whether a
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
  RETURN collect(start) AS starts, collect(ref) AS found
}
WITH found, reduce(walk = {seen: starts, frontier: starts, levels: [], room: $budget}, depth IN range(1, $depth) |
  CASE WHEN walk.frontier = [] OR walk.room < 0 THEN walk ELSE COLLECT {
    WITH walk.frontier AS frontier, walk.seen AS seen
    UNWIND range(0, size(frontier) - 1) AS position
    WITH position, frontier[position] AS via, seen
    CALL (via) {
      MATCH (via)<-[r:PART_OF]-(n) RETURN n, r.ccgCode AS code
    }
    WITH n, position, code WHERE $admitted[code % 32] AND NOT n IN seen
    WITH n, min(position * 1024 + code) AS way
    WITH n, way, n.ccgStep AS step ORDER BY step
    WITH collect(n) AS nodes, collect([step, way]) AS level
    RETURN {
      seen: walk.seen + nodes,
      frontier: CASE WHEN any(n IN nodes WHERE $until <> [] AND n.ref IN $until) THEN [] ELSE nodes END,
      levels: walk.levels + [level[..walk.room]],
      room: walk.room - size(nodes)
    }
  }[0] END) AS walk
RETURN found, walk.levels AS levels, walk.room < 0 AS overBudget, walk.room >= 0 AND EXISTS {
  UNWIND walk.frontier AS via
  CALL (via) {
    MATCH (via)<-[r:PART_OF]-(n) RETURN n, r.ccgCode AS code
  }
  WITH n WHERE $admitted[code % 32] AND NOT n IN walk.seen
  RETURN n
} AS overDepth
// Generated from internal/generate/templates/walk.tmpl. Do not edit.
