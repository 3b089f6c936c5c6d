"""Telling Chinese from English by their scripts."""

import re
from typing import Literal

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")

HAN = "\u3400-\u9fff"
"""The Chinese characters, as a range for a character class."""

_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]+")
_FOREIGN = re.compile(f"[^\\W\\d_A-Za-zÀ-ɏＡ-ｚ{HAN}]")


def has_han(text: str) -> bool:
    return bool(_HAN.search(text))


def language_of(text: str) -> Language:
    """Chinese text is full of English abbreviations, so a character counts as much as a word.

    >>> language_of("ECAM显示HYD G SYS LO PR"), language_of("The 省调 issues the order.")
    ('zh', 'en')
    """
    words = _LATIN_WORD.findall(text)
    weight = sum(0.3 if word.isupper() else 1 for word in words)
    return "zh" if len(_HAN.findall(text)) > weight else "en"


def is_foreign(text: str) -> bool:
    """Whether much of a text is in a third script, such as Cyrillic or the Japanese kana."""
    return 4 * len(_FOREIGN.findall(text)) > sum(map(str.isalpha, text))
