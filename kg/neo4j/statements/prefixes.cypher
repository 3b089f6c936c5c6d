MERGE (p:_NsPrefDef)
FOREACH (key IN [key IN keys($prefixes) WHERE p[key] IS NULL] | SET p[key] = $prefixes[key])
