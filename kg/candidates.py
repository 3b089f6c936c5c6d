"""Facts as the gate sees them: a statement, how well it is supported, and how it fared."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from math import inf
from typing import Any

import pyoxigraph as ox

from kg.draft import Draft, Record, Statement
from kg.facts import Result, Status
from kg.literals import from_fields, to_fields
from kg.vocabulary import OK, RDF, XSD, derived

UNCERTAIN = "The extractor is uncertain: the confidence is too low, or the wording unclear."

Rank = tuple[int, float, int, str]


def fact_node(statement: Statement) -> ox.NamedNode:
    return derived("fact", *statement)


def decimal(number: float) -> ox.Literal:
    return ox.Literal(f"{number:.3f}", datatype=XSD.decimal)


@dataclass(frozen=True)
class Candidate:
    """A fact's record in the ledger, and its public face as an `ok:Fact`."""

    node: ox.NamedNode
    record: Record
    draft: Draft

    @staticmethod
    def at(draft: Draft, node: ox.NamedNode) -> "Candidate":
        return Candidate(node, draft.record(node), draft)

    @property
    def statement(self) -> Statement:
        return _statement(self.record["statement"])

    @property
    def exists(self) -> bool:
        """A record may hold nothing but verdicts that wait for their fact."""
        return "statement" in self.record

    @property
    def verdict(self) -> tuple[int, str] | None:
        """The number of the latest decision on it, and the status that this asks for."""
        if "verdicts" not in self.record:
            return None
        number, status = max(self.record["verdicts"]).split()
        return int(number), status

    @property
    def is_rejected(self) -> bool:
        return (verdict := self.verdict) is not None and verdict[1] == "rejected"

    @property
    def status(self) -> Status:
        return "accepted" if self.is_accepted else "rejected" if self.is_rejected else "quarantined"

    @property
    def is_proposed(self) -> bool:
        return "evidence" in self.record

    @property
    def is_certain(self) -> bool:
        return "support" in self.record or self.verdict is not None

    @property
    def is_accepted(self) -> bool:
        return "brings" in self.record

    @property
    def rank(self) -> Rank:
        """Lower is better. A decision outranks any support, and an earlier one a later."""
        decided = verdict[0] if (verdict := self.verdict) else inf
        return (
            -self.record.get("precedence", 0),
            decided,
            -self.record.get("support", 0),
            self.node.value,
        )

    @property
    def brings(self) -> list[Statement]:
        """What an accepted fact put in the graph beside itself: its entities' classes and terms."""
        return [_statement(each) for each in self.record.get("brings", ())]

    @property
    def results(self) -> list[Result]:
        return [Result(*fields) for fields in self.record.get("results", ())]

    def create(self, statement: Statement, precedence: int) -> None:
        """A fact outranks all of a lower precedence, which are checked against it."""
        self.record["statement"] = _fields(statement)
        self.record.update({"precedence": precedence} if precedence else {})
        self.draft.add(self.node, RDF.type, OK.Fact)
        for role, term in zip((RDF.subject, RDF.predicate, RDF.object), statement, strict=True):
            self.draft.add(self.node, role, term)

    def accept(self, brings: Sequence[Statement]) -> None:
        self.record["brings"] = [_fields(statement) for statement in brings]
        self.draft.add(self.node, OK.status, OK.Accepted)

    def quarantine(self, results: Sequence[Result]) -> None:
        """With no results, the fact is quarantined as uncertain."""
        self.record["results"] = [astuple(result) for result in results]
        self.draft.add(self.node, OK.status, OK.Quarantined)
        for reason in {result.message for result in results} or {UNCERTAIN}:
            self.draft.add(self.node, OK.reason, ox.Literal(reason))

    def reject(self) -> None:
        self.record["results"] = []
        self.draft.add(self.node, OK.status, OK.Rejected)

    def reopen(self) -> None:
        if [self.record.pop(outcome, None) for outcome in ("brings", "results")] != [None, None]:
            self.draft.discard(self.node, OK.status, None)
            self.draft.discard(self.node, OK.reason, None)

    def delete(self) -> None:
        for key in self.record.keys() - {"verdicts"}:
            del self.record[key]
        self.draft.discard(self.node, None, None)


def _fields(statement: Statement) -> list[Any]:
    return [to_fields(term) for term in statement]


def _statement(fields: Sequence[Any]) -> Statement:
    subject, predicate, value = map(from_fields, fields)
    return subject, predicate, value
