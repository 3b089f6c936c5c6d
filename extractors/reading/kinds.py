"""The kinds of document, by the endings of their names."""

from pathlib import PurePath

_KINDS = {
    **{".pdf": "pdf", ".docx": "word", ".txt": "plain", ".text": "plain"},
    **{".html": "html", ".htm": "html", ".xhtml": "html"},
    **{".md": "markdown", ".markdown": "markdown"},
    **dict.fromkeys(
        (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson"), "records"
    ),
}
ENDINGS = tuple(_KINDS)


def kind_of(path: str | PurePath) -> str | None:
    """The name of the module that reads it."""
    return _KINDS.get(PurePath(path).suffix.lower())


def is_document(path: PurePath) -> bool:
    return kind_of(path) is not None


def offsets_count_in_file(path: str | PurePath) -> bool:
    return kind_of(path) in ("plain", "markdown")
