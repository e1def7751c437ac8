// Finds entities by word and by attribute. ccg splits the words, so Lucene only splits at spaces.
CYPHER 5
CREATE FULLTEXT INDEX ccg_entity_words IF NOT EXISTS FOR (n:Entity) ON EACH [n.ccgNames, n.ccgText, n.ccgKeys]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}}
