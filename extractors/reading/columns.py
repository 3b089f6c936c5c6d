"""Putting a page's lines in reading order, whatever order the file has them in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from extractors.reading.blocks import MARKER
from extractors.reading.lines import Line, rows_of

_NARROWEST_PROSE = 14
"""In characters. Anything narrower beside other text is a table's cell or a list's marker."""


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
        return min(map(len, sides)) if is_prose and len(self.left) > 1 else 0


def columns_of(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The page's columns in reading order, each from the top."""
    lines = [line for row in rows_of(lines) for line in row]
    first_end = min((line.right for line in lines), default=0)
    edges = Counter(round(line.left) for line in lines if line.left > first_end)
    splits = [_bands(lines, edge - 1) for edge, _ in edges.most_common(8)]
    best = max(splits, key=lambda bands: sum(b.rows_side_by_side for b in bands), default=[])
    if not any(band.rows_side_by_side for band in best):
        if lines:
            yield _mended(lines)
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


def _mended(lines: Sequence[Line]) -> list[Line]:
    """Rejoin a marker and its item, and words that justification pulled far apart."""
    mended = [lines[0]]
    for line in lines[1:]:
        last = mended[-1]
        is_marker = MARKER.fullmatch(last.text) or last.text.replace(".", "").isdigit()
        if line.shares_row_with(last) and (is_marker or line.left - last.right < 2 * line.size):
            mended[-1] = replace(line, text=f"{last.text} {line.text}", left=last.left)
        else:
            mended.append(line)
    return mended
