"""Telling the pages of a PDF that are scanned or garbled."""

import re
from collections.abc import Sequence

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.reading.lines import Line

_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd■□]")
_COMMON_PAIRS = frozenset(
    "al an ap ar as at ce ch ck co ct de ea ec ed el en er es ha he ic ig il in io is it la le li "
    "lo ma me nd ne ng nt of ol on or ou pe pr ra re ri ro rs se si sp st ta te th ti to tr ul un "
    "ur ut ve".split()
)
"""These make up over half of the letter pairs in English words, and a tenth in random ones."""


def is_garbled(body: Sequence[Line]) -> bool:
    text = " ".join(line.text for line in body)
    visible = "".join(text.split())
    if len(_NO_LETTER.findall(visible)) > max(0.25 * len(visible), 5):
        return True
    # With a wrong character map the letters are real, but they make no words.
    words = re.findall("[a-z]{3,}", text.lower())
    pairs = [word[at : at + 2] for word in words for at in range(len(word) - 1)]
    accented = len(re.findall("[\xa1-\u024f]", visible))
    is_salad = len(pairs) >= 30 and sum(pair in _COMMON_PAIRS for pair in pairs) < 0.22 * len(pairs)
    has_long_words = any(len(word) > 5 for word in words)
    return (is_salad and has_long_words) or accented > max(len(pairs), 0.3 * len(visible), 15)


def is_bare(body: Sequence[Line]) -> bool:
    """Whether a page has no more text than a stamp on a scan, or a figure's caption."""
    return sum(len(line.text) for line in body) < 120 and all(line.size <= 12.5 for line in body)


def is_scanned(lines: Sequence[Line], pictured: float) -> bool:
    """A bare page is a figure if it has a header, and its picture leaves room for that."""
    letters = sum(len(line.text) for line in lines)
    return pictured > (0.2 if not letters else 0.5 if letters < 16 else 0.93)


def picture_share(page: pdfium.PdfPage) -> float:
    """How much of the page is covered by images, or by text that was turned into outlines."""
    page_left, page_bottom, page_right, page_top = page.get_cropbox()
    area, paths = 0.0, 0
    for item in page.get_objects(max_depth=1):
        paths += item.type == raw.FPDF_PAGEOBJ_PATH
        if item.type == raw.FPDF_PAGEOBJ_IMAGE or (
            item.type == raw.FPDF_PAGEOBJ_FORM and _holds_image(page, item)
        ):
            left, bottom, right, top = item.get_bounds()
            width = min(right, page_right) - max(left, page_left)
            area += max(width, 0) * max(min(top, page_top) - max(bottom, page_bottom), 0)
    whole: float = (page_right - page_left) * (page_top - page_bottom)
    return max(area / max(whole, 1), min(paths / 1000, 0.5))


def _holds_image(page: pdfium.PdfPage, form: pdfium.PdfObject) -> bool:
    return any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], form=form))
