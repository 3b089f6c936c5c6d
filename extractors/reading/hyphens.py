"""Telling a word that was broken at a line's end from a compound."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(\w+(?:-\w+)*)[-‐\xad]$")
_KEEPS_HYPHEN = frozenset({"anti", "electro", "left", "non", "right", "self", "three", "two"})


class Hyphens:
    """Decides by how the same document spells the word elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        after_break = False
        for line in lines:
            broken = line.endswith(("-", "‐", "\xad"))
            self._words.update(_WORD.findall(line.lower())[after_break : -1 if broken else None])
            after_break = broken

    def ending(self, line: str, following: str) -> str:
        """A line as it must end for the next one to be put straight after it.

        >>> hyphens = Hyphens(["a push-pull rod"])
        >>> hyphens.ending("the hydrau-", "lic pump"), hyphens.ending("the push-", "pull rod")
        ('the hydrau', 'the push-')
        """
        before, after = _BROKEN.search(line[-80:]), _WORD.match(following)
        # As in "pre- and post-flight".
        if not before or not after or re.match(r"(and|or) \w+-", following):
            return f"{line} "
        keeps = not line.endswith("\xad") and self._is_compound(before[1], after[0], line.isupper())
        return line if keeps else line[:-1]

    def _is_compound(self, start: str, end: str, in_capitals: bool) -> bool:
        if not (start[-1] + end[0]).isalpha() or (end[0].isupper() and not in_capitals):
            return True
        start, end = start.lower(), end.lower()
        if f"{start}-{end}" in self._words or start + end in self._words:
            return f"{start}-{end}" in self._words
        both_are_words = len(start) > 2 and {start, end} <= self._words
        return both_are_words or start in _KEEPS_HYPHEN or "-" in start + end
