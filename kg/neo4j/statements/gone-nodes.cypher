// One that others have added to stays, with just what they added.
MATCH (n:Resource) WHERE n._export = $name AND n._stamp <> $stamp
WITH n, coalesce(n._labels, []) AS ownLabels
FOREACH (key IN coalesce(n._keys, []) + ['_export', '_stamp', '_keys', '_labels'] | REMOVE n[key])
REMOVE n:$(ownLabels)
WITH n WHERE size(keys(n)) = 1 AND size(labels(n)) = 1 AND NOT EXISTS { (n)--() }
DELETE n
