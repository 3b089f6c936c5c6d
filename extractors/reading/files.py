"""Reading a file by its kind."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from extractors.reading.document import Content, Document, assemble
from extractors.reading.kinds import kind_of
from kg.errors import OntokeelError

PDF_READERS = ("pdfium", "pdfminer")
_LARGEST = 1 << 30


def read_document(
    path: Path, pdf_reader: str = "pdfium", text_columns: Sequence[str] = ()
) -> Document:
    """Read a PDF, Word, HTML, Markdown or text file, or a table of records, into sentences."""
    document = assemble(read_content(path, pdf_reader, text_columns))
    if not document.sentences and not document.unread_pages:
        raise OntokeelError(f"{path}: it is empty: it holds no text besides headings and contents.")
    return document


def read_content(
    path: Path, pdf_reader: str = "pdfium", text_columns: Sequence[str] = ()
) -> Content:
    with checked_file(path):
        return _content(path, {"pdf": [pdf_reader], "records": [text_columns]})


@contextmanager
def checked_file(path: Path) -> Iterator[None]:
    try:
        size = path.stat().st_size
        if size == 0:
            raise OntokeelError(f"{path}: it is empty.")
        if size > _LARGEST:
            raise OntokeelError(f"{path}: it is larger than 1 GiB. Split it.")
        yield
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}.") from error


def _content(path: Path, options: Mapping[str, Sequence[object]]) -> Content:
    if (kind := kind_of(path)) is None:
        raise OntokeelError(
            f"{path}: this kind of file is not read. "
            "Save it as .pdf, .docx, .html, .md, .txt, .csv, .xlsx or .jsonl."
        )
    # Each reader is imported on demand, as its library costs every run start-up time.
    read = getattr(import_module(f"extractors.reading.{kind}"), f"read_{kind}")
    content: Content = read(path, *options.get(kind, ()))
    return content
