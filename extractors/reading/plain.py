"""Plain text."""

import re
from pathlib import Path

from rich.cells import cell_len

from extractors.reading.document import Content
from extractors.reading.lines import Line, Page
from extractors.reading.noise import denoise
from extractors.reading.paragraphs import blocks_of
from kg.errors import OntokeelError
from kg.text_files import read_text

_LINE = re.compile(r"([^\r\n\f]*)(\r\n|[\r\n\f]|$)")
_RULE = re.compile(r"[-=_*~]{3,}")
_NUMBERS_PAGE = re.compile(
    r"(?:^|\s\s|[-–|] )page \d+(?: of \d+)?$|^[-–] \d+ [-–]$|^<< page \d+ >>$", re.I
)
_LETTER_WIDTH = 0.5


def read_plain(path: Path) -> Content:
    text = read_text(path)
    if text.count("\0") > max(len(text) / 100, 2):
        raise OntokeelError(f"{path}: it holds binary data, not text.")
    pages = _pages(text)
    bodies = [body for body in denoise(pages) if body]
    return Content(blocks_of(bodies), len(pages), source=text)


def _pages(text: str) -> list[Page]:
    """A form feed ends a page. Where the text has none, a line that numbers the page does."""
    has_form_feeds = "\f" in text
    is_header = None
    pages = [Page([])]
    for row, match in enumerate(_LINE.finditer(text)):
        words = match[1].strip()
        is_numbered = not has_form_feeds and bool(_NUMBERS_PAGE.search(words[-40:]))
        if is_header is None and words:
            is_header = is_numbered
        elif is_header and is_numbered:
            pages.append(Page([]))
        if words and not _RULE.fullmatch(words):
            margin = match[1][: match[1].index(words)]
            left = len(margin.expandtabs(4)) * _LETTER_WIDTH
            right = left + cell_len(words) * _LETTER_WIDTH
            offset = match.start() + len(margin)
            pages[-1].lines.append(
                Line(words, len(pages), left, right, row * 1.2, 1, offset=offset)
            )
        if match[2] == "\f" or (is_numbered and not is_header):
            pages.append(Page([]))
    return pages if pages[-1].lines or len(pages) == 1 else pages[:-1]
