"""What sources propose, and the facts that the graph makes of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

Status = Literal["accepted", "quarantined", "rejected"]
STATUSES: tuple[Status, ...] = get_args(Status)
EVIDENCE_DETAILS = ("section", "article", "row", "sheet", "modality")
"""The fields of evidence that are properties of the core by the same names."""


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
    section: str | None = None
    article: str | None = None
    row: int | None = None
    sheet: str | None = None
    modality: str | None = None
    """That of the act which the fact is about, as this passage has it."""

    @property
    def place(self) -> str:
        within = (
            f"row {self.row}" if self.row else self.article or (self.page and f"page {self.page}")
        )
        return ", ".join(map(str, filter(None, (self.document, self.sheet, within))))

    @property
    def order(self) -> tuple[float, str, int, int, str]:
        """The surest first, and then as they stand in the documents."""
        return -self.confidence, self.document, self.page or 0, self.start or 0, self.quote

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
    """What the dictionary or the same document says that the name stands for."""
    key: str = ""
    """For an entity that is local to a case or a passage: what alone tells it from others."""
    attributes: tuple["Attribute", ...] = ()
    """What comes into the graph with it, as its class does: its case, position or modality."""
    within: str = ""
    """The key of the case or the passage that it is local to."""
    column: int = 0
    """For one that is local to a mention: where in its sentence that starts, from 1."""
    is_corrected: bool = False
    """Whether a reviewer has chosen its class, and for a local entity its label and attributes."""


@dataclass(frozen=True)
class Value:
    """A literal, as it was written."""

    text: str
    datatype: str | None = None
    language: str | None = None


End = Named | Value | str
"""The subject or object of a proposal. A `str` is an IRI."""
Attribute = tuple[str, End]


def end_to_json(end: End) -> Any:
    if isinstance(end, str):
        return end
    fields = {name: value for name, value in vars(end).items() if value or name == "text"}
    if isinstance(end, Named) and end.attributes:
        fields["attributes"] = [[iri, end_to_json(value)] for iri, value in end.attributes]
    return fields


def end_from_json(record: Any) -> End:
    if isinstance(record, str) or "class_iri" not in record:
        return record if isinstance(record, str) else Value(**record)
    attributes = tuple((iri, end_from_json(value)) for iri, value in record.get("attributes", ()))
    return Named(**record | {"attributes": attributes})


@dataclass(frozen=True)
class Proposal:
    subject: End
    predicate: str
    object: End
    evidence: Evidence
    certain: bool = True
    decision: int = 0
    """The number of the decision that it comes from, if a reviewer made it."""
    verdict: Status | None = None
    """With one, it is no evidence for the fact that its names give, but a decision on it."""

    @property
    def homes(self) -> frozenset[str]:
        """The scope of its entities, and the keys of the cases and passages that they are in."""
        ends = (end for end in (self.subject, self.object) if isinstance(end, Named))
        return frozenset(home for end in ends for home in (end.scope, end.within or end.scope))

    def to_json(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value or name == "certain"}
        ends = {"subject": end_to_json(self.subject), "object": end_to_json(self.object)}
        return given | ends | {"evidence": vars(self.evidence)}

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> "Proposal":
        ends = {role: end_from_json(record[role]) for role in ("subject", "object")}
        fields: dict[str, Any] = {**record, **ends, "evidence": Evidence(**record["evidence"])}
        return Proposal(**fields)


@dataclass(frozen=True)
class Source:
    """All that one document proposes: the unit of change."""

    document: str
    proposals: Sequence[Proposal]
    page_texts: Mapping[int, str] = field(default_factory=dict)
    passages: Sequence[tuple[Evidence, frozenset[str]]] = ()
    """Each sentence, also one that gave no fact, with its scope, its key and its case's."""
    origin: Mapping[str, Any] = field(default_factory=dict)
    """What the run that read it wants to know of it later."""

    def to_json(self) -> dict[str, Any]:
        return {
            "document": self.document,
            "proposals": [each.to_json() for each in self.proposals],
            "page_texts": list(self.page_texts.items()),
            "passages": [[vars(evidence), sorted(keys)] for evidence, keys in self.passages],
            "origin": self.origin,
        }

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> "Source":
        return Source(
            record["document"],
            list(map(Proposal.from_json, record["proposals"])),
            dict(record["page_texts"]),
            [(Evidence(**evidence), frozenset(keys)) for evidence, keys in record["passages"]],
            record["origin"],
        )

    def placed(self, proposal: Proposal) -> Proposal | None:
        """A proposal from another version of the document, if this one has its passage too."""
        old = proposal.evidence
        places = [
            new for new, homes in self._by_quote.get(old.quote, ()) if proposal.homes <= homes
        ]
        if not places:
            return None
        new = min(places, key=lambda new: (new.page, new.start) != (old.page, old.start))
        kept = {name: getattr(old, name) for name in ("extractor", "confidence", "modality")}
        return replace(proposal, evidence=replace(new, **kept))

    @cached_property
    def _by_quote(self) -> dict[str, list[tuple[Evidence, frozenset[str]]]]:
        by_quote: dict[str, list[tuple[Evidence, frozenset[str]]]] = {}
        for passage in [*self.passages, *((p.evidence, p.homes) for p in self.proposals)]:
            by_quote.setdefault(passage[0].quote, []).append(passage)
        return by_quote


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
    """The surest first, of those that have a passage."""
    decided_by: str | None = None
    decided_at: str | None = None

    def __str__(self) -> str:
        triple = f"{self.subject} {self.predicate} {self.object}"
        return f"{triple} [{self.modality}]" if self.modality else triple

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"evidence": [dict(vars(each)) for each in self.evidence]}


@dataclass(frozen=True, order=True)
class Result:
    """One result of SHACL validation. Its terms are in Turtle without prefixes, or empty."""

    focus: str
    path: str
    value: str
    severity: str
    constraint: str
    shape: str
    message: str
    messages: str = ""
    """The shape's own, in all their languages, as a list of objects in Turtle."""
    query: str = ""
    """The SPARQL-based constraint that gave it."""

    def message_in(self, language: str) -> str:
        import pyoxigraph as ox

        triples = f"[] a {self.messages} ." if self.messages else ""
        texts: Any = (quad.object for quad in ox.parse(triples, ox.RdfFormat.TURTLE))
        return next((each.value for each in texts if each.language == language), self.message)

    @property
    def is_violation(self) -> bool:
        return not self.severity.endswith(("#Warning>", "#Info>"))


@dataclass(frozen=True)
class Finding:
    """A validation result, with the fact that is to blame if there is one."""

    result: Result
    focus_label: str
    fact: Fact | None = None
    document: str | None = None
    """Where there is no fact: the file that describes the focus node."""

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
