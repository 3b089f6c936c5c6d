// Apart from the nodes, since some servers that speak Cypher relabel a node once in a transaction.
UNWIND $uris AS uri
MATCH (n:Resource {uri: uri}) WHERE n._stamp = '' AND n._export = $name
SET n._stamp = $stamp
SET n:$(n._labels)
