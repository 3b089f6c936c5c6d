"""Turning a file into text."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from kg.errors import OntokeelError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]


def read_text(path: Path) -> str:
    """The file's characters, with its line ends as they are and without a byte-order mark."""
    try:
        readings = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=math.inf)
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}.") from error
    if not readings:
        raise OntokeelError(f"{path}: this is not text in a known encoding. Save it as UTF-8.")
    # The library ranks by how tidy the text looks, which can put valid UTF-8 second.
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))
