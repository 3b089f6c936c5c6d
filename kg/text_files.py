"""Turning a file into text."""

from pathlib import Path

from charset_normalizer import from_bytes

from kg.errors import OntokeelError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]


def read_text(path: Path) -> str:
    """The file's characters, with its line ends as they are and without a byte-order mark."""
    try:
        match = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}.") from error
    if match is None:
        raise OntokeelError(f"{path}: this is not text in a known encoding. Save it as UTF-8.")
    return str(match)
