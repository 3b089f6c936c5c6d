"""The accepted graph within a draft, and a view of it that notes what a validation reads."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import pyoxigraph as ox
import rdflib
from rdflib.plugins.sparql import prepareQuery

from kg.draft import Draft, Statement, tally
from kg.literals import is_rewritten, written_form, written_literals
from kg.terms import from_rdflib, to_rdflib
from kg.vocabulary import LEDGER, RDFS, derived

Pattern = tuple[Any, Any, Any]


def pattern_of(terms: Iterable[Any]) -> Pattern:
    """One of rdflib's patterns, in the store's terms."""
    subject, predicate, value = (None if term is None else from_rdflib(term) for term in terms)
    return subject, predicate, value


class AcceptedGraph:
    """Triples are counted, for many facts may entail one, and it stays while any of them does."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._counts: dict[Statement, dict[str, int]] = {}
        self._changed: set[Statement] = set()

    def hold(self, statements: Iterable[Statement], change: int = 1) -> None:
        for statement in statements:
            if statement not in self._counts:
                self._counts[statement] = self._draft.record(derived("triple", *statement))
            count = tally(self._counts[statement], "holders", change)
            if count in (0, change):
                self._changed ^= {statement}
                (self._add if count else self._discard)(*statement)

    def release(self, statements: Iterable[Statement]) -> None:
        self.hold(statements, -1)

    def take_changes(self) -> set[Statement]:
        """The triples that have come or gone since the last call."""
        changed, self._changed = self._changed, set()
        return changed

    def match(self, subject: Any, predicate: Any, value: Any) -> Iterator[Statement]:
        if isinstance(subject, ox.Literal) or not isinstance(predicate, ox.NamedNode | None):
            return
        typed = set()
        for s, p, o in (quad.triple for quad in self._draft.match(subject, predicate, value)):
            if not is_rewritten(o):
                yield s, p, o
            elif (s, p) not in typed:
                typed.add((s, p))
                literals = written_literals(self._draft, s, p)
                yield from ((s, p, literal) for literal in literals if value in (None, literal))

    def _add(self, subject: Any, predicate: Any, value: Any) -> None:
        self._draft.add(subject, predicate, value)
        if is_rewritten(value):
            self._draft.add(subject, predicate, written_form(value), LEDGER)

    def _discard(self, subject: Any, predicate: Any, value: Any) -> None:
        self._draft.discard(subject, predicate, value)
        if is_rewritten(value):
            self._draft.discard(subject, predicate, written_form(value), LEDGER)
            # Another spelling of the same value may have been the same triple to the store.
            for literal in written_literals(self._draft, subject, predicate):
                self._draft.add(subject, predicate, literal)


class _Reads(rdflib.store.Store):
    def __init__(self, graph: AcceptedGraph) -> None:
        super().__init__()
        self._graph = graph
        self.seen: dict[Pattern, list[Statement]] = {}

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        pattern = pattern_of(triple_pattern)
        # Superclasses are in the graph as types already, so there is no hierarchy to climb.
        if pattern[1] == RDFS.subClassOf:
            return
        if pattern not in self.seen:
            self.seen[pattern] = list(self._graph.match(*pattern))
        for statement in self.seen[pattern]:
            yield tuple(map(to_rdflib, statement)), iter(())


class Reading(rdflib.Graph):
    """A graph that is only read, and that parses each query once."""

    def __init__(self, store: rdflib.store.Store) -> None:
        super().__init__(store, "urn:ontokeel:data", bind_namespaces="none")

    def query(self, query_object: Any, *args: Any, **options: Any) -> Any:
        return super().query(_prepared(query_object), *args, **options)


class View(Reading):
    """The accepted graph as rdflib sees it. `seen` has each pattern read, with what it matched."""

    def __init__(self, graph: AcceptedGraph) -> None:
        reads = _Reads(graph)
        super().__init__(reads)
        self.seen = reads.seen


_prepared = lru_cache(maxsize=256)(prepareQuery)
