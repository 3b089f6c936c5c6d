"""Cutting and joining blocks, so that each character keeps its origin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from extractors.reading.blocks import Block


def lines_of(block: Block) -> Iterator[tuple[int, int]]:
    return pairwise([*(origin.at for origin in block.origins), len(block.text)])


def cut(block: Block, start: int, end: int | None = None) -> Block:
    text = block.text[start:end].rstrip()
    within = (each for each in block.origins if start < each.at < start + len(text))
    origins = (each._replace(at=each.at - start) for each in (block.origin(start), *within))
    return replace(block, text=text, origins=tuple(origins))


def joined(blocks: Sequence[Block]) -> Block:
    origins, length = [], 0
    for block in blocks:
        origins += [each._replace(at=each.at + length) for each in block.origins]
        length += len(block.text) + 1
    return Block("paragraph", " ".join(block.text for block in blocks), 0, tuple(origins))
