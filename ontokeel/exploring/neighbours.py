"""An entity with the accepted facts around it, a page at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import pyoxigraph as ox
from rdflib import URIRef

from kg.domains import stored_domains
from kg.draft import Draft, Snapshot
from kg.errors import OntokeelError
from kg.listing import Listing
from kg.rulebook import rulebook_of
from kg.schema import PROPERTIES
from kg.vocabulary import OK, RDF, RDFS, SKOS, derived, is_core, local_name

_BROUGHT = (OK.unitOf, OK.inCase, OK.kind)
"""Links that come with an entity, and are no facts of their own."""


@dataclass(frozen=True)
class Node:
    iri: str
    label: str
    kind: str | None
    """The IRI of its narrowest class."""
    scope: str | None
    modality: str | None
    """That of an act, which is never shown without it."""


@dataclass(frozen=True)
class Edge:
    subject: str
    predicate: str
    object: str
    """An IRI, or the text of a literal."""
    is_literal: bool
    fact: str | None


@dataclass(frozen=True)
class Neighbourhood:
    nodes: list[Node]
    edges: list[Edge]
    has_more: bool


class Surroundings:
    """One state of a store. Any number of threads may read it."""

    def __init__(self, store: Snapshot) -> None:
        self.store, self.draft = store, Draft(store)
        self.domains = list(stored_domains(self.draft))
        self.rulebook = rulebook_of(self.domains)
        self.node = lru_cache(1 << 17)(self._node)
        self.term_label = cache(self._term_label)

    def around(
        self, iri: str | None, scenario: str | None, relation: str | None, offset: int, limit: int
    ) -> Neighbourhood:
        """With no entity, the facts of the scenario."""
        entity = self._entity(iri) if iri else None
        edges = (e for e in self._edges(entity, scenario) if relation in (None, e.predicate))
        page = list(islice(edges, offset, offset + limit + 1))
        ends = (end for e in page[:limit] for end in (e.subject, e.object)[: 2 - e.is_literal])
        iris = dict.fromkeys([*filter(None, [iri]), *ends])
        return Neighbourhood(list(map(self.node, iris)), page[:limit], len(page) > limit)

    def other_names(self, iri: str) -> list[str]:
        node = self._entity(iri)
        others = (
            name for p in (OK.shortForm, SKOS.altLabel) for name in self.draft.objects(node, p)
        )
        return sorted({each.value for each in others})

    def relations_of(self, iri: str) -> list[str]:
        node, relations = self._entity(iri), self.rulebook.axioms.named(*PROPERTIES)
        stated = (each for each in map(ox.NamedNode, relations) if self.rulebook.is_preferred(each))
        return [
            each.value
            for each in stated
            if not is_core(each.value)
            if any(self.draft.match(node, each, None)) or any(self.draft.match(None, each, node))
        ]

    def _edges(self, entity: ox.NamedNode | None, scenario: str | None) -> Iterator[Edge]:
        draft, named = self.draft, derived("scenario", scenario)
        if entity is None:
            passages = draft.subjects(OK.scenario, named)
            facts: Iterable[Any] = dict.fromkeys(
                fact for each in passages for fact in draft.subjects(OK.evidence, each)
            )
        else:
            roles = (RDF.subject, RDF.object)
            facts = (quad.subject for role in roles for quad in draft.match(None, role, entity))
        for fact in facts:
            if entity and scenario and not self._is_under(fact, named):
                continue
            record = draft.read(fact)
            subject, predicate, value = record["statement"]
            if "brings" in record and predicate not in (RDF.type.value, RDFS.label.value):
                is_literal = not isinstance(value, str)
                text = value[0] if is_literal else value
                yield Edge(subject, predicate, text, is_literal, local_name(fact.value))
        for predicate in _BROUGHT if entity and not scenario else ():
            for ends in [(entity, predicate, None), (None, predicate, entity)]:
                quads: Iterator[Any] = draft.match(*ends)
                yield from (
                    Edge(q.subject.value, predicate.value, q.object.value, False, None)
                    for q in quads
                )

    def _is_under(self, fact: ox.NamedNode, scenario: ox.NamedNode) -> bool:
        passages = self.draft.objects(fact, OK.evidence)
        return any(scenario in self.draft.objects(each, OK.scenario) for each in passages)

    def _entity(self, iri: str) -> ox.NamedNode:
        try:
            node = ox.NamedNode(iri)
        except ValueError as error:
            raise OntokeelError(f"{iri}: this is no IRI: {error}") from error
        if not any(self.draft.match(node, None, None)) and not any(
            self.draft.match(None, None, node)
        ):
            raise OntokeelError(f"{iri}: the store has no such entity.")
        return node

    def _node(self, iri: str) -> Node:
        node = ox.NamedNode(iri)
        classes = [each.value for each in self.draft.objects(node, RDF.type)]
        kind = self.rulebook.axioms.narrowest([c for c in classes if not is_core(c)] or classes)
        scope, modality = (
            min((each.value for each in self.draft.objects(node, predicate)), default=None)
            for predicate in (OK.scope, OK.modality)
        )
        return Node(iri, Listing(self.draft).label(node), kind, scope, modality)

    def _term_label(self, iri: str, language: str) -> str:
        return self.rulebook.axioms.label(URIRef(iri), language)
