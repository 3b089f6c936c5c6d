MATCH (:Resource)-[r]->(:Resource) WHERE r._export = $name AND r._stamp <> $stamp
DELETE r
