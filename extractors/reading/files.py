"""Reading a file by its kind."""

from importlib import import_module
from pathlib import Path

from extractors.reading.document import Content, Document, assemble
from kg.errors import OntokeelError

PDF_READERS = ("pdfium", "pdfminer")
_KINDS = {
    **{".pdf": "pdf", ".docx": "word", ".txt": "plain", ".text": "plain"},
    **{
        ".html": "html",
        ".htm": "html",
        ".xhtml": "html",
        ".md": "markdown",
        ".markdown": "markdown",
    },
}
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


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _KINDS


def _content(path: Path, pdf_reader: str) -> Content:
    if not is_document(path):
        raise OntokeelError(
            f"{path}: this kind of file is not read. Save it as .pdf, .docx, .html, .md or .txt."
        )
    kind = _KINDS[path.suffix.lower()]
    # Each reader is imported on demand, as its library costs every run start-up time.
    read = getattr(import_module(f"extractors.reading.{kind}"), f"read_{kind}")
    content: Content = read(path, pdf_reader) if kind == "pdf" else read(path)
    return content
