"""An index of things by the meanings of their words."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from extractors.mining.words import common_frequencies
from ontokeel.asking.thesaurus import Token

_T = TypeVar("_T", bound=Hashable)
_SHORTEST_MENDED = 5
_COMMON = 1e-6
"""A word as common as this in general text is meant as it is typed."""


class Finder(Generic[_T]):
    def __init__(self) -> None:
        self._holders: dict[str, set[_T]] = defaultdict(set)

    @property
    def keys(self) -> Collection[str]:
        return self._holders.keys()

    def add(self, thing: _T, keys: Iterable[str]) -> None:
        for key in keys:
            self._holders[key].add(thing)

    def holding(self, token: Token) -> set[_T]:
        whole = set[_T]().union(*(self._holders.get(key, ()) for key in token.keys))
        return whole | self.holding_all(token.parts)

    def holding_all(self, tokens: Sequence[Token]) -> set[_T]:
        return set.intersection(*map(self.holding, tokens)) if tokens else set()


class Speller:
    """Mends one slip of the finger in a word, where just one known word is that near."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = {word for word in known if word.isascii() and word.isalpha()}

    def mended(self, stem: str, typed: str) -> str:
        is_doubtful = len(typed) >= _SHORTEST_MENDED and typed.isascii() and typed.isalpha()
        if not is_doubtful or stem in self._known:
            return stem
        near = self._known & (_one_edit_from(stem) | _one_edit_from(typed))
        is_slip = len(near) == 1 and common_frequencies("en").get(typed, 0) < _COMMON
        return near.pop() if is_slip else stem


def _one_edit_from(word: str) -> set[str]:
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    letters = ["", *"abcdefghijklmnopqrstuvwxyz"]
    return {
        *(
            left + letter + right[skip:]
            for left, right in cuts
            for letter in letters
            for skip in (0, 1)
        ),
        *(left + right[1::-1] + right[2:] for left, right in cuts),
    }
