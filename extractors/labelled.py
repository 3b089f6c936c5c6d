"""Labelled text: what extractors give, models learn from and scores are counted on."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

from kg.errors import OntokeelError, did_you_mean
from kg.schema import Schema
from kg.text_files import read_text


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

    def label(self, texts: Sequence[str]) -> Iterator[Labelled]: ...


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object, which is sure to have a `text`."""
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        if not line.strip():
            continue
        place = f"{path}:{number}"
        try:
            record = json.loads(line)
            record["text"].encode()
        except json.JSONDecodeError as error:
            raise OntokeelError(f"{place}: this is not one JSON object ({error.msg}).") from error
        except (TypeError, KeyError, AttributeError, UnicodeError, RecursionError) as error:
            raise OntokeelError(f'{place}: the line needs a "text" that is a string.') from error
        yield place, record


def read_labelled(path: Path, schema: Schema) -> list[Labelled]:
    """Read JSON lines whose labels all belong to the schema."""
    texts = [parse_labelled(record, schema, place) for place, record in read_json_lines(path)]
    if not texts:
        raise OntokeelError(f"{path}: it holds no labelled text.")
    return texts


def parse_labelled(record: dict[str, Any], schema: Schema, place: str) -> Labelled:
    try:
        entities = tuple(
            Mention(int(entity["start"]), int(entity["end"]), str(entity["label"]))
            for entity in record["entities"]
        )
        relations = tuple(
            Link(int(relation["head"]), int(relation["tail"]), str(relation["label"]))
            for relation in record.get("relations", ())
        )
    except (KeyError, TypeError, ValueError) as error:
        raise OntokeelError(
            f'{place}: it needs "entities", each with start, end and label, '
            'and may have "relations", each with head, tail and label.'
        ) from error
    text = Labelled(record["text"], entities, relations, record.get("role"))
    for fault in _faults(text, schema):
        raise OntokeelError(f"{place}: {fault}")
    return text


def _faults(text: Labelled, schema: Schema) -> Iterator[str]:
    for mention in text.entities:
        if not 0 <= mention.start < mention.end <= len(text.text):
            yield f"the span {mention.start}-{mention.end} is empty or lies outside the text."
        if mention.label not in schema.classes:
            hint = did_you_mean(mention.label, schema.classes)
            yield f"the ontology has no class {mention.label} to extract.{hint}"
    for link in text.relations:
        if not {link.head, link.tail} <= set(range(len(text.entities))):
            yield f"the {link.label} relation points at an entity that the line does not have."
        if link.label not in schema.relations:
            hint = did_you_mean(link.label, schema.relations)
            yield f"the ontology has no relation {link.label} to extract.{hint}"
