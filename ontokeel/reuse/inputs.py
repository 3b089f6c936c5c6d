"""The JSON lines that `reuse` takes besides reports: new problems, and texts with keyphrases."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extractors.formats.records import json_items
from extractors.reuse.words import stems_of
from kg.errors import OntokeelError
from kg.scripts import language_of

_LONGEST = 1_000_000


@dataclass(frozen=True)
class Problem:
    id: Any
    text: str
    candidates: list[str] | None


def check_description(text: str, place: str = "") -> None:
    if len(text) > _LONGEST:
        raise OntokeelError(f"{place}the description has more than {_LONGEST:,} characters.")
    if language_of(text) != "en":
        raise OntokeelError(f"{place}the description is not in English, as the library is.")
    if not stems_of(text):
        raise OntokeelError(f"{place}the description is empty. Give a summary of the incident.")


def read_problems(path: Path) -> list[Problem]:
    problems = []
    for number, (place, record) in enumerate(_records(path), 1):
        text, candidates = _text(record, "problem", place), record.get("candidates")
        check_description(text, f"{place}: ")
        if candidates is not None:
            candidates = _texts(record, "candidates", place)
        problems.append(Problem(record.get("id", number), text, candidates))
    return problems


def read_keyphrased(path: Path) -> list[tuple[str, list[str]]]:
    return [
        (_text(record, "text", place), _texts(record, "keyphrases", place))
        for place, record in _records(path)
    ]


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    records = list(json_items(path))
    if not records:
        raise OntokeelError(f"{path}: it is empty.")
    for place, record in records:
        if not isinstance(record, dict):
            raise OntokeelError(f"{place}: this is not a JSON object.")
        yield place, {key.lower(): value for key, value in record.items()}


def _text(record: dict[str, Any], key: str, place: str) -> str:
    if not isinstance(text := record.get(key), str):
        raise OntokeelError(f'{place}: it has no "{key}" that is text.')
    return text


def _texts(record: dict[str, Any], key: str, place: str) -> list[str]:
    texts = record.get(key)
    if not isinstance(texts, list) or not all(isinstance(each, str) for each in texts):
        raise OntokeelError(f'{place}: "{key}" must be a list of texts.')
    return texts
