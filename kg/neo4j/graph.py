"""The property graph: the one mapping behind every target."""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any

from kg.neo4j import values
from kg.neo4j.entities import Entity
from kg.neo4j.naming import Vocabulary

Row = dict[str, Any]
EXACT = "_exact"
"""Has `key literal`, the literal as in N-Triples, for each key whose values lose something."""
_OWN_KEYS = ("uri", EXACT, "_export", "_stamp", "_keys", "_labels")


class PropertyGraph:
    def __init__(
        self, entities: Iterable[Entity], vocabulary: Vocabulary, spool: IO[bytes]
    ) -> None:
        """Reads all first, into `spool`, so that a clash of names shows before any is written."""
        self._spool, self.nodes_count, self.relationships_count = spool, 0, 0
        classes, links, kinds = set[str](), set[str](), defaultdict[str, set[str]](set)
        digest = hashlib.sha256()
        for entity in entities:
            pickle.dump(entity, spool)
            digest.update(repr(entity).encode())
            self.nodes_count += 1
            self.relationships_count += len(entity.links)
            classes.update(entity.classes)
            links.update(iri for iri, *_ in entity.links)
            for iri, literal in entity.literals:
                kinds[iri].add(values.kind_of(literal))
        self._labels = vocabulary.names(classes, ["Resource", "_NsPrefDef"])
        self._types, self._keys = vocabulary.names(links), vocabulary.names(kinds, _OWN_KEYS)
        self.kinds = {key: values.common_kind(kinds[iri]) for iri, key in self._keys.items()}
        """The type of each property's values."""
        self.prefixes = dict(sorted(vocabulary.used_prefixes.items()))
        digest.update(repr((self._labels, self._types, self._keys)).encode())
        self.stamp = digest.hexdigest()[:16]
        """Equal for equal exports."""

    def nodes(self) -> Iterator[Row]:
        for entity in self._entities():
            labels = [self._labels[iri] for iri in entity.classes]
            yield {"uri": entity.iri, "labels": labels, "properties": self._properties(entity)}

    def relationships(self) -> Iterator[Row]:
        for entity in self._entities():
            for iri, other, known in entity.links:
                ends = {"start": entity.iri, "end": other}
                yield ends | {"type": self._types[iri], "properties": known}

    def _properties(self, entity: Entity) -> Row:
        properties: Row = {} if "name" in self.kinds else {"name": entity.name}
        keyed = [(self._keys[iri], literal) for iri, literal in entity.literals]
        for key, literal in keyed:
            properties.setdefault(key, []).append(values.value_of(literal, self.kinds[key]))
        lossy = {key for key, each in keyed if not values.is_reversible(each, self.kinds[key])}
        exact = [f"{key} {literal}" for key, literal in keyed if key in lossy]
        return properties | ({EXACT: exact} if exact else {})

    def _entities(self) -> Iterator[Entity]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self.nodes_count))
