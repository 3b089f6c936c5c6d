"""What sources propose, and the facts that the graph makes of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Status = Literal["accepted", "quarantined", "rejected"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Evidence:
    """The passage that states a fact. A loaded fact has a document, and no place in it."""

    document: str
    page: int | None
    start: int | None
    end: int | None
    quote: str
    scenario: str | None
    extractor: str
    confidence: float

    @property
    def place(self) -> str:
        return f"{self.document}, page {self.page}" if self.page else self.document

    def __str__(self) -> str:
        return f"“{' '.join(self.quote.split())}” ({self.place})"


@dataclass(frozen=True)
class Named:
    """An entity as a text names it. Which entity that is, the store decides."""

    text: str
    class_iri: str
    domain: str
    scope: str = ""
    long_form: str = ""
    """What the same document says that the name stands for."""


@dataclass(frozen=True)
class Value:
    """A literal, as it was written."""

    text: str
    datatype: str | None = None
    language: str | None = None


End = Named | Value | str
"""The subject or object of a proposal. A `str` is an IRI."""


@dataclass(frozen=True)
class Proposal:
    subject: End
    predicate: str
    object: End
    evidence: Evidence
    certain: bool = True

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(part, "__dict__", part) for key, part in vars(self).items()}

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> "Proposal":
        subject, value = (
            end if isinstance(end, str) else Named(**end) if "class_iri" in end else Value(**end)
            for end in (record["subject"], record["object"])
        )
        evidence = Evidence(**record["evidence"])
        return Proposal(subject, record["predicate"], value, evidence, record["certain"])


@dataclass(frozen=True)
class Source:
    """All that one document proposes: the unit of change."""

    document: str
    proposals: Sequence[Proposal]
    page_texts: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Fact:
    id: str
    subject: str
    subject_iri: str
    predicate: str
    object: str
    object_iri: str | None
    status: Status
    confidence: float
    modality: str | None
    reasons: list[str]
    evidence: list[Evidence]
    """The surest first."""

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"evidence": [dict(vars(each)) for each in self.evidence]}


@dataclass(frozen=True, order=True)
class Result:
    """One result of SHACL validation. Its terms are in N-Triples syntax, or empty."""

    focus: str
    path: str
    value: str
    severity: str
    constraint: str
    shape: str
    message: str

    @property
    def is_violation(self) -> bool:
        return not self.severity.endswith(("#Warning>", "#Info>"))


@dataclass(frozen=True)
class Finding:
    """A validation result, with the fact that it put in quarantine if it did."""

    result: Result
    focus_label: str
    fact: Fact | None = None

    def __str__(self) -> str:
        if self.fact is None:
            return f"{self.focus_label}: {self.result.message}"
        return f"{self.fact}: {self.result.message} {self.fact.evidence[0]}"


@dataclass(frozen=True)
class Outcome:
    """How the facts of some documents stand."""

    counts: Counter[Status] = field(default_factory=Counter)
    checked: int = 0
    """How many entities those facts are about."""
    findings: list[Finding] = field(default_factory=list)
    uncertain: list[Fact] = field(default_factory=list)
    displaced: int = 0
    """How many accepted facts of other documents the change has put in quarantine."""
    has_idle_shapes: bool = False
    """Whether a file of shapes that came with the change matches no node."""
