"""Reading a file by its kind."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from extractors.reading.document import Content, Document, assemble
from extractors.reading.kinds import kind_of
from kg.errors import OntokeelError

PDF_READERS = ("pdfium", "pdfminer")
_LARGEST = 1 << 30


def read_document(
    path: Path, pdf_reader: str = "pdfium", text_columns: str | Sequence[str] = ()
) -> Document:
    """Read a PDF, Word, HTML, Markdown or text file, or a table of records, into sentences."""
    headings = [text_columns] if isinstance(text_columns, str) else text_columns
    document = assemble(read_content(path, pdf_reader, headings))
    if not document.sentences and not document.unread_pages:
        raise OntokeelError(f"{path}: it is empty: it holds no text besides headings and contents.")
    return document


def read_content(
    path: Path, pdf_reader: str = "pdfium", text_columns: Sequence[str] = ()
) -> Content:
    with checked_file(path):
        return _content(path, pdf_reader, text_columns)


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


def _content(path: Path, pdf_reader: str, text_columns: Sequence[str]) -> Content:
    """Each reader is imported on demand, as its library costs every run start-up time."""
    match kind_of(path):
        case "pdf":
            from extractors.reading.pdf import read_pdf

            return read_pdf(path, pdf_reader)
        case "records":
            from extractors.reading.records import read_records

            return read_records(path, text_columns)
        case "word":
            from extractors.reading.word import read_word as read
        case "html":
            from extractors.reading.html import read_html as read
        case "markdown":
            from extractors.reading.markdown import read_markdown as read
        case "plain":
            from extractors.reading.plain import read_plain as read
        case _:
            raise OntokeelError(
                f"{path}: this kind of file is not read. "
                "Save it as .pdf, .docx, .html, .md, .txt, .csv, .xlsx or .jsonl."
            )
    return read(path)
