// Returns a page each of undeclared calls, unobserved dependencies and unknown
// services, with counts. It reads every CALLS and DEPENDS_ON edge.
CYPHER 5
CALL () {
  MATCH (a)-[r:CALLS]->(b)
  WHERE a <> b AND r.ccgCode IS NOT NULL
    AND NOT EXISTS { (a)-[need:DEPENDS_ON|CONSUMES_API]->(b) WHERE need.ccgCode IS NOT NULL }
    AND NOT EXISTS {
      (a)-[need:DEPENDS_ON|CONSUMES_API]->()<-[offer:PROVIDES_API]-(b)
      WHERE need.ccgCode IS NOT NULL AND offer.ccgCode IS NOT NULL
    }
  WITH a.ref + ' ' + b.ref AS pair ORDER BY pair
  RETURN collect(pair) AS undeclared
}
CALL () {
  MATCH (a)-[r:DEPENDS_ON]->(b)
  WHERE a <> b AND b.ccgCallable AND r.ccgCode IS NOT NULL
    AND NOT EXISTS { (a)-[seen:CALLS]->(b) WHERE seen.ccgCode IS NOT NULL }
  WITH CASE WHEN a.ccgTraced THEN a.ref + ' ' + b.ref END AS pair ORDER BY pair
  RETURN collect(pair) AS unobserved, count(*) - count(pair) AS unchecked
}
CALL () {
  MATCH (name:CcgName) USING INDEX name:CcgName(unmatched)
  WHERE name.unmatched STARTS WITH 'service '
  WITH name.unmatched AS key ORDER BY key
  RETURN collect(substring(key, size('service '))) AS unknown
}
RETURN undeclared[$offset..$offset + $limit] AS undeclaredPage, size(undeclared) AS undeclaredTotal,
  unobserved[$offset..$offset + $limit] AS unobservedPage, size(unobserved) AS unobservedTotal, unchecked,
  unknown[$offset..$offset + $limit] AS unknownPage, size(unknown) AS unknownTotal
// Generated from internal/generate/templates/drift.tmpl. Do not edit.
