"""Putting a page's lines in reading order, whatever order the file has them in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from extractors.reading.blocks import MARKER
from extractors.reading.lines import WIDE_GAP, Line, rows_of

_NARROWEST_PROSE = 14
"""In characters. Anything narrower beside other text is a table's cell or a list's marker."""
_STRETCHED_GAP = 2
"""In font sizes: the widest gap that justification makes between words."""


@dataclass(frozen=True)
class _Band:
    """A stretch of the page: lines on either side of a gutter, then lines that cross it."""

    left: list[Line]
    right: list[Line]
    across: list[Line]

    @property
    def rows_side_by_side(self) -> int:
        sides = (self.left, self.right)
        if not all(sides) or self.right[0].top > self.left[-1].top + self.left[-1].size:
            return 0
        is_prose = all(
            median(len(line.text) for line in side) >= _NARROWEST_PROSE for side in sides
        )
        has_sentences = any(re.search(r"[.,;。，]|\bthe\b", x.text, re.I) for x in self.left)
        return min(map(len, sides)) if is_prose and has_sentences and len(self.left) > 1 else 0


def columns_of(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The page's columns in reading order, each from the top."""
    lines = _mended([line for row in rows_of(lines) for line in row], WIDE_GAP)
    first_end = min((line.right for line in lines), default=0)
    edges = Counter(round(line.left) for line in lines if line.left > first_end)
    splits = [_bands(lines, edge - 1) for edge, _ in edges.most_common(8)]
    best = max(splits, key=lambda bands: sum(b.rows_side_by_side for b in bands), default=[])
    if not any(band.rows_side_by_side for band in best):
        if lines:
            yield _mended(lines, _STRETCHED_GAP)
        return
    single: list[Line] = []
    for band in best:
        if band.rows_side_by_side:
            left, below = _part_at_foot(band)
            for part in (single, left, band.right):
                yield from columns_of(part)
            single = below
        else:
            single += band.left + band.right
        single += band.across
    yield from columns_of(single)


def _bands(lines: Sequence[Line], gutter: float) -> list[_Band]:
    bands = [_Band([], [], [])]
    for line in lines:
        if line.left < gutter < line.right:
            bands[-1].across.append(line)
            continue
        if bands[-1].across:
            bands.append(_Band([], [], []))
        (bands[-1].left if line.left < gutter else bands[-1].right).append(line)
    return bands


def _part_at_foot(band: _Band) -> tuple[list[Line], list[Line]]:
    """A short line under both columns, such as a heading, belongs to the wide text after it."""
    *column, last = band.left
    floor = max(column[-1].top, band.right[-1].top) + 1.7 * last.size
    return (column, [last]) if band.across and last.top > floor else (band.left, [])


def _mended(lines: Sequence[Line], widest_gap: float) -> list[Line]:
    """Rejoin a marker and its item, and what a subscript or justification has parted."""
    mended = list(lines[:1])
    for line in lines[1:]:
        last = mended[-1]
        gap = (line.left - last.right) / max(line.size, last.size)
        is_bare = bool(re.fullmatch(r"\d{1,2}|[a-z]", last.text)) and gap > WIDE_GAP
        is_marker = (
            is_bare or MARKER.fullmatch(last.text) or re.fullmatch(r"\d+(\.\d+)+", last.text)
        )
        if line.shares_row_with(last) and (gap < widest_gap or (is_marker and gap < 8)):
            joint = ". " if is_bare and last.text != "o" else " " if gap > 0.15 else ""
            model = max(last, line, key=lambda part: len(part.text))
            text = f"{last.text}{joint}{line.text}"
            mended[-1] = replace(model, text=text, left=last.left, right=line.right)
        else:
            mended.append(line)
    return mended
