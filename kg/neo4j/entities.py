"""The accepted graph, entity by entity, with each fact once."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyoxigraph as ox

from kg.accepted import AcceptedGraph
from kg.candidates import fact_node
from kg.draft import Draft, Statement
from kg.facts import Fact
from kg.ledger import Ledger
from kg.listing import Listing
from kg.rulebook import Rulebook
from kg.vocabulary import CAPTIONS, OK, RDF


@dataclass
class Entity:
    iri: str
    name: str
    classes: list[str] = field(default_factory=list)
    literals: list[tuple[str, ox.Literal]] = field(default_factory=list)
    links: list[tuple[str, str, dict[str, Any]]] = field(default_factory=list)
    """A property, the other entity, and what is known of that fact."""


def entities_of(draft: Draft, rulebook: Rulebook) -> Iterator[Entity]:
    """In the order of their IRIs. Of entailed triples, only a domain's superclasses stay."""
    graph = AcceptedGraph(draft)
    for node in sorted(_nodes(draft), key=lambda node: node.value):
        # A draft keeps the records that it has opened, so each entity gets its own.
        own = Draft(draft.base)
        listing, brought = Listing(own), Ledger(own, rulebook).identities.statements(node)
        entity = Entity(node.value, listing.label(node))
        for statement in sorted(graph.match(node, None, None), key=str):
            _, predicate, value = statement
            if predicate == RDF.type:
                entity.classes += [value.value] if value != OK.Case else []
                continue
            is_fact = _is_accepted(own, statement)
            if not (is_fact or statement in brought or predicate in CAPTIONS):
                continue
            if isinstance(value, ox.Literal):
                entity.literals.append((predicate.value, value))
            else:
                known = _known(listing.fact(fact_node(statement))) if is_fact else {}
                entity.links.append((predicate.value, value.value, known))
        yield entity


def _nodes(draft: Draft) -> set[ox.NamedNode]:
    """The ends of accepted facts, and the cases and general terms that came with those."""
    nodes: set[Any] = set()
    for fact in draft.subjects(OK.status, OK.Accepted):
        record = draft.read(fact)
        for subject, predicate, value in [record["statement"], *record["brings"]]:
            is_entity = isinstance(value, str) and predicate != RDF.type.value
            nodes.update((subject, value) if is_entity else (subject,))
    return set(map(ox.NamedNode, nodes))


def _is_accepted(draft: Draft, statement: Statement) -> bool:
    return draft.objects(fact_node(statement), OK.status) == [OK.Accepted]


def _known(fact: Fact) -> dict[str, Any]:
    known = {
        "fact": fact.id,
        "confidence": fact.confidence,
        "modality": fact.modality,
        "scenario": list(dict.fromkeys(each.scenario for each in fact.evidence if each.scenario)),
        "evidence": [each.quote for each in fact.evidence],
        "source": [each.place for each in fact.evidence],
    }
    return {name: value for name, value in known.items() if value not in (None, [])}
