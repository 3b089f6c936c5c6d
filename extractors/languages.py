"""Giving each text to the extractor for its language, and saying so where there is none."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby, zip_longest

from extractors.labelled import Extractor, Labelled
from extractors.rules.english import FUNCTION_WORDS
from kg.scripts import Language, is_foreign, language_of

_NAMES = {"en": "English", "zh": "Chinese", None: "neither English nor Chinese"}
_OTHERS = frozenset(
    "le la les des du une est et dans sur avec pour au aux ne pas "
    "der die das und ist nicht ein eine den dem mit von wird wurde im zu "
    "el los las del una con por que se y il di della che è não com uma da "
    "het een van niet och är".split()
)
"""Function words of the other languages that are written as English is."""
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def language_seen(text: str) -> Language | None:
    """None for a third language.

    >>> language_seen("La pompe du circuit vert fuit."), language_seen("DEL of the LA panel")
    (None, 'en')
    >>> language_seen("Con-di ducts.")
    'en'
    """
    if is_foreign(text):
        return None
    words = [w.lower() for w in _WORD.findall(text) if text.isupper() or not w.isupper()]
    others, english = (len(each.intersection(words)) for each in (_OTHERS, FUNCTION_WORDS))
    # In capitals, some of those words are abbreviations too.
    return None if others > max(english, 1 + text.isupper()) else language_of(text)


class ByLanguage:
    """An extractor for each language. Each opens when its first text comes."""

    def __init__(
        self,
        openers: Mapping[Language, Callable[[], Extractor]],
        name: str,
        notes: Sequence[str],
        language: Language | None = None,
    ) -> None:
        """With `language`, all text is taken to be in that."""
        self._open = {each: cache(opener) for each, opener in openers.items()}
        self._language, self.name, self.notes = language, name, notes

    def load(self) -> None:
        for opener in self._open.values():
            opener()

    def min_confidence(self, text: str) -> float:
        language = self._language_of(text)
        return self._open[language]().min_confidence(text) if language in self._open else 1.0

    def label(self, texts: Sequence[str], cases: Sequence[str | None] = ()) -> Iterator[Labelled]:
        pairs = zip_longest(texts, cases)
        for language, run in groupby(pairs, lambda pair: self._language_of(pair[0])):
            own_texts, own_cases = zip(*run, strict=True)
            if language in self._open:
                yield from self._open[language]().label(own_texts, own_cases)
                continue
            known = " and ".join(_NAMES[each] for each in self._open)
            reason = f"it is in {_NAMES[language]}, and the model reads {known}"
            # A few letters, such as a code or a symbol, tell no language.
            yield from (
                Labelled(t, unread=reason if _has_words(t, language) else None) for t in own_texts
            )

    def _language_of(self, text: str) -> Language | None:
        return self._language or language_seen(text)


def _has_words(text: str, language: Language | None) -> bool:
    words = _WORD.findall(text)
    return len(words) >= 3 if language == "en" else sum(len(w) for w in words if w[1:]) >= 4
