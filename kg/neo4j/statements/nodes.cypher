// A node lists the labels and keys that the export gave it. Any others are not ours to touch.
UNWIND $rows AS row
MERGE (n:Resource {uri: row.uri})
WITH n, row WHERE coalesce(n._stamp, '') <> $stamp AND coalesce(n._export, $name) = $name
WITH n, row, coalesce(n._keys, []) AS oldKeys, coalesce(n._labels, []) AS oldLabels
WITH n, row,
  [key IN oldKeys WHERE row.properties[key] IS NULL] AS goneKeys,
  [label IN oldLabels WHERE NOT label IN row.labels] AS goneLabels,
  [key IN keys(row.properties) WHERE key IN oldKeys OR n[key] IS NULL] AS ownKeys,
  [label IN row.labels WHERE label IN oldLabels OR NOT label IN labels(n)] AS ownLabels
FOREACH (key IN goneKeys | REMOVE n[key])
FOREACH (key IN ownKeys | SET n[key] = row.properties[key])
SET n._export = $name, n._stamp = '', n._keys = ownKeys, n._labels = ownLabels
REMOVE n:$(goneLabels)
