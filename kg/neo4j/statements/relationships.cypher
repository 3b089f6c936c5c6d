// TYPE is filled in, as not every server takes a parameter there.
UNWIND $rows AS row
MATCH (a:Resource {uri: row.start})
MATCH (b:Resource {uri: row.end})
MERGE (a)-[r:TYPE {_export: $name}]->(b)
WITH r, row WHERE coalesce(r._stamp, '') <> $stamp
SET r = row.properties
SET r._export = $name, r._stamp = $stamp
