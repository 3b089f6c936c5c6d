"""PDF: from a file to the blocks of its legible pages."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.reading.columns import columns_of
from extractors.reading.document import Content
from extractors.reading.legibility import is_bare, is_garbled, is_scanned, picture_share
from extractors.reading.lines import Line, Page
from extractors.reading.noise import denoise
from extractors.reading.paragraphs import blocks_of
from extractors.reading.pdfium_lines import pdfium_pages
from kg.errors import OntokeelError

_MOST_PAGES = 50_000
_GARBLED = "its glyphs are garbled: the fonts do not say which letters they show. Run OCR on it."
_SCANNED = "it is scanned: it shows a picture and has no text layer. Run OCR on it."


def read_pdf(path: Path, reader: str = "pdfium") -> Content:
    try:
        with closing(_opened(path)) as pdf:
            pages = list(_pages(pdf, path, reader))
            bodies = denoise(pages)
            unread, figures = _faults(pdf, pages, bodies)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            cause = "it is encrypted. Save a copy without the password."
        else:
            cause = "it is damaged, and its pages cannot be found. Get the file again."
        raise OntokeelError(f"{path}: {cause}") from error
    readable = (body for number, body in enumerate(bodies, 1) if number not in unread)
    columns = [column for body in readable for column in columns_of(body)]
    return Content(blocks_of(columns), len(pages), unread_pages=unread, figure_pages=figures)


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


def _faults(
    pdf: pdfium.PdfDocument, pages: Sequence[Page], bodies: Sequence[Sequence[Line]]
) -> tuple[dict[int, str], list[int]]:
    """The pages that cannot be read, with the cause, and those that hold only a figure."""
    unread, figures = {}, []
    for number, (page, body) in enumerate(zip(pages, bodies, strict=True), 1):
        if is_garbled(body):
            unread[number] = _GARBLED
        elif is_bare(body):
            with closing(pdf[number - 1]) as drawn:
                pictured = picture_share(drawn)
            if is_scanned(page.lines, pictured):
                unread[number] = _SCANNED
            elif pictured > (0.5 if body else 0.2):
                figures.append(number)
    return unread, figures
