"""The facts that wait for a reviewer, each with what is needed to decide on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import pyoxigraph as ox

from kg.candidates import UNCERTAIN, Candidate, decimal
from kg.draft import Draft
from kg.facts import End, Fact, Named
from kg.scripts import LANGUAGES
from kg.vocabulary import ID, OK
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
    draft = bench.draft
    held = set(draft.subjects(OK.status, OK.Quarantined))
    uncertain = set(draft.subjects(OK.reason, ox.Literal(UNCERTAIN)))

    def is_unseen(fact: ox.NamedNode) -> bool:
        is_accepted = fact not in held and draft.objects(fact, OK.status) == [OK.Accepted]
        return is_accepted and not draft.subjects(OK.decides, fact)

    facts = chain(
        *(_by_confidence(draft, own.__contains__) for own in (held - uncertain, uncertain) if own),
        _by_confidence(draft, is_unseen),
    )
    page = islice(facts, offset, offset + limit)
    return Queue([item_of(bench, fact) for fact in page], len(held))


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


def _by_confidence(draft: Draft, is_wanted: Callable[[Any], bool]) -> Iterator[ox.NamedNode]:
    """A confidence has three decimals, so the store's index gives the order with no sort of all."""
    for thousandths in range(1001):
        nodes = draft.subjects(OK.confidence, decimal(thousandths / 1000))
        facts = (node for node in nodes if node.value.startswith(f"{ID}fact-"))
        yield from filter(is_wanted, sorted(facts, key=str))


def _class_of(bench: Bench, end: End) -> str | None:
    if not isinstance(end, Named):
        return None
    identities = bench.ledger.identities
    return identities.description(identities.entity(end)).class_iri or end.class_iri
