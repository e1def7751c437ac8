// Returns every source with its findings. Bounded by the number of sources.
CYPHER 5
MATCH (source:CcgSource)
RETURN collect([source.data, source.findings]) AS sources
