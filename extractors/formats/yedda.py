"""YEDDA's inline marks, one text a line: `[@words#Label*]`, or `[$words#Label*]` if suggested."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    RecordError,
    checked,
    entities_of,
    entity,
    labelled,
    numbered_lines,
    reading,
    relations_of,
)

MARK = re.compile(r"\[[@$]|#(?P<label>[^#\[\]]+)\*\]")
_NEEDS = "a mark is not both opened and closed. YEDDA's marks read [@words#Label*]."


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    for place, line in numbered_lines(path):
        if line.strip():
            with reading(place, _NEEDS):
                record = checked(_parse(line))
            yield place, record


def write(records: Sequence[Placed], losses: Losses) -> str:
    lines = []
    for place, record in records:
        text, spans = re.sub(r"[\r\n]", " ", record["text"]), _nesting(entities_of(record))
        line = _render(text, spans)
        if not text.strip() or MARK.search(text) or not _reads_back(line, text):
            losses.add(place, "texts that are blank, or clash with YEDDA's marks")
            continue
        losses.add(place, "line breaks, now spaces, in texts", text != record["text"])
        losses.add(place, "spans that cross another", len(entities_of(record)) - len(spans))
        losses.add(place, "relations", len(relations_of(record)))
        losses.add_context(place, record)
        lines.append(line + "\n")
    return "".join(lines)


def _parse(line: str) -> Record:
    text, at = "", 0
    entities: list[Record] = []
    opened: list[Record] = []
    for mark in MARK.finditer(line):
        text, at = text + line[at : mark.start()], mark.end()
        if mark["label"]:
            opened.pop().update(end=len(text), label=mark["label"])
        else:
            entities.append(entity(len(text), len(text), ""))
            opened.append(entities[-1])
    if opened:
        raise RecordError(_NEEDS)
    return labelled(text + line[at:], entities)


def _nesting(spans: Sequence[Record]) -> list[Record]:
    """Outer spans before inner ones, and without those that cross an earlier one."""
    kept: list[Record] = []
    for span in sorted(spans, key=lambda span: (span["start"], -span["end"])):
        if not any(span["start"] < other["end"] < span["end"] for other in kept):
            kept.append(span)
    return kept


def _render(text: str, spans: Sequence[Record]) -> str:
    characters = list(text)
    for span in reversed(spans):
        characters[span["start"]] = "[@" + characters[span["start"]]
        characters[span["end"] - 1] += f"#{span['label']}*]"
    return "".join(characters)


def _reads_back(line: str, text: str) -> bool:
    """The form has no escapes, so a label can spoil its own mark."""
    try:
        return bool(_parse(line)["text"] == text) and not re.search(r"[\r\n]", line)
    except (RecordError, IndexError):
        return False
