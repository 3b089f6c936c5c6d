"""Reviewers' decisions, as the store keeps them.

A decision is about names, as a proposal is, and not about a fact's IRI. So it follows its fact when
an acronym or a merge gives that another IRI, and it waits while no document proposes the fact.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import pyoxigraph as ox

from kg.draft import Draft, tally
from kg.facts import Proposal, Source, Status
from kg.sources import document_node, share_reviewer
from kg.vocabulary import DCTERMS, LEDGER, OK, PRIVATE, PROV, RDF, XSD, decision_node, derived

Action = Literal["accept", "reject", "edit", "add", "merge", "split"]


@dataclass(frozen=True)
class Decision:
    action: Action
    summary: str
    reviewer: str = ""
    time: str = ""
    number: int = 0
    """Its place in the store's log, from 1."""
    accepted: tuple[Proposal, ...] = ()
    """One fact, in each of its wordings, or for an edit in each of its passages."""
    rejected: tuple[Proposal, ...] = ()
    merged: tuple[str, ...] = ()
    """An entity, and the one that it becomes a part of."""
    parted: tuple[str, ...] = ()
    """A name's own term, and the entity that it does not mean."""
    undone_by: str | None = None
    undone_at: str | None = None

    def testimony(self) -> Iterator[Proposal]:
        """The reviewer's own evidence, which keeps the fact when a new model misses it."""
        for each in self.accepted:
            evidence = replace(each.evidence, extractor=self.reviewer, confidence=1.0)
            yield replace(each, evidence=evidence, certain=True, decision=self.number)

    def verdicts(self) -> Iterator[Proposal]:
        sides: dict[Status, Any] = {"accepted": self.accepted, "rejected": self.rejected}
        for verdict, wordings in sides.items():
            for each in wordings:
                yield replace(each, certain=False, decision=self.number, verdict=verdict)

    def to_json(self) -> dict[str, Any]:
        shown = ("number", "action", "summary", "reviewer", "time", "undone_by", "undone_at")
        return {name: getattr(self, name) for name in shown}


def last_number(draft: Draft) -> int:
    return int(draft.record(PRIVATE.decisions).get("last", 0))


def decision_at(draft: Draft, number: int) -> Decision:
    record: Mapping[str, Any] = draft.record(decision_node(number))
    sides = {name: tuple(map(Proposal.from_json, record[name])) for name in _SIDES}
    pairs = {name: tuple(record[name]) for name in ("merged", "parted")}
    fields: dict[str, Any] = {**record, **sides, **pairs}
    return Decision(**fields)


def stored_decisions(draft: Draft) -> list[Decision]:
    """The oldest first, and those that were undone too."""
    return [decision_at(draft, number + 1) for number in range(last_number(draft))]


def write_decision(draft: Draft, decision: Decision) -> None:
    node = decision_node(decision.number)
    sides = {name: [each.to_json() for each in getattr(decision, name)] for name in _SIDES}
    draft.record(node).update(vars(decision) | sides)
    draft.record(PRIVATE.decisions)["last"] = max(last_number(draft), decision.number)
    link = draft.discard if decision.undone_at else draft.add
    for name in filter(None, (each.evidence.document for each in decision.accepted)):
        link(document_node(name), PRIVATE.testifiedIn, node, LEDGER)


def with_testimony(draft: Draft, source: Source) -> Source:
    """A document with the reviewers' evidence for each passage that it still has."""
    nodes = draft.objects(document_node(source.document), PRIVATE.testifiedIn, LEDGER)
    numbers = {draft.record(node)["number"] for node in nodes}
    numbers -= {each.decision for each in source.proposals}
    given = (each for number in sorted(numbers) for each in decision_at(draft, number).testimony())
    own = (each for each in given if each.evidence.document == source.document)
    placed = list(filter(None, map(source.placed, own)))
    return replace(source, proposals=[*source.proposals, *placed]) if placed else source


def count_verdict(draft: Draft, fact: ox.NamedNode, verdict: Proposal, change: int) -> None:
    """Note a verdict in a fact's record, and show it as an `ok:Decision`."""
    record, node = draft.record(fact), derived("decision", verdict.decision, fact, verdict.verdict)
    counts = record.setdefault("verdicts", {})
    count = tally(counts, f"{verdict.decision:09} {verdict.verdict}", change)
    if not counts:
        del record["verdicts"]
    decision = draft.record(decision_node(verdict.decision))
    reviewer = share_reviewer(draft, decision["reviewer"], change)
    if count == 0:
        draft.discard(node, None, None)
    elif count == change:
        draft.add(node, RDF.type, OK.Decision)
        draft.add(node, OK.decides, fact)
        draft.add(node, OK.verdict, getattr(OK, str(verdict.verdict).title()))
        draft.add(node, DCTERMS.identifier, ox.Literal(verdict.decision))
        draft.add(node, PROV.wasAssociatedWith, reviewer)
        draft.add(node, PROV.endedAtTime, ox.Literal(decision["time"], datatype=XSD.dateTime))


_SIDES = ("accepted", "rejected")
