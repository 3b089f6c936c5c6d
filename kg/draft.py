"""A change in the making: it reads like the changed store, and leaves the store alone."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Protocol

import pyoxigraph as ox

from kg.vocabulary import LEDGER, PRIVATE

GraphName = ox.NamedNode | ox.DefaultGraph
DEFAULT = ox.DefaultGraph()
Record = dict[str, Any]
Statement = tuple[Any, Any, Any]
"""A triple of the store's terms."""


class Snapshot(Protocol):
    """One state of a store, read as one reads pyoxigraph's."""

    def quads_for_pattern(
        self, subject: Any, predicate: Any, value: Any, graph: Any = None, /
    ) -> Iterator[ox.Quad]: ...

    def query(
        self,
        query: str,
        *,
        prefixes: Any = ...,
        substitutions: Any = ...,
        default_graph: Any = ...,
        named_graphs: Any = ...,
    ) -> ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples: ...


class Draft:
    def __init__(self, base: Snapshot | None = None) -> None:
        """With no base, the draft is a whole new store."""
        self.base = base
        self._records: dict[ox.NamedNode, tuple[str, Record]] = {}

    @cached_property
    def _added(self) -> ox.Store:
        return ox.Store()

    @cached_property
    def _removed(self) -> ox.Store:
        return ox.Store()

    def add(self, subject: Any, predicate: Any, value: Any, graph: GraphName = DEFAULT) -> None:
        self._added.add(ox.Quad(subject, predicate, value, graph))

    def discard(self, subject: Any, predicate: Any, value: Any, graph: GraphName = DEFAULT) -> None:
        """Remove what matches. `None` matches anything."""
        for quad in list(self.match(subject, predicate, value, graph)):
            self._added.remove(quad)
            if self.base is not None:
                self._removed.add(quad)

    def match(
        self, subject: Any, predicate: Any, value: Any, graph: GraphName = DEFAULT
    ) -> Iterator[ox.Quad]:
        if "_added" not in vars(self) and self.base is not None:
            return self.base.quads_for_pattern(subject, predicate, value, graph)
        return self._overlaid(subject, predicate, value, graph)

    def _overlaid(
        self, subject: Any, predicate: Any, value: Any, graph: GraphName
    ) -> Iterator[ox.Quad]:
        yield from self._added.quads_for_pattern(subject, predicate, value, graph)
        if self.base is not None:
            for quad in self.base.quads_for_pattern(subject, predicate, value, graph):
                if quad not in self._removed and quad not in self._added:
                    yield quad

    def subjects(self, predicate: Any, value: Any, graph: GraphName = DEFAULT) -> list[Any]:
        return [quad.subject for quad in self.match(None, predicate, value, graph)]

    def objects(self, subject: Any, predicate: Any, graph: GraphName = DEFAULT) -> list[Any]:
        return [quad.object for quad in self.match(subject, predicate, None, graph)]

    def record(self, node: ox.NamedNode) -> Record:
        """The ledger's JSON record for a node, to change in place. An empty one is not kept."""
        if node not in self._records:
            stored = self.objects(node, PRIVATE.record, LEDGER) if self.base is not None else []
            text = stored[0].value if stored else "{}"
            self._records[node] = text, json.loads(text)
        return self._records[node][1]

    def read(self, node: ox.NamedNode) -> Record:
        """A record only to look at, which the draft does not keep in memory."""
        if node in self._records:
            return self._records[node][1]
        return next((json.loads(x.value) for x in self.objects(node, PRIVATE.record, LEDGER)), {})

    def changes(self) -> tuple[ox.Store, ox.Store]:
        """The quads to remove, and those to add after that."""
        for node, (stored, record) in self._records.items():
            text = json.dumps(record, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
            if text != stored and stored != "{}":
                self.discard(node, PRIVATE.record, None, LEDGER)
            if text != stored and record:
                self.add(node, PRIVATE.record, ox.Literal(text), LEDGER)
        self._records.clear()
        return self._removed, self._added


def tally(counts: Record, key: str, change: int) -> int:
    """Add to a count in a record, which keeps no zeros, and give the new count."""
    count: int = counts.pop(key, 0) + change
    if count:
        counts[key] = count
    return count
