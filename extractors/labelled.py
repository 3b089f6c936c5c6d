"""Labelled text: what extractors give, models learn from and scores are counted on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from kg.errors import OntokeelError, did_you_mean
from kg.schema import Schema


@dataclass(frozen=True, order=True)
class Mention:
    """A span that names an entity. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    label: str
    confidence: float = 1.0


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

    def words_of(self, index: int) -> str:
        mention = self.entities[index]
        return self.text[mention.start : mention.end]

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "entities": [asdict(mention) for mention in self.entities],
            "relations": [asdict(link) for link in self.relations],
        } | ({"role": self.role} if self.role else {})


class Extractor(Protocol):
    """Labels texts, each by itself: no text's result depends on its neighbours."""

    name: str
    min_confidence: float
    notes: Sequence[str]
    """What a user should know of how it fits the ontology."""

    def label(self, texts: Sequence[str]) -> Iterator[Labelled]: ...


def parse_labelled(record: dict[str, Any], schema: Schema | None, place: str) -> Labelled:
    """A record that `extractors.formats` has read. Its labels must belong to any schema given."""
    text = Labelled(
        record["text"],
        tuple(Mention(m["start"], m["end"], m["label"]) for m in record.get("entities", ())),
        tuple(Link(k["head"], k["tail"], k["label"]) for k in record.get("relations", ())),
        record.get("role"),
    )
    if schema:
        _check_known("class", (mention.label for mention in text.entities), schema.classes, place)
        _check_known("relation", (link.label for link in text.relations), schema.relations, place)
    return text


def _check_known(kind: str, labels: Iterable[str], known: Collection[str], place: str) -> None:
    for label in (label for label in labels if label not in known):
        hint = did_you_mean(label, known)
        raise OntokeelError(f"{place}: the ontology has no {kind} {label} to extract.{hint}")
