"""A section's blocks as its passages: paragraphs of prose, or findings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from extractors.reading.blocks import Block
from extractors.reading.cutting import cut, joined, lines_of
from extractors.reading.sentences import sentence_spans

ENDED = re.compile(r"[.!?][\d\s)\]\"”’*_]*$")

_NUMBER = re.compile(r"(\d{1,2})(?:\.\d{1,2})*\.(\d{1,2})\.?\s+(?=[A-Z“\"(])")
_FOOTNOTE = re.compile(r"\d{1,3} +(?:[A-Z]|http)")
_LEAST_WORDS = 3
_NUMBERED = -1
"""The depth of an item that is numbered by its chapter, as 4.1 is."""


def prose_in(blocks: Sequence[Block]) -> Iterator[Block]:
    """Without sub-headings, and without captions and cells that are no sentences."""
    pieces = _pieces(blocks)
    is_all_there_is = len(pieces) == 1 or all(each.kind == "item" for each in pieces)
    for piece in pieces:
        words = len(piece.text.split())
        is_sentence = words > _LEAST_WORDS and ENDED.search(piece.text)
        if is_all_there_is or is_sentence or words >= 4 * _LEAST_WORDS:
            yield piece


def findings_in(blocks: Sequence[Block]) -> Iterator[Block]:
    """An item is one finding, with its bullets. Other text has one in each sentence."""
    groups = _groups(_pieces(blocks))
    for group in groups:
        whole = joined(group)
        if group[-1].kind == "item" and group[-1].depth != _NUMBERED:
            yield whole
        elif group[0].kind == "item":
            # Lines after the last full stop are a sub-heading or a page's footer.
            ends = (end for _, end in lines_of(whole) if ENDED.search(whole.text[:end]))
            yield cut(whole, 0, max(ends, default=None))
        else:
            for sentence in (cut(whole, *span) for span in sentence_spans(whole.text)):
                is_sentence = (
                    ENDED.search(sentence.text) and len(sentence.text.split()) >= _LEAST_WORDS
                )
                if is_sentence or (len(groups) == 1 and sentence.text == whole.text):
                    yield sentence


def _groups(pieces: Sequence[Block]) -> list[list[Block]]:
    """Each item or paragraph with the blocks that go on from it."""
    last = max((at for at, piece in enumerate(pieces) if piece.depth == _NUMBERED), default=0)
    groups: list[list[Block]] = []
    for at, piece in enumerate(pieces):
        if not groups or piece.depth == _NUMBERED:
            groups.append([piece])
            continue
        first, has_ended = groups[-1][0], ENDED.search(groups[-1][-1].text)
        if first.depth != _NUMBERED:
            is_nested = first.kind == "item" and piece.depth > first.depth
            goes_on = is_nested or (not has_ended and piece.text[0].islower())
        elif has_ended and _FOOTNOTE.match(piece.text):
            continue
        else:
            goes_on = at < last or piece.kind == "item" or not has_ended
        if goes_on:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _pieces(blocks: Sequence[Block]) -> list[Block]:
    """The blocks but for headings, parted where a line opens with the chapter's next number."""
    blocks = [block for block in blocks if block.kind != "heading"]
    numbers, pieces = _chapter_numbers(blocks), list[Block]()
    for index, block in enumerate(blocks):
        own = numbers.get(index, {})
        for start, end in pairwise([*sorted({0, *own}), len(block.text)]):
            piece = cut(block, own.get(start, start), end)
            pieces.append(replace(piece, kind="item", depth=_NUMBERED) if start in own else piece)
    return [piece for piece in pieces if piece.text]


def _chapter_numbers(blocks: Sequence[Block]) -> dict[int, dict[int, int]]:
    """By block, where each starts and ends. The 2.5 of "2.5 US gallons" is in no such series."""
    found = [
        (index, number)
        for index, block in enumerate(blocks)
        for at, _ in lines_of(block)
        if (at or block.kind != "item") and (number := _NUMBER.match(block.text, at))
    ]
    numbers: dict[int, dict[int, int]] = {}
    for chapter, count in Counter(number[1] for _, number in found).most_common(1):
        for index, number in found:
            opens_series = number[2] == "1" and number.start() == 0
            if number[1] == chapter and (count > 1 or opens_series):
                numbers.setdefault(index, {})[number.start()] = number.end()
    return numbers
