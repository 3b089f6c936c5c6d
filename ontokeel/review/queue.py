"""The facts that wait for a reviewer, each with what is needed to decide on it."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyoxigraph as ox

from kg.candidates import Candidate
from kg.facts import End, Fact, Named
from kg.scripts import LANGUAGES
from kg.sparql import query_in, run_query
from kg.vocabulary import PREFIXES
from ontokeel.review.bench import Bench
from ontokeel.review.spans import Mark, marks_in


@dataclass(frozen=True)
class Item:
    fact: Fact
    marks: list[Mark]
    """Where its first quote names the subject and the object."""
    subject_class: str | None
    object_class: str | None
    domain: str | None
    predicate_iri: str
    rules: dict[str, list[str]]
    """Those that it breaks, in words, by language."""

    def to_json(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "fact"}
        return self.fact.to_json() | own | {"marks": [mark._asdict() for mark in self.marks]}


@dataclass(frozen=True)
class Queue:
    items: list[Item]
    quarantined: int
    """How many quarantined facts wait in all."""


def queue_of(bench: Bench, limit: int, offset: int) -> Queue:
    """A fact that was accepted and has since come to break a shape waits again."""
    facts = [row["fact"] for row in _rows(bench.store, "quarantined")]
    quarantined, end = len(facts), offset + limit
    if end > quarantined:
        facts += (row["fact"] for row in islice(_rows(bench.store, "undecided"), end - quarantined))
    return Queue([item_of(bench, fact) for fact in facts[offset:end]], quarantined)


def item_of(bench: Bench, node: ox.NamedNode) -> Item:
    fact, proposals = bench.listing.fact(node), bench.proposals(node)
    best = bench.as_shown(proposals[0])
    subject, value = (_class_of(bench, end) for end in (best.subject, best.object))
    marks = marks_in(fact.evidence[0].quote, best)
    results = Candidate.at(bench.draft, node).results
    rules: dict[str, list[str]] = {
        language: sorted({each.message_in(language) for each in results}) for language in LANGUAGES
    }
    return Item(fact, marks, subject, value, bench.location_of(best), best.predicate, rules)


def _rows(store: Any, name: str) -> Any:
    return run_query(store, query_in(__package__, name), PREFIXES)


def _class_of(bench: Bench, end: End) -> str | None:
    if not isinstance(end, Named):
        return None
    identities = bench.ledger.identities
    return identities.description(identities.entity(end)).class_iri or end.class_iri
