"""Offsets that count something other than code points."""

import re
from collections.abc import Sequence
from itertools import accumulate, product

from extractors.formats.records import Record, is_quoted

_CRLF_OR_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)


def code_point_offsets(text: str, *, utf16: bool, crlf_as_one: bool = False) -> dict[int, int]:
    """Our offset for each of another tool's.

    >>> code_point_offsets("a🔧b", utf16=True)
    {0: 0, 1: 1, 3: 2, 4: 3}
    """
    units = _CRLF_OR_CHARACTER.findall(text) if crlf_as_one else list(text)
    theirs = accumulate((2 if utf16 and unit > "\uffff" else 1 for unit in units), initial=0)
    return dict(zip(theirs, accumulate(map(len, units), initial=0), strict=True))


def as_quoted(text: str, spans: Sequence[Record], quotes: Sequence[str | None]) -> list[Record]:
    """The spans in code points, by the way of counting that fits most of their quotes."""

    def fit(moved: Sequence[Record]) -> int:
        pairs = zip(moved, quotes, strict=True)
        return sum(quote is None or is_quoted(text, span, quote) for span, quote in pairs)

    if fit(spans) == len(spans):
        return list(spans)
    countings = (
        code_point_offsets(text, utf16=utf16, crlf_as_one=crlf_as_one)
        for utf16, crlf_as_one in product((False, True), repeat=2)
    )
    return max(([_moved(span, ours) for span in spans] for ours in countings), key=fit)


def _moved(span: Record, ours: dict[int, int]) -> Record:
    return span | {key: ours.get(span[key], span[key]) for key in ("start", "end")}
