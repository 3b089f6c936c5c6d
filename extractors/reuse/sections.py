"""A report's blocks as sections: paragraphs on the problem side, findings on the solution side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from extractors.reading.blocks import Block
from extractors.reading.sentences import sentence_spans
from extractors.reuse.headings import RPT, Heading, Headings

_ITEM_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.?\s+(?=[A-Z“\"(])")
_FOOTNOTE = re.compile(r"\d{1,3} +(?:[A-Z]|http)")
_ENDED = re.compile(r"[.!?][\d\s)\]\"”’*_]*$")
_LEAST_WORDS = 4


@dataclass
class Part:
    heading: Heading
    blocks: list[Block] = field(default_factory=list)


def parts_of(blocks: Iterable[Block], headings: Headings) -> list[Part]:
    """Those on either side that have any text. Other headings are taken for sub-headings."""
    pieces = [piece for block in blocks for piece in _headed(block, headings)]
    parts: list[Part] = []
    inner = _sub_headings(pieces, headings)
    for at, piece in enumerate(pieces):
        if isinstance(piece, Heading):
            parts += [] if at in inner else [Part(piece)]
        elif parts:
            parts[-1].blocks.append(piece)
    for part in parts:
        is_solution = headings.is_a(part.heading.kind, RPT.SolutionSection)
        found = _findings(part.blocks) if is_solution else _prose(part.blocks)
        part.blocks = [own for block in found for own in _without_stock(block, headings)]
    return [part for part in _before_appendices(parts, headings) if part.blocks]


def _before_appendices(parts: Iterable[Part], headings: Headings) -> Iterator[Part]:
    """An appended expert's report has conclusions too, and they are not the investigators'."""
    is_concluded = is_closed = False
    for part in parts:
        kind = part.heading.kind
        is_concluded |= bool(part.blocks) and headings.is_a(kind, RPT.SolutionSection)
        is_closed |= is_concluded and kind is None
        if kind and (not is_closed or headings.is_a(kind, RPT.SafetyAction)):
            yield part


def _without_stock(block: Block, headings: Headings) -> Iterator[Block]:
    """What follows the colon of a stock sentence is the report's own."""
    if not headings.is_stock(block.text):
        yield block
    elif colon := re.search(r":\s+(?=\S)", block.text):
        yield _cut(block, colon.end())


def _sub_headings(pieces: Sequence[Block | Heading], headings: Headings) -> set[int]:
    """In a numbered analysis each part may end in a box of findings, which a chapter repeats."""
    found = {at: each for at, each in enumerate(pieces) if isinstance(each, Heading)}
    numbered = [at for at, each in found.items() if each.is_numbered]
    solutions = (at for at in numbered if headings.is_a(found[at].kind, RPT.SolutionSection))
    end = next(solutions, 0)
    return {
        at for at, each in found.items() if at < end and at > numbered[0] and not each.is_numbered
    }


def _headed(block: Block, headings: Headings) -> Iterator[Block | Heading]:
    """Plain text does not always set a heading apart from the lines around it."""
    if heading := headings.of(block.text, block.kind == "heading"):
        yield replace(heading, is_numbered=heading.is_numbered or block.kind == "item")
        return
    start = 0
    for at, end in _lines(block):
        heading = headings.of(block.text[at:end].strip(), is_marked=False)
        if heading and (heading.is_numbered or at == 0):
            if at > start:
                yield _cut(block, start, at)
            yield heading
            start = end
    if block.text[start:].strip():
        yield replace(_cut(block, start), kind="paragraph") if start else block


def _prose(blocks: Sequence[Block]) -> Iterator[Block]:
    """Without sub-headings, captions and the cells of tables."""
    for block in blocks:
        words = len(block.text.split())
        is_sentence = words >= _LEAST_WORDS and _ENDED.search(block.text)
        if block.kind != "heading" and (is_sentence or words >= 3 * _LEAST_WORDS):
            yield _unnumbered(block)


def _findings(blocks: Sequence[Block]) -> Iterator[Block]:
    """An item is one finding, with its bullets. Other text has one in each sentence."""
    for group in _groups(blocks):
        # What follows the last full stop is a sub-heading or a page's footer.
        ended = [at for at, piece in enumerate(group, 1) if _ENDED.search(piece.text)]
        is_listing = group[-1].kind == "item"
        whole = _joined(group if is_listing else group[: max(ended, default=None)])
        if _is_item(group[0]):
            found = [_unnumbered(whole)]
        else:
            spans = sentence_spans(whole.text)
            found = [_cut(whole, a, b) for a, b in spans if _ENDED.search(whole.text[a:b])]
        yield from (each for each in found if len(each.text.split()) >= _LEAST_WORDS - 1)


def _groups(blocks: Sequence[Block]) -> list[list[Block]]:
    """Each item or paragraph with the blocks that go on from it."""
    pieces = [piece for block in blocks if block.kind != "heading" for piece in _by_number(block)]
    numbered = [at for at, piece in enumerate(pieces) if _ITEM_NUMBER.match(piece.text)]
    groups: list[list[Block]] = []
    for at in range(min(numbered, default=0), len(pieces)):
        piece, group = pieces[at], groups[-1] if groups else []
        if not group or _ITEM_NUMBER.match(piece.text):
            groups.append([piece])
            continue
        has_ended = _ENDED.search(group[-1].text)
        if numbered and has_ended and _FOOTNOTE.match(piece.text):
            continue
        if numbered:
            goes_on = at < numbered[-1] or piece.kind == "item" or not has_ended
        else:
            is_nested = group[0].kind == "item" and piece.depth > group[0].depth
            goes_on = is_nested or (not has_ended and piece.text[0].islower())
        if goes_on:
            group.append(piece)
        else:
            groups.append([piece])
    return groups


def _is_item(block: Block) -> bool:
    return block.kind == "item" or bool(_ITEM_NUMBER.match(block.text))


def _by_number(block: Block) -> Iterator[Block]:
    starts = [at for at, _ in _lines(block) if at and _ITEM_NUMBER.match(block.text, at)]
    return (_cut(block, start, end) for start, end in pairwise([0, *starts, len(block.text)]))


def _unnumbered(block: Block) -> Block:
    number = _ITEM_NUMBER.match(block.text)
    return _cut(block, number.end()) if number else block


def _lines(block: Block) -> Iterator[tuple[int, int]]:
    return pairwise([*(origin.at for origin in block.origins), len(block.text)])


def _cut(block: Block, start: int, end: int | None = None) -> Block:
    text = block.text[start:end].rstrip()
    within = (each for each in block.origins if start < each.at < start + len(text))
    origins = (each._replace(at=each.at - start) for each in (block.origin(start), *within))
    return replace(block, text=text, origins=tuple(origins))


def _joined(blocks: Sequence[Block]) -> Block:
    origins, length = [], 0
    for block in blocks:
        origins += [each._replace(at=each.at + length) for each in block.origins]
        length += len(block.text) + 1
    return Block("paragraph", " ".join(block.text for block in blocks), 0, tuple(origins))
