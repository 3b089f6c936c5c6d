"""A PDF's lines, as pdfminer.six finds them."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median_high

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer, LTItem, LTPage, LTTextLineHorizontal
from pdfminer.psexceptions import PSException

from extractors.reading.lines import Line, Page, unligatured
from kg.errors import OntokeelError

_UNKNOWN_GLYPH = re.compile(r"\(cid:(\d+)\)")


def pdfminer_pages(path: Path) -> Iterator[Page]:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    # Reading order is left to `columns`, which spares pdfminer its slowest step.
    layout = LAParams(boxes_flow=None, all_texts=True)
    try:
        for number, page in enumerate(extract_pages(path, laparams=layout), 1):
            yield Page(list(_lines(page, page, number)), page.height)
    except PSException as error:
        raise OntokeelError(f"{path}: pdfminer cannot read it ({error}). Try pdfium.") from error


def _lines(item: LTItem, page: LTPage, number: int) -> Iterator[Line]:
    if isinstance(item, LTTextLineHorizontal):
        letters = [part for part in item if isinstance(part, LTChar) and part.get_text().strip()]
        if not letters or not letters[0].upright:
            return
        text = _UNKNOWN_GLYPH.sub(lambda m: "•" if m[1] == "127" else "\ufffd", item.get_text())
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
