"""Who must be looked at again when a triple comes or goes.

A validation's result can change only if something that it read does. So each validated node and
each fact that lost a conflict is stored with the patterns that were read for it. That finds the
dependants of a change for any shape, SPARQL constraints included, without analysing the shape.
"""

from collections.abc import Iterable
from typing import Any

import pyoxigraph as ox

from kg.accepted import Pattern
from kg.draft import Draft, Statement
from kg.literals import from_fields, to_fields
from kg.vocabulary import ID, PRIVATE, derived

_ANY = PRIVATE.anything
_STAND_IN = f"{ID}literal-"


class Watches:
    """Kept as (watcher, predicate, node), in one graph for subjects and one for objects."""

    def __init__(self, draft: Draft, name: str) -> None:
        self._draft = draft
        self._by_subject = getattr(PRIVATE, f"{name}BySubject")
        self._by_object = getattr(PRIVATE, f"{name}ByObject")
        self._is_watched: dict[tuple[ox.NamedNode, Any], bool] = {}

    def set(self, watcher: Any, patterns: Iterable[Pattern]) -> None:
        wanted = {self._place(pattern) for pattern in patterns}
        if isinstance(watcher, ox.Literal):
            watcher = self._stand_in(watcher, bool(wanted))
        for graph in (self._by_subject, self._by_object):
            for quad in list(self._draft.match(watcher, None, None, graph)):
                if (place := (graph, quad.predicate, quad.object)) in wanted:
                    wanted.remove(place)
                else:
                    self._draft.discard(watcher, quad.predicate, quad.object, graph)
        for graph, predicate, node in wanted:
            self._draft.add(watcher, predicate, node, graph)
            self._is_watched[graph, predicate] = True

    def of(self, statements: Iterable[Statement]) -> frozenset[Any]:
        """The watchers of any of these triples."""
        places = {
            (graph, watched, node)
            for subject, predicate, value in statements
            for watched in (predicate, _ANY)
            for graph, nodes in [(self._by_subject, (subject, _ANY)), (self._by_object, (value,))]
            if self._anyone_watches(graph, watched)
            for node in nodes
        }
        return frozenset(
            self._literal(watcher) if watcher.value.startswith(_STAND_IN) else watcher
            for graph, predicate, node in places
            for watcher in self._draft.subjects(predicate, node, graph)
        )

    def _stand_in(self, literal: ox.Literal, is_needed: bool) -> ox.NamedNode:
        """A literal can be a focus node, but not the subject of a quad."""
        node = derived("literal", literal)
        self._draft.record(node).clear()
        if is_needed:
            self._draft.record(node)["literal"] = to_fields(literal)
        return node

    def _literal(self, stand_in: ox.NamedNode) -> Any:
        return from_fields(self._draft.record(stand_in)["literal"])

    def _place(self, pattern: Pattern) -> tuple[ox.NamedNode, Any, Any]:
        subject, predicate, value = pattern
        watched = predicate if isinstance(predicate, ox.NamedNode) else _ANY
        if subject is None and value is not None:
            return self._by_object, watched, value
        return self._by_subject, watched, _ANY if subject is None else subject

    def _anyone_watches(self, graph: ox.NamedNode, predicate: Any) -> bool:
        if (graph, predicate) not in self._is_watched:
            first = next(self._draft.match(None, predicate, None, graph), None)
            self._is_watched[graph, predicate] = first is not None
        return self._is_watched[graph, predicate]
