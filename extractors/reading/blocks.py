"""Headings, paragraphs and list items: what every format is reduced to."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["heading", "paragraph", "item"]

BULLETS = "•◦▪▫■□●○◆◊►▶➢✓‣⁃∙·\x7f\ue000-\uf8ff"
MARKER = re.compile(
    rf"(?:[{BULLETS}]\s*|(?:[-‐‑‒–—*+]|o(?=\s\s)|\(?(?:\d{{1,2}}|[a-zA-Z]|[ivx]{{2,4}})\)"
    r"|(?:\d{1,2}|[a-zA-Z])\.)(?:\s+|$))"
)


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
    """For an item, any measure that grows with its nesting."""
    origins: tuple[Origin, ...] = (Origin(0, 1, 0),)

    def origin(self, at: int) -> Origin:
        """The page and the file offset of one character."""
        run = self.origins[bisect_right(self.origins, at, key=lambda origin: origin.at) - 1]
        return Origin(at, run.page, run.offset + at - run.at)


def typed_blocks(kind: Kind, text: str, depth: float = 0) -> Iterator[Block]:
    """A paragraph of a marked-up format, in which a list may have been typed by hand."""
    for part in re.split(rf"\n[^\S\n]*(?={MARKER.pattern})", text):
        words = " ".join(part.split())
        if kind == "paragraph" and (marker := MARKER.match(words)):
            yield Block("item", words[marker.end() :], depth)
        elif words:
            yield Block(kind, words, depth)
