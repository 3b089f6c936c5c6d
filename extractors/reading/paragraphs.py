"""From runs of lines to headings, paragraphs and list items."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from extractors.reading.blocks import MARKER, Block, joined_block
from extractors.reading.hyphens import Hyphens
from extractors.reading.lines import Line, body_size
from extractors.reading.runs import SECTION_NUMBER, Run, runs_of
from extractors.reading.sentences import ENDED, is_lead_in, states_something
from kg.scripts import has_han

_HEADING_WORDS = 12
_HEADING_CHARACTERS = 24


def blocks_of(columns: Sequence[Sequence[Line]]) -> Iterator[Block]:
    lines = [line for column in columns for line in column]
    size = body_size(lines)
    bold_is_rare = 2 * sum(line.bold for line in lines) <= len(lines)
    hyphens = Hyphens(line.text for line in lines)
    runs = runs_of(columns, size)
    styles: list[str] = []
    after_lead_in = False
    for run, following in zip_longest(runs, runs[1:]):
        leads_list = following is not None and following.kind == "item" and is_lead_in(run.ending)
        is_listed = run.kind == "item" and (after_lead_in or _style(run) in styles)
        if not leads_list and (
            _is_set_as_heading(run, size, bold_is_rare)
            or (not is_listed and _reads_as_heading(run, following))
        ):
            run.kind = "heading"
        depth: float = round(run.lines[0].indent)
        if leads_list and run.kind == "paragraph":
            depth = min(depth, round(following.lines[0].indent))
        if run.kind == "item":
            # At one indent, a list with a new kind of marker is nested in the one before.
            styles = list(dict.fromkeys([*styles, _style(run)]))
            depth += styles.index(_style(run)) / 100
        elif run.kind == "heading" or depth == 0:
            styles = []
        after_lead_in = leads_list
        yield _block(run, depth, hyphens)


def _style(run: Run) -> str:
    marker = MARKER.match(run.lines[0].line.text)
    return (
        re.sub(
            "[a-z]+",
            "a",
            re.sub("[一二三四五六七八九十]+", "一", re.sub(r"\d+", "1", marker[0].strip())),
        )
        if marker
        else ""
    )


def _is_set_as_heading(run: Run, size: float, bold_is_rare: bool) -> bool:
    lines = [placed.line for placed in run.lines]
    is_large = lines[0].size > 1.1 * size
    stands_out = is_large or (bold_is_rare and all(line.bold for line in lines))
    is_bullet = run.kind == "item" and not run.text[0].isalnum()
    if not stands_out or len(lines) > 3 or run.lines[0].is_cell or is_bullet:
        return False
    # Warnings stand out too, so what ends or reads like a sentence needs a further sign.
    if ENDED.search(run.text):
        return is_large and bool(SECTION_NUMBER.match(run.text)) and not states_something(run.text)
    return is_large or not states_something(run.text)


def _reads_as_heading(run: Run, following: Run | None) -> bool:
    """A short title that is set like the body, as all are in plain text."""
    if run.lines[1:] or following is None or run.lines[0].is_cell or states_something(run.text):
        return False
    text, words = run.text, run.text.split()
    if has_han(text):
        is_short = len(text) <= _HEADING_CHARACTERS and not re.search(
            "[，。；：！？,;:]|[.!?]$", text
        )
        is_listed = run.kind == "item" and _style(following) == _style(run)
        return is_short and not is_listed and not run.lines[0].is_full
    numbered = bool(SECTION_NUMBER.match(text))
    if len(words) > _HEADING_WORDS:
        return False
    if run.kind == "item" and (not numbered or _style(following) == _style(run)):
        return False
    if text.startswith("§"):
        return True
    is_title = all(word[0].isupper() for word in words if len(word) > 4)
    heads_prose = following.kind == "paragraph" and bool(ENDED.search(following.ending))
    return (
        (text[0].isupper() or numbered)
        and not ENDED.search(text)
        and (text.isupper() or (heads_prose and (is_title or numbered or len(words) <= 3)))
    )


def _block(run: Run, depth: float, hyphens: Hyphens) -> Block:
    marker = MARKER.match(run.lines[0].line.text) if run.kind == "item" else None
    pieces = []
    for index, line in enumerate(placed.line for placed in run.lines):
        skipped = marker.end() if marker and index == 0 else 0
        pieces.append((line.text[skipped:], line.page, line.offset + skipped))
    return joined_block(run.kind, depth, pieces, hyphens)
