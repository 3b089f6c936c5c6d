"""Turning a file into text."""

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

from kg.errors import OntokeelError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
_COMMON_CHINESE = re.compile(rb"(?:[\x01-\x7f]++|[\xa1\xa3\xb0-\xd7][\xa1-\xfe])*+")


def read_text(path: Path) -> str:
    """The file's characters, with its line ends as they are and without a byte-order mark."""
    try:
        content = path.read_bytes()
        readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    except OSError as error:
        raise OntokeelError(f"{path}: {error.strerror}.") from error
    if not readings:
        raise OntokeelError(f"{path}: this is not text in a known encoding. Save it as UTF-8.")
    # The library ranks by how tidy the text looks, which can put valid UTF-8 second, and takes
    # a few Chinese characters among much English for accented letters.
    order = ["utf_8", "gb18030"] if _COMMON_CHINESE.fullmatch(content) else ["utf_8"]
    return str(min(readings, key=lambda r: [e not in r.could_be_from_charset for e in order]))
