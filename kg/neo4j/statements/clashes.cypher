// Two exports cannot share a node: each would undo the other's work.
UNWIND $uris AS uri
MATCH (n:Resource {uri: uri}) WHERE n._export <> $name
RETURN n.uri AS uri, n._export AS heldByExport LIMIT 1
