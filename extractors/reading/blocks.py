"""Headings, paragraphs and list items: what every format is reduced to."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from extractors.reading.contents import is_contents_entry
from extractors.reading.hyphens import Hyphens
from extractors.reading.numbering import CHINESE_MARKER

Kind = Literal["heading", "paragraph", "item"]

BULLETS = "»•◦▪▫■□●○◆◊►▶➢✓‣⁃∙·\x7f\ue000-\uf8ff"
MARKER = re.compile(
    rf"(?:(?=[LR]\.\s)|[{BULLETS}]\s*|-(?=[^\W\d])|(?:[-‐‑‒–—*+]|o|\(?(?:\d{{1,2}}|[a-zA-Z]|[ivx]{{2,4}})\)"
    rf"|(?:\d{{1,2}}|[a-zA-Z])\.)(?:\s+|$)|{CHINESE_MARKER})"
)
"""Of an item in a list. "L." and "R." may be sides, so they stay in the text."""
OPENS_SENTENCE = re.compile(r"(?:The|An|Each|Both|This|These|It|If|When) (?=\w)|A [a-z]")


class Origin(NamedTuple):
    """From `at` in a block's text on, the text comes from this page and this offset in the file."""

    at: int
    page: int
    offset: int


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str
    depth: float = 0
    """Any measure that grows with the nesting of lists."""
    origins: tuple[Origin, ...] = (Origin(0, 1, 0),)

    def origin(self, at: int) -> Origin:
        """The page and the file offset of one character."""
        run = self.origins[bisect_right(self.origins, at, key=lambda origin: origin.at) - 1]
        return Origin(at, run.page, run.offset + at - run.at)


def joined_block(
    kind: Kind, depth: float, lines: Iterable[tuple[str, int, int]], hyphens: Hyphens
) -> Block:
    """Lines, each with its page and its offset in the file, as one text."""
    parts: list[str] = []
    origins, length = [], 0
    for text, page, offset in lines:
        if parts:
            ending = hyphens.ending(parts[-1], text)
            length += len(ending) - len(parts[-1])
            parts[-1] = ending
        origins.append(Origin(length, page, offset))
        parts.append(text)
        length += len(text)
    return Block(kind, "".join(parts), depth, tuple(origins))


def typed_blocks(kind: Kind, text: str, depth: float = 0) -> Iterator[Block]:
    """A paragraph of a marked-up format, in which a list may have been typed by hand."""
    text = "\n".join(line for line in text.split("\n") if not is_contents_entry(line))
    for part in re.split(rf"\n[^\S\n]*(?={MARKER.pattern}|{OPENS_SENTENCE.pattern}|第\S+条)", text):
        words = " ".join(part.split())
        if kind == "paragraph" and (marker := MARKER.match(words)):
            yield Block("item", words[marker.end() :], depth)
        elif words:
            yield Block(kind, words, depth)
