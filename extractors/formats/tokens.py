"""Between offsets in a text and the tokens that some forms count in."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from extractors.formats.records import (
    Losses,
    Placed,
    Record,
    RecordError,
    entities_of,
    keeping,
    labelled,
)
from kg.scripts import HAN

CHINESE = re.compile(f"[\u3000-\u30ff{HAN}\uff00-\uffef\U00020000-\U000323af]")
_BETWEEN_SPACES = re.compile(r"\S+")
_WORD_OR_MARK = re.compile(r"\w+|\S")
_CHARACTER = re.compile(r"\S")


def from_tokens(tokens: Sequence[str], spans: Sequence[Record], gap: str = " ") -> Record:
    """The joined text, with the spans counted in its characters."""
    starts = list(accumulate((len(token) + len(gap) for token in tokens), initial=0))
    for span in spans:
        if not 0 <= span["start"] < span["end"] <= len(tokens):
            raise RecordError(
                f"the span {span['start']}-{span['end']} is empty "
                f"or lies outside the {len(tokens)} tokens."
            )
    return labelled(
        gap.join(tokens),
        (s | {"start": starts[s["start"]], "end": starts[s["end"]] - len(gap)} for s in spans),
    )


def in_tokens(records: Sequence[Placed], losses: Losses) -> Iterator[Placed]:
    """The records with their `tokens`, and with their spans counted in these."""
    is_split = _is_split([record for _, record in records])
    for place, record in records:
        fine = _CHARACTER if CHINESE.search(record["text"]) else _WORD_OR_MARK
        tokens = list((_BETWEEN_SPACES if is_split else fine).finditer(record["text"]))
        spans = _counted_in(tokens, entities_of(record))
        entities, relations = keeping((place, record), spans, "spans off token borders", losses)
        words = [token[0] for token in tokens]
        yield place, record | {"tokens": words, "entities": entities, "relations": relations}


def _is_split(records: Sequence[Record]) -> bool:
    """Whether the texts are tokens with spaces between, as those read from tokens are."""
    spans = [
        span
        for record in records
        for span in _counted_in(list(_BETWEEN_SPACES.finditer(record["text"])), entities_of(record))
    ]
    return bool(spans) and all(spans) and any(" " in record["text"] for record in records)


def _counted_in(tokens: Sequence[re.Match[str]], spans: Sequence[Record]) -> list[Record | None]:
    starts = {token.start(): index for index, token in enumerate(tokens)}
    ends = {token.end(): index for index, token in enumerate(tokens, 1)}
    return [
        span | {"start": starts[span["start"]], "end": ends[span["end"]]}
        if span["start"] in starts and span["end"] in ends
        else None
        for span in spans
    ]
