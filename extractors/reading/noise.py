"""Dropping contents lines, headers, footers and page numbers, by repetition and position."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from extractors.reading.contents import PAGE, without_contents
from extractors.reading.lines import Line, Page, body_size, rows_of

_PAGE_NUMBER = re.compile(rf"[-–—\[ ]*(page:? |p\. ?)?{PAGE}(?: ?(?:of|/) ?\d+)?[-–—\] ]*", re.I)
_REVISION_MARKS = frozenset("R|")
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
    is_outside: bool
    """Whether its size or its nearness to the edge is not that of the body."""
    has_gap: bool
    """Whether a wide gap parts it, or the rows next to it, from the body."""

    @property
    def set_off(self) -> bool:
        return self.is_outside or self.has_gap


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
    bodies = [[_unmarked(row) for row in page_rows if row[0] not in running] for page_rows in rows]
    return list(without_contents(bodies))


def _unmarked(row: list[Line]) -> list[Line]:
    return row[1:] if len(row) > 1 and row[0].text in _REVISION_MARKS else row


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
            is_outside = row[0].size < 0.95 * size or distance < _EDGE * (height or 0)
            has_gap = any(gap > wide for gap in gaps[index : len(margin)])
            yield _MarginRow(row, (side, round(distance / size)), is_outside, has_gap)


def _running(margins: Sequence[_MarginRow], page_count: int, size: float) -> set[Line]:
    """The first line of each row that is a header, a footer or a page number."""
    repeats: dict[tuple[int, str], list[_MarginRow]] = defaultdict(list)
    for row in margins:
        for pattern in {_pattern(line, size, row.is_outside) for line in row.lines}:
            repeats[row.place[0], pattern].append(row)
    found = [
        row
        for (_, pattern), rows in repeats.items()
        for row in _repeated(rows, page_count, _is_sentence(pattern))
    ]
    found += filter(_is_plainly_running, margins)
    return {row.lines[0] for row in (*found, *_by_position(margins, found, page_count))}


def _is_plainly_running(row: _MarginRow) -> bool:
    """What a document too short for repetition still shows: page numbers and split headers."""
    numbers = [number for line in row.lines if (number := _PAGE_NUMBER.fullmatch(line.text))]
    if numbers and (len(row.lines) == 1 or numbers[0][1]):
        return row.set_off
    is_split = len(row.lines) > 1 and not any(_is_sentence(line.text) for line in row.lines)
    return is_split and row.is_outside and row.has_gap and row.place[1] <= 5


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


def _pattern(line: Line, size: float, is_outside: bool) -> str:
    """A line without the numbers that may change from page to page."""
    text = " ".join(line.text.lower().split())
    numbers_matter = line.size > 1.15 * size or (_is_sentence(text) and not is_outside)
    return text if numbers_matter else _NUMBERS.sub("#", text)


def _is_sentence(text: str) -> bool:
    return text.endswith(tuple("。！？；")) or (text.endswith(".") and text.count(" ") >= 3)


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
