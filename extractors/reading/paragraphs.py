"""Joining lines into headings, paragraphs and list items, across columns and pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_low

from extractors.reading.blocks import MARKER, Block, Kind, Origin
from extractors.reading.hyphens import Hyphens
from extractors.reading.lines import Line, body_size
from extractors.reading.sentences import is_lead_in
from extractors.rules.english import FUNCTION_WORDS

_ENDED = re.compile(r"[.!?:;。！？：；][)\]\"'”’]*$")
_SECTION_NUMBER = re.compile(
    r"(?:§ ?|chapter |section )?\d+(?:[-.]\d+)*\.?\s+(?=(?-i:[A-Z]))", re.I
)
_CLAUSE = re.compile(
    r"^(?:the|an?|each|both|two)\b.* the |\b(?:is|are|has|have|must|do not)\b", re.I
)
_HEADING_WORDS = 12


@dataclass(frozen=True)
class _Placed:
    """A line, and what its column says of it."""

    line: Line
    is_full: bool
    """Whether it reaches so near the column's edge that the next word had to wrap."""
    opens_column: bool
    after_gap: bool
    is_cell: bool
    indent: float


@dataclass
class _Run:
    kind: Kind
    lines: list[_Placed]

    @property
    def text(self) -> str:
        return " ".join(placed.line.text for placed in self.lines)

    @property
    def ending(self) -> str:
        return " ".join(placed.line.text for placed in self.lines[-2:])


def blocks_of(columns: Sequence[Sequence[Line]]) -> Iterator[Block]:
    lines = [line for column in columns for line in column]
    size = body_size(lines)
    bold_is_rare = 2 * sum(line.bold for line in lines) <= len(lines)
    runs: list[_Run] = []
    for placed in _placed(columns, size):
        if run := _continued(runs, placed):
            run.lines.append(placed)
        else:
            runs.append(_Run("item" if _is_item(runs, placed) else "paragraph", [placed]))

    runs = [run for run in runs if any(character.isalpha() for character in run.text)]
    hyphens = Hyphens(line.text for line in lines)
    in_list = False
    for run, following in zip_longest(runs, runs[1:]):
        if _is_set_as_heading(run, size, bold_is_rare) or (
            not in_list and _reads_as_heading(run, following)
        ):
            run.kind = "heading"
        leads_on = is_lead_in(run.ending) or (in_list and run.kind == "item")
        in_list = leads_on and following is not None and following.kind == "item"
        yield _block(run, hyphens)


def _placed(columns: Sequence[Sequence[Line]], size: float) -> Iterator[_Placed]:
    steps = [
        (below.top - above.top) / below.size
        for column in columns
        for above, below in pairwise(column)
        if below.top > above.top + size / 2 and below.text[0].islower()
    ]
    leading = min(median_low(steps or [1.3]), 2.4)
    for column in columns:
        left, right = min(line.left for line in column), max(line.right for line in column)
        for index, line in enumerate(column):
            above, below = column[max(index - 1, 0)], column[min(index + 1, len(column) - 1)]
            letter = (line.right - line.left) / len(line.text)
            needed = letter * (len(below.text.split()[0]) + 1) + 0.12 * (right - left)
            yield _Placed(
                line,
                is_full=len(line.text) >= 24 and line.right + needed > right,
                opens_column=index == 0,
                after_gap=line.top - above.top > 1.3 * leading * line.size,
                is_cell=any(line.shares_row_with(o) for o in (above, below) if o is not line),
                indent=(line.left - left) / size,
            )


def _continued(runs: Sequence[_Run], placed: _Placed) -> _Run | None:
    """The run that a line goes on with: the last, or the one before a footnote or a caption."""
    if runs and _continues(runs[-1], placed):
        return runs[-1]
    if placed.opens_column and placed.line.text[0].islower() and not MARKER.match(placed.line.text):
        for run in reversed(runs[-4:]):
            if _alike(run.lines[-1].line, placed.line):
                return None if _ENDED.search(run.ending) else run
    return None


