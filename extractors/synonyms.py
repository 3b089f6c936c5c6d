"""Knowledge fusion by the dictionary: one spelling for the words that always mean the same."""

from functools import lru_cache

from kg import names
from kg.schema import Axioms

_Words = tuple[str, ...]


class Synonyms:
    def __init__(self, axioms: Axioms) -> None:
        self._meanings: dict[_Words, str] = {}
        # A listed spelling stands for itself, so that no part of it is replaced.
        for term in axioms.terms:
            self._meanings |= {_words(each): each for each in term.spellings}
        for term in axioms.terms:
            self._meanings |= {_words(written): meant for written, meant in term.replacements}
        self._longest = max(map(len, self._meanings), default=0)
        self._is_used = any(term.replacements for term in axioms.terms)
        self.fused = lru_cache(1 << 16)(self._fused)

    def _fused(self, name: str) -> str:
        """The name in preferred words. It is read from its end, where its head word is."""
        if not self._is_used:
            return name
        words, parts = _words(name), list[str]()
        end = len(words)
        while end:
            starts = range(max(end - self._longest, 0), end)
            start = next((each for each in starts if words[each:end] in self._meanings), end - 1)
            parts.append(self._meanings.get(words[start:end], words[start]))
            end = start
        fused = names.joined(reversed(parts))
        return name if _words(fused) == words else fused


def _words(text: str) -> _Words:
    return tuple(names.words(text.lower()))
