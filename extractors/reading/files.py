"""Reading a file by its kind."""

from pathlib import Path

from extractors.reading.document import Content, Document, assemble
from kg.errors import OntokeelError

PDF_READERS = ("pdfium", "pdfminer")
_LARGEST = 1 << 30


def read_document(path: Path, pdf_reader: str = "pdfium") -> Document:
    """Read a PDF, Word, HTML, Markdown or text file into sentences."""
    try:
        size = path.stat().st_size
        if size == 0:
            raise OntokeelError(f"{path}: it is empty.")
        if size > _LARGEST:
            raise OntokeelError(f"{path}: it is larger than 1 GiB. Split it.")
        document = assemble(_content(path, pdf_reader))
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}.") from error
    if not document.sentences and not document.unread_pages:
        raise OntokeelError(f"{path}: it is empty: it holds no text besides headings and contents.")
    return document


def _content(path: Path, pdf_reader: str) -> Content:
    # Each reader is imported on demand, as its library costs every run start-up time.
    match path.suffix.lower():
        case ".pdf":
            from extractors.reading.pdf import read_pdf

            return read_pdf(path, pdf_reader)
        case ".docx":
            from extractors.reading.word import read_word

            return read_word(path)
        case ".html" | ".htm" | ".xhtml":
            from extractors.reading.html import read_html

            return read_html(path)
        case ".md" | ".markdown":
            from extractors.reading.markdown import read_markdown

            return read_markdown(path)
        case ".txt" | ".text":
            from extractors.reading.plain import read_plain

            return read_plain(path)
    raise OntokeelError(
        f"{path}: this kind of file is not read. Save it as .pdf, .docx, .html, .md or .txt."
    )
