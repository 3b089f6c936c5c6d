"""One token a line with its tag last, and a blank line between texts: BIO, BMES and their kin."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    entities_of,
    entity,
    numbered_lines,
    one_word,
    relations_of,
)
from extractors.formats.tokens import CHINESE, from_tokens, in_tokens
from kg.errors import OntokeelError

ROW = re.compile(
    r"\s*?(?P<token>\S+|\s(?=\s+\S+\s*$))"  # Chinese sets have rows for their spaces.
    r"(?:\s.*)?[ \t](?:O|(?P<position>[BIMELSU])[-_](?P<label>\S+))\s*"
)
_BIO, _BMES = "BIIB", "BMES"
"""The tags of a span's first, middle and last token, and of a span of one token."""


def read(path: Path, losses: Losses) -> Iterator[Placed]:
    texts = list(_texts(path))
    is_by_character = all(len(row["token"]) == 1 for _, rows in texts for row in rows)
    for place, rows in texts:
        tokens = [row["token"] for row in rows]
        gap = "" if is_by_character else _gap(tokens)
        yield place, from_tokens(tokens, _spans(rows), gap)


def write_bio(records: Sequence[Placed], losses: Losses) -> str:
    return "".join(_rows(records, _BIO, losses))


def write_bmes(records: Sequence[Placed], losses: Losses) -> str:
    return "".join(_rows(records, _BMES, losses))


def _gap(tokens: Sequence[str]) -> str:
    is_chinese = all(len(token) == 1 for token in tokens) and CHINESE.search("".join(tokens))
    return "" if is_chinese else " "


def _texts(path: Path) -> Iterator[tuple[str, list[re.Match[str]]]]:
    for is_text, group in groupby(numbered_lines(path), key=lambda line: _is_row(line[1])):
        if is_text:
            lines = list(group)
            yield lines[0][0], [_row(place, line) for place, line in lines]


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("-DOCSTART-")


def _row(place: str, line: str) -> re.Match[str]:
    if row := ROW.fullmatch(line):
        return row
    raise OntokeelError(f"{place}: the line needs a token, and last a tag such as O or B-Label.")


def _spans(rows: Sequence[re.Match[str]]) -> list[Record]:
    """A tag that has no span to go on with starts one, as in IOB1."""
    spans: list[Record] = []
    open_label = None
    for index, row in enumerate(rows):
        position, label = row["position"] or "O", row["label"]
        if position in "IMEL" and label == open_label:
            spans[-1]["end"] += 1
        elif label:
            spans.append(entity(index, index + 1, label))
        open_label = label if position in "BIM" else None
    return spans


def _rows(records: Sequence[Placed], scheme: str, losses: Losses) -> Iterator[str]:
    for place, record in records:
        losses.add(place, "relations", len(relations_of(record)))
        losses.add_context(place, record)
    unrelated: list[Placed] = [(place, record | {"relations": []}) for place, record in records]
    for place, record in in_tokens(unrelated, losses):
        tokens = record["tokens"]
        if not tokens:
            losses.add(place, "blank texts")
            continue
        if not _gap(tokens):
            losses.add(place, "white space in Chinese texts", "".join(tokens) != record["text"])
        tags = _tags(place, record, scheme, losses)
        yield from (f"{token} {tag}\n" for token, tag in zip(tokens, tags, strict=True))
        yield "\n"


def _tags(place: str, record: Record, scheme: str, losses: Losses) -> list[str]:
    """Of spans that overlap, the longest is kept."""
    first, middle, last, single = tuple(scheme)
    tags = ["O"] * len(record["tokens"])
    for span in sorted(entities_of(record), key=lambda span: span["start"] - span["end"]):
        start, end = span["start"], span["end"]
        if set(tags[start:end]) != {"O"}:
            losses.add(place, "nested or overlapping spans")
            continue
        label = one_word(span["label"], place, losses)
        positions = single if end - start == 1 else first + middle * (end - start - 2) + last
        tags[start:end] = [f"{position}-{label}" for position in positions]
    return tags
