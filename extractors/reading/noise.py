"""Dropping contents lines, headers, footers and page numbers, by repetition and position."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from extractors.reading.lines import Line, Page, body_size, rows_of

_PAGE = r"(?:\d{1,4}|[ivxlc]{1,7}|\w{1,4}(?:[-–.]\d{1,4}){1,3})"
_LEADER = re.compile(rf"(?:[.·_] ?[.·_] ?[.·_] ?[.·_]|…|\t)\s*(?:page )?{_PAGE}$", re.I)
_WIDE_GAP_AND_PAGE = re.compile(rf"[^\s.]   +{_PAGE}$")
PAGE_NUMBER = re.compile(rf"[-–—\[ ]*(?:page:? |p\. ?)?{_PAGE}(?: ?(?:of|/) ?\d+)?[-–—\] ]*", re.I)
_NUMBERS = re.compile(r"\d+|\b[ivxlc]+\b")

_MARGIN_ROWS = 6
_MARGIN = 0.16
"""The share of a page's height, at the top and at the bottom, that can hold running text."""
_EDGE = 0.075
"""The share that lies outside any usual body."""


@dataclass(frozen=True)
class _MarginRow:
    lines: list[Line]
    place: tuple[int, int]
    """The top (0) or the bottom (1), and how far from it."""
    set_off: bool
    """Whether a gap, its size or the page's edge marks it as outside the body."""


def is_contents_entry(text: str) -> bool:
    """Whether a line ends in a leader and a page number.

    >>> is_contents_entry("Pitch control . . . . . 27-4"), is_contents_entry("FLAPS ...... SET")
    (True, False)
    """
    return bool(_LEADER.search(text.rstrip()[-40:]))


def denoise(pages: Sequence[Page]) -> list[list[Line]]:
    """The body of each page."""
    size = body_size(line for page in pages for line in page.lines)
    rows = [rows_of(page.lines) for page in pages]
    margins = [
        row
        for page, page_rows in zip(pages, rows, strict=True)
        for row in _margin_rows(page_rows, page.height, size)
    ]
    running = _running(margins, len(pages), size)
    bodies = ([row for row in page_rows if row[0] not in running] for page_rows in rows)
    return [[line for row in _without_contents(body) for line in row] for body in bodies]


def _margin_rows(
    rows: Sequence[list[Line]], height: float | None, size: float
) -> Iterator[_MarginRow]:
    steps = [below[0].top - above[0].top for above, below in pairwise(rows)]
    wide = max(1.3 * min(median(steps or [0]), 2.5 * size), 1.7 * size)
    for side, (ordered, gaps) in enumerate([(rows, steps), (rows[::-1], steps[::-1])]):
        margin = []
        for row in ordered[: min(_MARGIN_ROWS, len(rows) if height else len(rows) // 2)]:
            if height is None:
                distance = abs(row[0].top - ordered[0][0].top)
            else:
                distance = height - row[0].top - row[0].size if side else row[0].top
                if distance > _MARGIN * height:
                    break
            margin.append((row, distance))
        for index, (row, distance) in enumerate(margin):
            set_off = (
                any(gap > wide for gap in gaps[index : len(margin)])
                or row[0].size < 0.95 * size
                or distance < _EDGE * (height or 0)
            )
            yield _MarginRow(row, (side, round(distance / size)), set_off)


def _running(margins: Sequence[_MarginRow], page_count: int, size: float) -> set[Line]:
    """The first line of each row that is a header, a footer or a page number."""
    repeats: dict[tuple[int, str], list[_MarginRow]] = defaultdict(list)
    for row in margins:
        for pattern in {_pattern(line, size) for line in row.lines}:
            repeats[row.place[0], pattern].append(row)
    found = [
        row
        for (_, pattern), rows in repeats.items()
        for row in _repeated(rows, page_count, _is_sentence(pattern))
    ]
    found += [
        row
        for row in margins
        if row.set_off and any(PAGE_NUMBER.fullmatch(line.text) for line in row.lines)
        if len(row.lines) == 1
    ]
    return {row.lines[0] for row in (*found, *_by_position(margins, found, page_count))}


def _by_position(
    margins: Sequence[_MarginRow], running: Sequence[_MarginRow], page_count: int
) -> Iterator[_MarginRow]:
    """Rows that do not repeat, such as a section's name, but stand among those that do."""
    pages_by_place = Counter(
        place for place, _ in {(row.place, row.lines[0].page) for row in running}
    )
    reach: dict[tuple[int, int], int] = {}
    for row in running:
        side = row.lines[0].page, row.place[0]
        reach[side] = max(reach.get(side, 0), row.place[1])
    for row in margins:
        is_further_out = row.place[1] <= reach.get((row.lines[0].page, row.place[0]), -1)
        is_usual_place = row.set_off and 2 * pages_by_place[row.place] > page_count
        if (is_further_out or is_usual_place) and not any(_is_sentence(x.text) for x in row.lines):
            yield row


def _pattern(line: Line, size: float) -> str:
    """A line without the numbers that may change from page to page."""
    text = " ".join(line.text.lower().split())
    numbers_matter = line.size > 1.15 * size or (_is_sentence(text) and "page" not in text)
    return text if numbers_matter else _NUMBERS.sub("#", text)


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and text.count(" ") >= 3


def _repeated(rows: Sequence[_MarginRow], page_count: int, is_sentence: bool) -> list[_MarginRow]:
    """Those of a pattern's rows that come again at their place within two pages."""
    places = {(row.lines[0].page, row.place[1]) for row in rows}
    near = [
        row
        for row in rows
        if any(
            (row.lines[0].page + pages, row.place[1] + shift) in places
            for pages in (-2, -1, 1, 2)
            for shift in (-1, 0, 1)
        )
    ]
    set_off = 2 * sum(row.set_off for row in near) >= len(near)
    outermost = not is_sentence and all(row.place[1] <= 1 for row in near)
    enough = len(near) >= (2 if page_count <= 4 else 3)
    return near if enough and (set_off or outermost) else []


def _without_contents(rows: Sequence[list[Line]]) -> Iterator[list[Line]]:
    texts = ["   ".join(line.text for line in row) for row in rows]
    # Without a leader, only a run of three tells contents from a line that ends in a number.
    numbered = [bool(_WIDE_GAP_AND_PAGE.search(text[-120:])) for text in texts]
    entries = [
        is_contents_entry(text)
        or any(is_contents_entry(line.text) for line in rows[index])
        or any(sum(numbered[at : at + 3]) == 3 for at in range(max(index - 2, 0), index + 1))
        for index, text in enumerate(texts)
    ]
    for index, row in enumerate(rows):
        # An entry too long for one line has its page number on the next.
        wraps = entries[index + 1 : index + 2] == [True] and not texts[index].endswith((".", ":"))
        if not (entries[index] or wraps):
            yield row
