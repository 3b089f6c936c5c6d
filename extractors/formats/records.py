"""What all forms share: our record, its checks, and the count of what a form cannot keep."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError
from kg.text_files import read_text

Record = dict[str, Any]
"""One text, as our JSON lines have it."""
Placed = tuple[str, Record]
"""A record, and its place for messages."""

LINE_BREAK = re.compile(r"\r\n?|\n")
_CONTEXT_KEYS = ("role", "case", "scenario")
_NOT_SPACE = re.compile(r"\S")


@dataclass(frozen=True)
class Loss:
    """One kind of thing that was left out or changed."""

    what: str
    count: int
    first: str
    """The place of the first."""

    def __str__(self) -> str:
        return f"Not kept: {self.what} ({self.count}, the first at {self.first})."


@dataclass
class Losses:
    _counts: Counter[str] = field(default_factory=Counter)
    _firsts: dict[str, str] = field(default_factory=dict)

    def add(self, place: str, what: str, count: int = 1) -> None:
        if count:
            self._counts[what] += count
            self._firsts.setdefault(what, place)

    def add_context(self, place: str, record: Record) -> None:
        for key in context_of(record):
            self.add(place, f'the "{key}" of texts')

    def __iter__(self) -> Iterator[Loss]:
        return (Loss(what, self._counts[what], place) for what, place in self._firsts.items())


class RecordError(Exception):
    """A fault in one record. `reading` adds the place."""


@contextmanager
def reading(place: str, needs: str) -> Iterator[None]:
    """Name the place of a faulty record, and say what it needs if its shape is wrong."""
    try:
        yield
    except RecordError as error:
        raise OntokeelError(f"{place}: {error}") from error
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise OntokeelError(f"{place}: {needs}") from error


def entity(start: int, end: int, label: str) -> Record:
    return {"start": start, "end": end, "label": label}


def relation(head: int, tail: int, label: str) -> Record:
    return {"head": head, "tail": tail, "label": label}


def labelled(text: str, entities: Iterable[Record], relations: Iterable[Record] = ()) -> Record:
    return {"text": text, "entities": list(entities), "relations": list(relations)}


def entities_of(record: Record) -> list[Record]:
    return list(record.get("entities", ()))


def relations_of(record: Record) -> list[Record]:
    return list(record.get("relations", ()))


def words_of(text: str, span: Record) -> str:
    return text[span["start"] : span["end"]]


def context_of(record: Record) -> Record:
    return {key: record[key] for key in _CONTEXT_KEYS if record.get(key) is not None}


def details_of(record: Record, id_from: str = "id", id_to: str = "id") -> Record:
    """The id, under the name that the other form has for it, and the role, case and scenario."""
    return ({id_to: record[id_from]} if id_from in record else {}) | context_of(record)


def index_of(indexes: Mapping[Any, int], key: object) -> int:
    """The entity that a relation's end points at."""
    if key not in indexes:
        raise RecordError(f"a relation points at the span {key}, which is not there.")
    return indexes[key]


def is_quoted(text: str, span: Record, quote: str) -> bool:
    """Tools rewrite the white space in quotes, so that alone may differ."""
    return words_of(text, span).split() == quote.split()


def check_span(text: str, span: Record, quote: str | None = None) -> None:
    start, end = span["start"], span["end"]
    if type(start) is not int or type(end) is not int:
        raise RecordError(f"the offsets {start!r} and {end!r} must be whole numbers.")
    if not 0 <= start < end <= len(text):
        raise RecordError(f"the span {start}-{end} is empty or lies outside the text.")
    if quote is not None and not is_quoted(text, span, quote):
        raise RecordError(
            f'the span {start}-{end} quotes "{quote}", but the text has "{words_of(text, span)}" '
            "there. Was the text edited after it was labelled?"
        )


def checked(record: Record) -> Record:
    """The record, once its spans lie in its text and its relations join its spans."""
    entities, relations = entities_of(record), relations_of(record)
    record["text"].encode()
    for span in entities:
        check_span(record["text"], span)
    for end in (link[key] for link in relations for key in ("head", "tail")):
        if type(end) is not int or not 0 <= end < len(entities):
            raise RecordError(f"a relation points at entity {end!r}, which is not there.")
    for each in entities + relations:
        if not isinstance(each["label"], str) or not each["label"].strip():
            raise RecordError(f"a span or relation has {each['label']!r} in place of a label.")
        if not isinstance(each.get("confidence", 1), int | float):
            raise RecordError(f"the confidence {each['confidence']!r} must be a number.")
    return record


def keeping(
    placed: Placed, spans: Sequence[Record | None], why: str, losses: Losses
) -> tuple[list[Record], list[Record]]:
    """The spans that are not None, and the record's relations between them, renumbered."""
    place, record = placed
    kept = {old: span for old, span in enumerate(spans) if span is not None}
    new = {old: index for index, old in enumerate(kept)}
    relations = [
        link | {"head": new[link["head"]], "tail": new[link["tail"]]}
        for link in relations_of(record)
        if link["head"] in new and link["tail"] in new
    ]
    losses.add(place, why, len(spans) - len(kept))
    losses.add(place, f"relations of {why}", len(relations_of(record)) - len(relations))
    return list(kept.values()), relations


def one_word(label: str, place: str, losses: Losses) -> str:
    """The label, for forms in which white space ends it."""
    word = re.sub(r"\s", "_", label)
    losses.add(place, "spaces in labels, now underscores", word != label)
    return word


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(LINE_BREAK.split(read_text(path)), 1):
        yield f"{path}:{number}", line


def json_items(path: Path, noun: str = "record") -> Iterator[tuple[str, Any]]:
    """The members of a JSON array, or JSON values in a row: one a line, or laid out."""
    text = LINE_BREAK.sub("\n", read_text(path))
    decoder, start, end, line = json.JSONDecoder(parse_float=_number), 0, 0, 1
    while found := _NOT_SPACE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A line that is cut short is only noticed on the next one.
            at = error.lineno if text.startswith(("[", "{\n"), start) else line
            raise OntokeelError(f"{path}:{at}: this is not whole JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise OntokeelError(f"{path}:{line}: this JSON is too deep or too long.") from error
        if isinstance(value, list):
            yield from ((f"{path}, {noun} {n}", item) for n, item in enumerate(value, 1))
        else:
            yield f"{path}:{line}", value


def _number(spelling: str) -> float:
    """Data frames write the offset 4 as 4.0."""
    number = float(spelling)
    return int(number) if number.is_integer() else number


def read_json(path: Path, parse: Callable[[Record], Record], needs: str) -> Iterator[Placed]:
    for place, item in json_items(path):
        with reading(place, needs):
            record = checked(parse(item))
        yield place, record


def json_lines(items: Iterable[Record]) -> str:
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


def json_array(items: Iterable[Record]) -> str:
    return "[\n" + ",\n".join(json.dumps(item, ensure_ascii=False) for item in items) + "\n]\n"
