"""PDF: opening a file, and telling the pages that can be read from those that cannot."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.reading.columns import columns_of
from extractors.reading.document import Content
from extractors.reading.lines import Line, Page
from extractors.reading.noise import denoise
from extractors.reading.paragraphs import blocks_of
from extractors.reading.pdfium_lines import pdfium_pages
from extractors.rules.english import FUNCTION_WORDS
from kg.errors import OntokeelError

_MOST_PAGES = 50_000
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd■□]")
_GARBLED = "its glyphs are garbled: the fonts do not say which letters they show. Run OCR on it."
_SCANNED = "it is scanned: it shows a picture and has no text layer. Run OCR on it."


def read_pdf(path: Path, reader: str = "pdfium") -> Content:
    try:
        with closing(_opened(path)) as pdf:
            pages = list(_pages(pdf, path, reader))
            bodies = denoise(pages)
            unread = {
                number: reason
                for number, (page, body) in enumerate(zip(pages, bodies, strict=True), 1)
                if (reason := _fault(pdf, number, body, has_text=bool(page.lines)))
            }
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            cause = "it is encrypted. Save a copy without the password."
        else:
            cause = "it is damaged, and its pages cannot be found. Get the file again."
        raise OntokeelError(f"{path}: {cause}") from error
    readable = (body for number, body in enumerate(bodies, 1) if number not in unread)
    columns = [column for body in readable for column in columns_of(body)]
    return Content(blocks_of(columns), len(pages), unread_pages=unread)


def _opened(path: Path) -> pdfium.PdfDocument:
    with path.open("rb") as file:
        if b"%PDF" not in file.read(1024):
            raise OntokeelError(f"{path}: it is no PDF, whatever its name says.")
        file.seek(max(path.stat().st_size - 4096, 0))
        # pdfium would show what is left of such a file as if it were all.
        if b"%%EOF" not in file.read():
            raise OntokeelError(f"{path}: it is truncated: its end is missing. Get the file again.")
    pdf = pdfium.PdfDocument(path)
    if len(pdf) > _MOST_PAGES:
        raise OntokeelError(f"{path}: it has more than {_MOST_PAGES:,} pages. Split it.")
    return pdf


def _pages(pdf: pdfium.PdfDocument, path: Path, reader: str) -> Iterable[Page]:
    if reader == "pdfium":
        return pdfium_pages(pdf)
    from extractors.reading.pdfminer_lines import pdfminer_pages

    return pdfminer_pages(path)


def _fault(
    pdf: pdfium.PdfDocument, number: int, body: Sequence[Line], has_text: bool
) -> str | None:
    text = " ".join(line.text for line in body)
    if _is_garbled(text):
        return _GARBLED
    # A scan may carry a stamp as real text. A figure between header and footer is smaller.
    if len(text) < 40:
        with closing(pdf[number - 1]) as page:
            if _picture_share(page) > (0.75 if has_text else 0.2):
                return _SCANNED
    return None


def _is_garbled(text: str) -> bool:
    visible = "".join(text.split())
    if len(_NO_LETTER.findall(visible)) > max(0.25 * len(visible), 5):
        return True
    # With a wrong character map the letters are real, but they make no words.
    words = re.findall("[a-z]+", text.lower())
    letters = "".join(words)
    others = len(re.findall("[\xa1-\u024f]", visible))
    if (
        len(visible) < 40
        or sum(len(w) > 1 and w in FUNCTION_WORDS for w in words) > len(words) / 25
    ):
        return False
    long_words = "".join(word for word in words if len(word) > 4)
    few_vowels = len(long_words) > 30 and len(re.findall("[aeiouy]", long_words)) < 0.27 * len(
        long_words
    )
    return few_vowels or others > max(len(letters), 0.3 * len(visible))


def _picture_share(page: pdfium.PdfPage) -> float:
    """How much of the page is covered by images, or by text that was turned into outlines."""
    area, paths = 0.0, 0
    for item in page.get_objects(max_depth=1):
        if item.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = item.get_bounds()
            area += (right - left) * (top - bottom)
        paths += item.type == raw.FPDF_PAGEOBJ_PATH
    page_area: float = page.get_width() * page.get_height()
    return max(area / max(page_area, 1), min(paths / 1000, 0.5))
