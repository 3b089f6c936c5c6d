"""A PDF's lines, as pdfminer.six finds them."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median_high

from pdfminer.high_level import extract_pages
from pdfminer.layout import (
    LAParams,
    LTChar,
    LTContainer,
    LTItem,
    LTPage,
    LTText,
    LTTextLineHorizontal,
)

from extractors.reading.lines import WIDE_GAP, Line, Page, unligatured
from extractors.reading.raised import is_raised, raised
from kg.errors import OntokeelError

_UNKNOWN_GLYPH = re.compile(r"\(cid:(\d+)\)")
_STRETCHED_SPACE = 8
"""In font sizes: how wide justification may make a space that is in the file."""


def pdfminer_pages(path: Path) -> Iterator[Page]:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    # Reading order is left to `columns`, which spares pdfminer its slowest step.
    layout = LAParams(boxes_flow=None, all_texts=True, char_margin=20)
    try:
        for number, page in enumerate(extract_pages(path, laparams=layout), 1):
            yield Page(list(_lines(page, page, number)), page.height)
    # On damaged streams pdfminer lets through whatever its decoders raise.
    except Exception as error:
        raise OntokeelError(f"{path}: pdfminer cannot read it ({error}). Try pdfium.") from error


def _lines(item: LTItem, page: LTPage, number: int) -> Iterator[Line]:
    if isinstance(item, LTTextLineHorizontal):
        for text, letters in _parts(item):
            text = _UNKNOWN_GLYPH.sub(lambda m: "•" if m[1] == "127" else "\ufffd", text)
            yield Line(
                unligatured(" ".join(text.split())),
                number,
                left=letters[0].x0,
                right=letters[-1].x1,
                top=page.height - letters[len(letters) // 2].y1,
                size=max(median_high(letter.size for letter in letters), 1.0),
                bold=all("bold" in letter.fontname.lower() for letter in letters),
            )
    elif isinstance(item, LTContainer):
        for part in item:
            yield from _lines(part, page, number)


def _parts(line: LTTextLineHorizontal) -> Iterator[tuple[str, list[LTChar]]]:
    """A line parted at its wide gaps, by the same measure as pdfium's lines."""
    text = ""
    letters: list[LTChar] = []
    widest = WIDE_GAP
    by_size = sorted((each for each in line if isinstance(each, LTChar)), key=lambda c: c.size)
    usual = by_size[len(by_size) // 2]
    for part in line:
        if isinstance(part, LTChar) and part.get_text().strip() and part.upright:
            if letters and not -1 < (part.x0 - letters[-1].x1) / max(part.size, 1) <= widest:
                yield text, letters
                text, letters = "", []
            letters.append(part)
            widest = WIDE_GAP
        elif isinstance(part, LTChar):
            widest = _STRETCHED_SPACE
        text += _as_set(part, usual) if letters else ""
    if letters:
        yield text, letters


def _as_set(part: LTItem, usual: LTChar) -> str:
    text = part.get_text() if isinstance(part, LTText) else ""
    is_up = isinstance(part, LTChar) and is_raised(part.size, part.y0 - usual.y0, usual.size)
    return raised(text) if is_up else text
