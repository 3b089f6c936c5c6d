"""Suspects for an alarm, by the rules that the store's ontologies keep."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pyoxigraph as ox
from rdflib import RDF

from kg import names
from kg.draft import Snapshot
from kg.errors import OntokeelError
from kg.facts import Evidence, Fact
from kg.ontology import OK
from kg.schema import Axioms
from kg.sparql import run_query, with_values
from kg.vocabulary import ID
from ontokeel.alarms import AlarmReader, Match
from ontokeel.asking.cases import PastCase
from ontokeel.asking.desk import Desk
from ontokeel.asking.entities import Entity

_WIDER = 0.7
"""How much a fact about a unit's general term counts, against one about the unit itself."""


@dataclass(frozen=True)
class Suspect:
    name: str
    reason: str
    evidence: list[Evidence]
    score: float
    iri: str
    scope: str | None


@dataclass(frozen=True)
class Diagnosis:
    entities: list[str]
    """The labels of the entities that the alarm names."""
    suspects: list[Suspect]
    """The likeliest first."""
    cases: list[PastCase]
    """Those that report the same, the closest first."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class _Rule:
    iri: str
    query: str
    weight: float
    name: str
    explanation: str


@dataclass(frozen=True)
class _Lead:
    """One rule's word on one suspect."""

    suspect: tuple[str, str, str | None]
    """Its name, IRI and scope."""
    reason: str
    fact: Fact
    match: int
    score: float


def diagnose(desk: Desk, alarm: str, scope: str | None = None) -> Diagnosis:
    lookup = desk.lookup
    store, listing, prefixes, axioms = lookup.store, lookup.listing, lookup.prefixes, lookup.axioms
    rules = list(_rules(axioms))
    if not can_diagnose(desk):
        raise OntokeelError(
            "The store's ontology has no ok:DiagnosisRule. Add one, and extract again."
        )
    if scope not in desk.alarm_readers:
        entities = _in_scope(list(desk.entities.all.values()), scope and lookup.known_scope(scope))
        desk.alarm_readers[scope] = AlarmReader(entities, axioms)
    matches = list(desk.alarm_readers[scope].read(alarm))

    leads: dict[tuple[str, str, str | None], list[_Lead]] = defaultdict(list)
    for number, match in enumerate(matches):
        for rule, entity, closeness in _inquiries(rules, match):
            for suspect, fact in _findings(store, rule, entity, prefixes):
                labels = {"suspect": listing.label(suspect), "entity": entity.label}
                who = (_filled(rule.name, labels), suspect.value, entity.scope)
                stated = listing.fact(fact)
                score = rule.weight * closeness * stated.confidence
                if stated.status == "accepted":
                    leads[who].append(
                        _Lead(who, _filled(rule.explanation, labels), stated, number, score)
                    )
    suspects = sorted(map(_suspect, leads.values()), key=lambda s: (-s.score, s.name, s.iri))
    return Diagnosis(
        list(dict.fromkeys(e.label for match in matches for e in match.named)),
        suspects,
        desk.cases.like(alarm, names.scope(scope or "")),
    )


def can_diagnose(desk: Desk) -> bool:
    return any(_rules(desk.lookup.axioms)) or bool(desk.lookup.steering.case_class)


def _rules(axioms: Axioms) -> Iterator[_Rule]:
    for node in sorted(axioms.graph.subjects(RDF.type, OK.DiagnosisRule), key=str):
        said = {predicate: str(value) for predicate, value in axioms.graph.predicate_objects(node)}
        try:
            name = said.get(OK.suspectName, "{suspect}")
            yield _Rule(
                str(node), said[OK.query], float(said.get(OK.weight, 1)), name, said[OK.explanation]
            )
        except (KeyError, ValueError) as error:
            raise OntokeelError(
                f"<{node}>: a diagnosis rule needs ok:query, ok:explanation and a numeric weight."
            ) from error


def _in_scope(entities: list[Entity], wanted: str | None) -> list[Entity]:
    if not wanted:
        return entities
    # A loaded entity that states no scope was not placed under another one.
    return [
        entity
        for entity in entities
        if (names.scope(entity.scope) == wanted if entity.scope else not entity.iri.startswith(ID))
    ]


def _inquiries(rules: Sequence[_Rule], match: Match) -> Iterator[tuple[_Rule, Entity, float]]:
    for entities, closeness in [(match.named, 1.0), (match.wider, _WIDER)]:
        yield from ((rule, entity, closeness) for entity in entities for rule in rules)


def _findings(
    store: Snapshot, rule: _Rule, entity: Entity, prefixes: Mapping[str, str]
) -> list[tuple[ox.NamedNode, ox.NamedNode]]:
    # Oxigraph plans without regard to substitutions, and would go through all the store's facts.
    query = with_values(rule.query, {ox.Variable("entity"): ox.NamedNode(entity.iri)})
    try:
        solutions: Any = run_query(store, query, prefixes)
    except OntokeelError as error:
        raise OntokeelError(f"<{rule.iri}>: {error}") from error
    rows = [(row["suspect"], row["fact"]) for row in solutions]
    if not all(suspect and fact for suspect, fact in rows):
        raise OntokeelError(f"<{rule.iri}>: its query must select ?entity, ?suspect and ?fact.")
    return rows


def _suspect(leads: Sequence[_Lead]) -> Suspect:
    """What could explain several of an alarm's entities at once comes first."""
    leads = sorted(leads, key=lambda lead: (-lead.score, lead.reason))
    best = {lead.match: lead.score for lead in reversed(leads)}
    name, iri, scope = leads[0].suspect
    return Suspect(
        name,
        reason="; ".join(dict.fromkeys(lead.reason for lead in leads)),
        evidence=list(dict.fromkeys(each for lead in leads for each in lead.fact.evidence)),
        score=round(sum(best.values()), 3),
        iri=iri,
        scope=scope,
    )


def _filled(template: str, labels: Mapping[str, str]) -> str:
    return re.sub(r"\{(suspect|entity)\}", lambda field: labels[field[1]], template)
