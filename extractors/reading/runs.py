"""Which lines belong together, across columns and pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from extractors.reading.blocks import MARKER, OPENS_SENTENCE, Kind
from extractors.reading.lines import Line
from extractors.reading.numbering import opens_passage
from extractors.reading.sentences import ENDED, is_lead_in
from extractors.rules.english import FUNCTION_WORDS, reads_as_clause
from kg.scripts import HAN, has_han

SECTION_NUMBER = re.compile(r"(?i:§ ?|chapter |section )?\d+(?:[-.]\d+)*\.?\s+(?=[A-Z])")
_DEEPEST_INDENT = 8
"""In font sizes. A left edge further to the right than this is another column's."""


@dataclass(frozen=True)
class Placed:
    """A line, and what its column says of it."""

    line: Line
    is_full: bool
    """Whether it reaches so near the column's edge that the next word had to wrap."""
    opens_column: bool
    after_gap: bool
    is_cell: bool
    indent: float


@dataclass
class Run:
    kind: Kind
    lines: list[Placed]

    @property
    def text(self) -> str:
        return " ".join(placed.line.text for placed in self.lines)

    @property
    def ending(self) -> str:
        return " ".join(placed.line.text for placed in self.lines[-2:])


def runs_of(columns: Sequence[Sequence[Line]], size: float) -> list[Run]:
    runs: list[Run] = []
    for placed in _placed(columns, size):
        if run := _continued(runs, placed):
            run.lines.append(placed)
        elif MARKER.match(placed.line.text) or (runs and _is_unmarked_item(runs[-1], placed)):
            runs.append(Run("item", [placed]))
        else:
            runs.append(Run("paragraph", [placed]))
    return [run for run in runs if any(character.isalpha() for character in run.text)]


def _placed(columns: Sequence[Sequence[Line]], size: float) -> Iterator[Placed]:
    steps = [
        (below.top - above.top) / below.size
        for column in columns
        for above, below in pairwise(column)
        if below.top > above.top + size / 2 and _runs_on(above, below)
    ]
    leading = min(median_low(steps or [1.3]), 2.6)
    edges: set[int] = set()
    for column in columns:
        own, right = min(line.left for line in column), max(line.right for line in column)
        # A column that holds only the rest of a list keeps the indents that the list had.
        left = own
        if MARKER.match(min(column, key=lambda line: line.left).text):
            left = min([own, *(edge for edge in edges if edge > own - _DEEPEST_INDENT * size)])
        edges.add(round(left))
        for index, line in enumerate(column):
            above, below = column[max(index - 1, 0)], column[min(index + 1, len(column) - 1)]
            letter = (line.right - line.left) / len(line.text)
            # A Chinese line can break after any character.
            is_chinese = has_han(line.text)
            word = "" if is_chinese else below.text.split()[0]
            needed = letter * (len(word) + 1) + 0.12 * (right - left)
            is_wide = len(line.text) >= (10 if is_chinese else 24) or (
                len(column) > 12 and right - left > 20 * letter
            )
            yield Placed(
                line,
                is_full=is_wide and line.right + needed > right,
                opens_column=index == 0,
                after_gap=line.top - above.top > 1.3 * leading * line.size,
                is_cell=any(line.shares_row_with(o) for o in (above, below) if o is not line),
                indent=(line.left - left) / size,
            )


def _continued(runs: Sequence[Run], placed: Placed) -> Run | None:
    """The run that a line goes on with: the last, the cell above, or that before a footnote."""
    if runs and _continues(runs[-1], placed):
        return runs[-1]
    line = placed.line
    for run in () if MARKER.match(line.text) else reversed(runs[-8:]):
        last = run.lines[-1]
        is_under = (
            last.line.page == line.page
            and abs(last.line.left - line.left) < line.size
            and 0 < line.top - last.line.top < 1.45 * line.size
        )
        if _alike(last.line, line) and (placed.opens_column or (run.lines[0].is_cell and is_under)):
            wraps = is_under and not placed.is_cell and not OPENS_SENTENCE.match(line.text)
            return run if _runs_on(last.line, line) or wraps else None
    return None


def _continues(run: Run, placed: Placed) -> bool:
    last, line = run.lines[-1], placed.line
    ended = bool(ENDED.search(last.line.text))
    if not _alike(last.line, line) or last.is_cell or (placed.is_cell and placed.indent < 1):
        return False
    if opens_passage(last.line.text, line.text):
        return False
    if marker := MARKER.match(line.text):
        # A dash, "(b) of this section", or the "1." of "SEC 1." can wrap and look like a marker.
        is_text = marker[0].strip()[-1:] in ".)–—" and last.line.text[-1].isalnum()
        wraps = last.is_full and not placed.after_gap and not last.line.text.endswith(("and", "or"))
        return run.kind == "paragraph" and is_text and wraps and not is_lead_in(run.ending)
    if _is_unmarked_item(run, placed) or (ended and SECTION_NUMBER.match(line.text)):
        return False
    if _runs_on(last.line, line):
        return True
    in_capitals = last.line.text.isupper() and line.text.isupper()
    is_title = len(run.lines) == 1 and len(last.line.text) < 50
    is_set_apart = (last.line.text.isupper() and not in_capitals) or last.line.bold != line.bold
    if placed.after_gap or (not ended and OPENS_SENTENCE.match(line.text)):
        return False
    if is_set_apart and (is_title or ended or not last.is_full):
        return False
    hangs = run.kind == "item" and placed.indent > run.lines[0].indent + 0.5
    if ended and run.kind == "item":
        return hangs
    is_open = not ended and run.kind == "paragraph" and reads_as_clause(run.ending)
    goes_on = is_open and (placed.opens_column or (in_capitals and not reads_as_clause(line.text)))
    return last.is_full or hangs or goes_on or line.text[0].islower()


def _is_unmarked_item(run: Run, placed: Placed) -> bool:
    """Browsers draw bullets as shapes, which leaves only the indent to go by."""
    first, last = run.lines[0], run.lines[-1]
    if last.line.text.endswith((":", "：")):
        return placed.indent > last.indent + 1 and not last.is_full
    is_unmarked = run.kind == "item" and not MARKER.match(first.line.text)
    wraps = last.is_full and not placed.after_gap and not last.line.text.endswith((",", ";", "."))
    return is_unmarked and abs(placed.indent - first.indent) < 0.5 and not wraps


def _alike(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.08 * one.size


def _runs_on(line: Line, following: Line) -> bool:
    """Whether the words alone show that a sentence goes on."""
    if ENDED.search(line.text):
        return False
    word = line.text.rsplit(None, 1)[-1]
    if line.text.isupper() and word not in ("A", "ON", "OFF", "UP"):
        word = word.lower()
    is_broken = re.search(rf"(\w[-‐\xad]|[,，、]|[，。；、].*[{HAN}])$", word)
    return following.text[0].islower() or word in FUNCTION_WORDS or bool(is_broken)
