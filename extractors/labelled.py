"""Labelled text: what extractors give, models learn from and scores are counted on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from kg.errors import OntokeelError, did_you_mean
from kg.schema import Schema
from kg.steering import Steering

REQUIRED, PERMITTED, FORBIDDEN = MODALITIES = ("required", "permitted", "forbidden")
DOUBTED = 0.5
"""The factor on the confidence of what one side found and the other has reason to doubt."""


@dataclass(frozen=True, order=True)
class Mention:
    """A span that names an entity. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    label: str
    confidence: float = 1.0
    modality: str | None = field(default=None, compare=False)
    """For an act: whether it is required, permitted or forbidden."""
    name: str | None = field(default=None, compare=False)
    """What it stands for, where its case has named that more fully."""


@dataclass(frozen=True, order=True)
class Link:
    """A relation between two mentions of one text, given by their indexes."""

    head: int
    tail: int
    label: str
    confidence: float = 1.0


@dataclass(frozen=True)
class Labelled:
    text: str
    entities: tuple[Mention, ...] = ()
    relations: tuple[Link, ...] = ()
    role: str | None = None
    """The class of the sentence as a whole."""
    role_confidence: float = 1.0
    case: str | None = None
    """Neighbouring texts of one case are each other's context."""
    unread: str | None = None
    """Why it was not labelled."""

    def words_of(self, index: int) -> str:
        mention = self.entities[index]
        return self.text[mention.start : mention.end]

    def name_of(self, index: int) -> str:
        return self.entities[index].name or self.words_of(index)

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "entities": [_given(asdict(mention)) for mention in self.entities],
            "relations": [asdict(link) for link in self.relations],
        } | _given({"role": self.role, "skipped": self.unread})


class Extractor(Protocol):
    """Labels texts. Only a role depends on a text's neighbours, and only on those of its case."""

    name: str
    notes: Sequence[str]
    """What a user should know of how it fits the ontology."""

    def min_confidence(self, text: str) -> float:
        """Below this, what it finds in a text is uncertain."""

    def label(
        self, texts: Sequence[str], cases: Sequence[str | None] = ()
    ) -> Iterator[Labelled]: ...


def labelled_anew(extractor: Extractor, texts: Sequence[Labelled]) -> list[Labelled]:
    return list(extractor.label([each.text for each in texts], [each.case for each in texts]))


def parse_labelled(record: dict[str, Any], schema: Schema | None, place: str) -> Labelled:
    """A record that `extractors.formats` has read. Its labels must belong to any schema given."""
    text = Labelled(
        record["text"],
        tuple(
            Mention(m["start"], m["end"], m["label"], modality=m.get("modality"))
            for m in record.get("entities", ())
        ),
        tuple(Link(k["head"], k["tail"], k["label"]) for k in record.get("relations", ())),
        record.get("role"),
        case=case_of(record),
    )
    _check_known("modality", filter(None, (m.modality for m in text.entities)), MODALITIES, place)
    if schema:
        _check_known("class", (mention.label for mention in text.entities), schema.classes, place)
        _check_known("relation", (link.label for link in text.relations), schema.relations, place)
        # Any other role is free to mean "none of these".
        if text.role and did_you_mean(text.role, roles := Steering(schema).roles):
            _check_known("role", [text.role], roles, place)
    return text


def case_of(record: dict[str, Any]) -> str | None:
    return None if record.get("case") in (None, "") else str(record["case"])


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _check_known(kind: str, labels: Iterable[str], known: Collection[str], place: str) -> None:
    for label in (label for label in labels if label not in known):
        hint = did_you_mean(label, known)
        raise OntokeelError(f"{place}: the ontology has no {kind} {label} to extract.{hint}")