def _continues(run: _Run, placed: _Placed) -> bool:
    last, line = run.lines[-1], placed.line
    ended = bool(_ENDED.search(last.line.text))
    if not _alike(last.line, line) or line.shares_row_with(last.line) or last.is_cell:
        return False
    if marker := MARKER.match(line.text):
        # A reference such as "(b) of this section", or "SEC" and "1.", can wrap like a marker.
        is_reference = marker[0].strip()[-1] in ".)" and last.line.text[-1].isalnum()
        wraps = last.is_full and not placed.after_gap and not last.line.text.endswith(("and", "or"))
        return run.kind == "paragraph" and is_reference and wraps and not is_lead_in(run.ending)
    if _is_unmarked_item(run, placed) or (ended and _SECTION_NUMBER.match(line.text)):
        return False
    if not ended and (line.text[0].islower() or _is_unfinished(last.line.text)):
        return True
    if placed.after_gap or (last.line.bold != line.bold and not ended):
        return False
    hangs = run.kind == "item" and placed.indent > run.lines[0].indent + 0.5
    in_capitals = last.line.text.isupper() and line.text.isupper() and _CLAUSE.search(run.ending)
    if last.line.text.isupper() and not line.text.isupper() and len(run.lines) == 1:
        return False
    if ended and (run.kind == "item" or last.line.bold != line.bold):
        return hangs
    return last.is_full or hangs or (bool(in_capitals) and not ended) or line.text[0].islower()


def _is_item(runs: Sequence[_Run], placed: _Placed) -> bool:
    return bool(MARKER.match(placed.line.text) or (runs and _is_unmarked_item(runs[-1], placed)))


def _is_unmarked_item(run: _Run, placed: _Placed) -> bool:
    """Browsers draw bullets as shapes, which leaves only the indent to go by."""
    first, last = run.lines[0], run.lines[-1]
    if last.line.text.endswith(":"):
        return placed.indent > last.indent + 1 and not last.is_full
    is_unmarked = run.kind == "item" and not MARKER.match(first.line.text)
    wraps = last.is_full and not placed.after_gap and not last.line.text.endswith((",", ";", "."))
    return is_unmarked and abs(placed.indent - first.indent) < 0.5 and not wraps


def _alike(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.08 * one.size


def _is_unfinished(text: str) -> bool:
    last_word = text.rsplit(None, 1)[-1]
    is_function_word = last_word in FUNCTION_WORDS or (
        text.isupper()
        and len(last_word) > 1
        and last_word.lower() in FUNCTION_WORDS - {"on", "off"}
    )
    return is_function_word or bool(re.search(r"(\w[-‐\xad]|,)$", text))


def _is_set_as_heading(run: _Run, size: float, bold_is_rare: bool) -> bool:
    lines = [placed.line for placed in run.lines]
    is_large = lines[0].size > 1.1 * size
    stands_out = is_large or (bold_is_rare and all(line.bold for line in lines))
    is_bullet = run.kind == "item" and not run.text[0].isalnum()
    if not stands_out or len(lines) > 3 or run.lines[0].is_cell or is_bullet:
        return False
    # Warnings stand out too, so what ends or reads like a sentence needs a further sign.
    is_clause = bool(_CLAUSE.search(run.text))
    if _ENDED.search(run.text):
        return is_large and bool(_SECTION_NUMBER.match(run.text)) and not is_clause
    return is_large or not is_clause


def _reads_as_heading(run: _Run, following: _Run | None) -> bool:
    """A short title that is set like the body, as all are in plain text."""
    if len(run.lines) > 1 or following is None or run.lines[0].is_cell:
        return False
    text, words = run.text, run.text.split()
    numbered = _SECTION_NUMBER.match(text)
    if len(words) > _HEADING_WORDS or _CLAUSE.search(text) or (run.kind == "item" and not numbered):
        return False
    if text.startswith("§"):
        return True
    is_title = text.isupper() or all(word[0].isupper() for word in words if len(word) > 4)
    heads_prose = following.kind == "paragraph" and bool(_ENDED.search(following.ending))
    is_short = len(words) <= 3 or (numbered is not None and len(words) <= 6)
    return (
        (text[0].isupper() or numbered is not None)
        and not _ENDED.search(text)
        and (text.isupper() or (heads_prose and (is_title or is_short)))
    )


def _block(run: _Run, hyphens: Hyphens) -> Block:
    parts: list[str] = []
    origins, length = [], 0
    for line, skipped in _without_marker(run):
        text = line.text[skipped:]
        if parts:
            joined = hyphens.ending(parts[-1], text)
            length += len(joined) - len(parts[-1])
            parts[-1] = joined
        origins.append(Origin(length, line.page, line.offset + skipped))
        parts.append(text)
        length += len(text)
    return Block(run.kind, "".join(parts), round(run.lines[0].indent), tuple(origins))


def _without_marker(run: _Run) -> Iterable[tuple[Line, int]]:
    marker = MARKER.match(run.lines[0].line.text) if run.kind == "item" else None
    for index, placed in enumerate(run.lines):
        yield placed.line, marker.end() if marker and index == 0 else 0
