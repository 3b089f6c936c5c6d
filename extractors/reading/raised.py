"""Raised numbers. Readers give them as superscripts, and here powers are told from footnotes."""

import re

_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_RAISED = re.compile(
    r"\s?(?<![⁰¹²³⁴-⁹])⁻?[¹²³⁴-⁹][⁰¹²³⁴-⁹]*+(?:[,⁻] ?[⁰¹²³⁴-⁹]++)*+(?![A-Za-z⁄]|/\d)"
)
_BASE = re.compile(
    r"(?:(?<![\d.])10|(?<![A-Za-z])(?:[cdkm]m|(?:in|inch|ft|feet|fps|sec)\.?|[a-z])|\))$"
)


def raised(text: str) -> str:
    return text.translate(_SUPERSCRIPTS)


def is_raised(size: float, lift: float, usual_size: float) -> bool:
    """Whether a letter is a superscript, by how far its foot is above that of the usual ones."""
    return size < 0.9 * usual_size and 0.2 * usual_size < lift < usual_size


def without_footnote_marks(text: str) -> str:
    """Left in, a mark would be read as a unit's number.

    >>> without_footnote_marks("The ELAC¹ and SEC 1²,³ limit I²t, and 10³ N on 4 mm².⁴")
    'The ELAC and SEC 1 limit I²t, and 10³ N on 4 mm².'
    """

    def kept(mark: re.Match[str]) -> str:
        before = text[max(mark.start() - 6, 0) : mark.start()]
        return mark[0] if _BASE.search(before) else ""

    return _RAISED.sub(kept, text)
