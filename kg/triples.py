"""A graph in memory, by predicate, so that whole sets of nodes can be checked at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import pyoxigraph as ox
import rdflib

from kg.accepted import Reading, pattern_of
from kg.draft import Statement
from kg.reach import reachable
from kg.terms import from_rdflib, to_rdflib
from kg.vocabulary import RDF, RDFS, XSD

Links = Mapping[Any, Sequence[Any]]
"""From each node to where a predicate leads from it. A value may be there twice."""


class Triples:
    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self.by_predicate: dict[Any, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self._terms = _Terms()
        self._backward: dict[Any, Links] = {}
        self.extend(statements)

    def extend(self, statements: Iterable[Any]) -> set[Any]:
        """Gives their subjects."""
        one, by_predicate, subjects = self._terms, self.by_predicate, set()
        for subject, predicate, value in statements:
            subjects.add(subject := one[subject])
            by_predicate[predicate][subject].append(one[value])
        self._backward.clear()
        return subjects

    def __iter__(self) -> Iterator[Statement]:
        return self.match(None, None, None)

    def forward(self, predicate: Any) -> Links:
        return self.by_predicate.get(predicate, {})

    def backward(self, predicate: Any) -> Links:
        if predicate not in self._backward:
            links = defaultdict(list)
            for subject, values in self.forward(predicate).items():
                for value in values:
                    links[value].append(subject)
            self._backward[predicate] = links
        return self._backward[predicate]

    def nodes(self) -> set[Any]:
        nodes: set[Any] = set()
        for links in self.by_predicate.values():
            nodes.update(links, chain.from_iterable(links.values()))
        return nodes

    def terms(self) -> Iterable[Any]:
        """Those of the subjects and the values that `extend` was given, each once."""
        return self._terms.values()

    def instances(self, kind: Any) -> set[Any]:
        """Also those of the classes that this graph puts under it."""
        below = self.backward(RDFS.subClassOf)
        kinds = reachable({kind}, lambda each: below.get(each, ()))
        return set().union(*(self.backward(RDF.type).get(each, ()) for each in kinds))

    def match(self, subject: Any, predicate: Any, value: Any) -> Iterator[Statement]:
        for each in list(self.by_predicate) if predicate is None else [predicate]:
            if subject is None and value is not None:
                subjects = dict.fromkeys(self.backward(each).get(value, ()))
                yield from ((s, each, value) for s in subjects)
                continue
            links = self.forward(each)
            for s in links if subject is None else [subject]:
                values = dict.fromkeys(links.get(s, ()))
                yield from ((s, each, o) for o in values if value is None or o == value)

    def for_rdflib(self) -> rdflib.Graph:
        """The same graph, not a copy."""
        return Reading(_Store(self))


class _Terms(dict[Any, Any]):
    """Equal terms become one object, which saves memory and time."""

    def __missing__(self, term: Any) -> Any:
        # rdflib mends the white space of these, and pySHACL must find them under its spelling.
        is_respelt = type(term) is ox.Literal and term.datatype in (XSD.token, XSD.normalizedString)
        self[term] = own = from_rdflib(to_rdflib(term)) if is_respelt else term
        return own


class _Store(rdflib.store.Store):
    def __init__(self, graph: Triples) -> None:
        super().__init__()
        self._graph = graph

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        for statement in self._graph.match(*pattern_of(triple_pattern)):
            yield tuple(map(to_rdflib, statement)), iter(())
