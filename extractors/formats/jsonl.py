"""Our own form. Keys that we do not know pass through."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extractors.formats.records import Losses, Placed, json_lines, read_json

_NEEDS = (
    'it needs a "text" that is a string, "entities" with start, end and label, '
    'and any "relations" with head, tail and label.'
)


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    return read_json(path, lambda record: record, _NEEDS)


def write(records: Sequence[Placed], losses: Losses) -> str:
    return json_lines(record for _, record in records)
