"""A text as the stems that carry its meaning, with dates and places replaced by their roles."""

import re
from collections import Counter
from functools import cached_property, lru_cache

from Stemmer import Stemmer

from extractors.rules.english import FUNCTION_WORDS

DATE, PLACE = "DATE", "PLACE"

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    rf"\b(?:{_DAY} (?:of )?(?i:{_MONTH}),? \d{{4}}|{_DAY} (?:of )?{_MONTH}"
    rf"|(?i:{_MONTH}) (?:{_DAY},? )?\d{{4}}|{_MONTH} {_DAY}"
    r"|\d{4}-\d\d-\d\d|\d{1,2}([/.])\d{1,2}\1(?:\d{4}|\d\d))\b"
)
_NAME = r"[A-Z][a-zé'’]+(?:[ -][A-Z][a-zé'’]+){0,3}"
_PLACE = re.compile(
    rf"(?:(?<=\bnear )|(?<=\bat )|(?<=\bin ))(?!Mile\b|Figure\b){_NAME}(?:, {_NAME})?"
    rf"|(?:(?<=\bfrom )|(?<=\bto )|(?<=\bfor )|(?<=\bof )){_NAME}, {_NAME}"
    rf"|\b(?!The\b){_NAME} (?:Aerodrome|Airport|Bay|City|County|Creek|Island|Lake|River|Road|Street"
    r"|Subdivision|Valley|Yard)\b"
)
_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_CONTRACTED = re.compile(r"(?i)n['’]t\b|(?<=\bcan)not\b")
_STOP_WORDS = FUNCTION_WORDS - {"no", "not", "without"} | frozenset(
    "again approximately further he her here him his how however i just me more most much my "
    "our she there them therefore thus too very what whom why your".split()
)


def with_roles(text: str) -> str:
    """
    >>> with_roles("On 14 January 2004 it derailed near Whitby, Ontario.")
    'On DATE it derailed near PLACE.'
    """
    return _PLACE.sub(PLACE, _DATE.sub(DATE, text))


def words_of(text: str) -> list[str]:
    """In lower case, but for the roles."""
    return [
        word if word in (DATE, PLACE) else word.lower().replace("’", "'").removesuffix("'s")
        for word in _WORD.findall(_CONTRACTED.sub(" not", with_roles(text)))
    ]


def stems_of(text: str) -> list[str]:
    """
    >>> stems_of("The pilot's engines failed in Denver on May 3, 2011.")
    ['pilot', 'engin', 'fail', 'PLACE', 'DATE']
    """
    return list(filter(None, map(stem_of, words_of(text))))


def long_words(text: str) -> set[str]:
    """Those of four or more letters, by which the overlap of two findings is counted."""
    return set(re.findall(r"[a-z]{4,}", text.lower()))


@lru_cache(1 << 17)
def stem_of(word: str) -> str:
    """Empty for a function word."""
    if word in _STOP_WORDS or len(word) < 2:
        return ""
    # A stemmer must not be shared among threads.
    return word if word in (DATE, PLACE) else str(Stemmer("english", 0).stemWord(word))


class Spellings:
    """Notes the words behind stems, so that "separ" can be shown as "separated"."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def stems(self, text: str) -> list[str]:
        self._seen.update(words := words_of(text))
        return list(filter(None, map(stem_of, words)))

    def commonest(self, stem: str) -> str:
        """Ask only once all texts are noted."""
        return self._by_stem[stem]

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {stem_of(word): word for word, _ in reversed(self._seen.most_common())}
