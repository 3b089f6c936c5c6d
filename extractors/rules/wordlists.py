"""An ontology's cue words as one pattern, in English and in Chinese."""

import re
from collections.abc import Iterable

_GAP = "…"


def any_of(cues: Iterable[str]) -> str:
    """The longest first, and English ones only as whole words. An ellipsis stands for any words.

    >>> re.findall(any_of(["may", "may not", "不得"]), "It may not, to my dismay; 不得合闸")
    ['may not', '不得']
    """
    longest_first = sorted(set(cues) - {""}, key=lambda cue: (-len(cue), cue))
    return f"(?:{'|'.join(map(_pattern, longest_first)) or '(?!)'})"


def _pattern(cue: str) -> str:
    parts = (re.escape(part.strip()).replace(r"\ ", r"\s+") for part in cue.split(_GAP))
    words = r"\b[^,;，；]{1,80}?\b".join(parts)
    before, after = (each.isascii() and each.isalnum() for each in (cue[0], cue[-1]))
    return f"{'(?<![A-Za-z])' * before}{words}{'(?![A-Za-z])' * after}"
