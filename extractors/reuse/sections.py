"""A report's blocks as sections: paragraphs on the problem side, findings on the solution side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from extractors.reading.blocks import Block
from extractors.reading.cutting import cut, lines_of
from extractors.reuse.headings import RPT, Heading, Headings
from extractors.reuse.passages import ENDED, findings_in, prose_in

_RUN_IN = re.compile(r"\**[A-Z][^:.]{2,50}:\**\s+(?=\S)")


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
        found = findings_in(part.blocks) if is_solution else prose_in(part.blocks)
        part.blocks = [own for block in found for own in _without_stock(block, headings)]
    return [part for part in _before_appendices(parts, headings) if part.blocks]


def _before_appendices(parts: Iterable[Part], headings: Headings) -> Iterator[Part]:
    """An appended expert's report has conclusions too, and they are not the investigators'."""
    has_problem = is_concluded = is_closed = False
    for part in parts:
        kind = part.heading.kind
        has_problem |= bool(part.blocks) and headings.is_a(kind, RPT.ProblemSection)
        is_concluded |= bool(part.blocks) and headings.is_a(kind, RPT.SolutionSection)
        is_closed |= has_problem and is_concluded and kind is None
        if kind and (not is_closed or headings.is_a(kind, RPT.SafetyAction)):
            yield part


def _without_stock(block: Block, headings: Headings) -> Iterator[Block]:
    """What follows the colon of a stock sentence is the report's own."""
    if not headings.is_stock(block.text):
        yield block
    elif colon := re.search(r":\s+(?=\S)", block.text):
        yield cut(block, colon.end())


def _sub_headings(pieces: Sequence[Block | Heading], headings: Headings) -> set[int]:
    """In a numbered analysis each part may end in a box of findings, which a chapter repeats."""
    found = {at: each for at, each in enumerate(pieces) if isinstance(each, Heading)}
    numbered = [at for at, each in found.items() if each.is_numbered]
    solutions = (at for at in numbered if headings.is_a(found[at].kind, RPT.SolutionSection))
    end = next((at for at in solutions if not headings.is_a(found[at].kind, RPT.SafetyAction)), 0)
    return {
        at for at, each in found.items() if at < end and at > numbered[0] and not each.is_numbered
    }


def _headed(block: Block, headings: Headings) -> Iterator[Block | Heading]:
    """A heading is not always set apart from the lines around it, and may run in before a colon."""
    if heading := headings.of(block.text, block.kind == "heading"):
        yield replace(heading, is_numbered=heading.is_numbered or block.kind == "item")
        return
    start = 0
    for at, end in lines_of(block):
        line = block.text[at:end]
        if block.kind != "item" and (run_in := _RUN_IN.match(line)):
            line, end = run_in[0], at + run_in.end()
        heading = headings.of(line.strip("* "), is_marked=False)
        if heading and (heading.is_numbered or at == 0 or ENDED.search(block.text[:at])):
            if at > start:
                yield cut(block, start, at)
            yield heading
            start = end
    if block.text[start:].strip():
        yield replace(cut(block, start), kind="paragraph") if start else block
