"""When two spellings name one entity, and when they must not."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from kg.scripts import HAN, has_han

LONGEST_ACRONYM = 5

_WORD = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+|\d+|(?<!\w)[+−](?=\d)")
_MINUS = re.compile(r"(?<![\w)])-(?=\d)")
_SLASH = re.compile(r"(?<=\bA)/(?=C\b)", re.I)
_ISE = re.compile(r"(?<=\w{3})is(?=(?:er|ed|ing|ation)$)")
_SINGULAR_WITH_S = re.compile(
    r"(ss|us|is|ics)$"
    # Short forms: too short or without a vowel before the s, or a "control system" like EFCS.
    r"|^.{,3}$|^[^aeiouy]+$|[^aeiousr]cs$"
    r"|^(bellows|bias|canvas|lens|series|\w*cas)$"
)
_PLURAL_ENDINGS = [
    (re.compile(ending), singular)
    for ending, singular in [
        (r"(?<=\w\w)ies$", "y"),
        (r"^axes$", "axis"),
        (r"busses$", "bus"),
        (r"(?<=ha)lves$|(?<=she)lves$", "lf"),
        (r"(x|ch|sh|ss|bus|tus|^gas)es$", r"\1"),
        (r"s$", ""),
    ]
]
_SIDE = re.compile(
    r"(?:(?:left|right)(?:[- ]hand)?[- ]|[lr](?:[/.]?h|t)?\.? )(?!(?:and|or|angle|phase|band)\b)",
    re.I,
)
_NUMBER_MARK = r"(?:n[or]\.? ?|number |n° ?|# ?)"
_NUMBER_FIRST = re.compile(rf"{_NUMBER_MARK}(\d{{1,3}}) ", re.I)
_NUMBER_LAST = re.compile(
    rf"(?:[ -]{_NUMBER_MARK}?|(?<=[a-z]{{3}}))(\d{{1,3}}[a-z]?)$| ([a-d])$", re.I
)
_CHINESE_SIDE = re.compile(r"([左右])[侧边]?(?!右)(?=\w\w)")
_CHINESE_NUMBER = re.compile(
    r"(?:#(\d{1,3})号?|第?(\d{1,3}|[一二三四五六七八九])[号#]) ?(?=[^\W\d]\w)"
)
CHINESE_UNIT_END = re.compile(r"(?:[左右][侧边]?|#\d{1,3}|(?:\d{1,3}|[一二三四五六七八九])[号#])+$")


@dataclass(frozen=True)
class Name:
    """A name, reduced to what tells one entity from another.

    >>> Name.of("Side-Sticks") == Name.of("sidestick")
    True
    >>> Name.of("No. 2 ELAC") == Name.of("ELAC2") != Name.of("ELAC 1")
    True
    """

    term: str
    unit: str = ""

    @staticmethod
    @lru_cache(maxsize=1 << 16)
    def of(text: str) -> "Name":
        general, unit = split_unit(text)
        return Name(key(general), unit)


def split_unit(text: str) -> tuple[str, str]:
    """Part a name into its general term and the side or number that picks one unit.

    >>> split_unit("LH spoiler 3")
    ('spoiler', 'left-3')
    >>> split_unit("左侧二号液压泵")
    ('液压泵', 'left-2')
    """
    text, marks = plain(text), []
    if side := _SIDE.match(text):
        marks.append("left" if side[0][0] in "lL" else "right")
        text = text[side.end() :]
    if number := _NUMBER_FIRST.match(text):
        marks.append(str(int(number[1])))
        text = text[number.end() :]
    if not marks and (side := _CHINESE_SIDE.match(text)):
        marks.append("left" if side[1] == "左" else "right")
        text = text[side.end() :]
    if number := _CHINESE_NUMBER.match(text):
        marks.append(
            str(
                int(unicodedata.numeric(each) if len(each := number[1] or number[2]) == 1 else each)
            )
        )
        text = text[number.end() :]
    if (number := _NUMBER_LAST.search(text)) and number.start():
        marks.append(re.sub(r"^0+(?=\d)", "", number[1] or number[2]).lower())
        text = text[: number.start()]
    return text, "-".join(marks)


def words(text: str) -> list[str]:
    """The words of a name, in lower case, in the singular, and with -ise as -ize."""
    return [_ISE.sub("iz", singular(word).casefold()) for word in _WORD.findall(plain(text))]


@lru_cache(maxsize=1 << 16)
def key(text: str) -> str:
    """What is left of a name without case, plural, width, spaces and punctuation."""
    # An A/C is no AC, and -15 V are not 15 V.
    parts = [words(_MINUS.sub("−", part)) for part in _SLASH.split(plain(text))]
    joined = "/".join("".join(f"-{w}-" if w.isdigit() else w for w in part) for part in parts)
    return joined.replace("--", "-").strip("-") or plain(text)


def label(text: str) -> str:
    """A name as the graph shows it: singular, with capitals only where they carry meaning.

    >>> label("Elevator Aileron Computers"), label("ELACs"), label("Spoilers 3")
    ('elevator aileron computer', 'ELAC', 'spoiler 3')
    """
    text = re.sub(r"\b[A-Z][a-z]+\b(?!\.)", lambda word: word[0].lower(), plain(text))
    text = re.sub(r"(?<=[a-z]-) (?!and |or )", "", text)
    return re.sub(r"[A-Za-z]+s(?=( \w{1,2})?$)", lambda word: singular(word[0]), text)


def preferred(labels: Iterable[tuple[str | None, str]], language: str = "en") -> str | None:
    """Of (language, text) pairs, the text in the language, else in English, else any."""

    def rank(label: tuple[str | None, str]) -> tuple[bool, bool, str]:
        tag = (label[0] or "en").partition("-")[0]
        return tag != language, tag != "en", label[1]

    return next((text for _, text in sorted(labels, key=rank)), None)


def joined(parts: Iterable[str]) -> str:
    """With spaces between them, unless they are Chinese."""
    own = [part for part in parts if part]
    return ("" if any(map(has_han, own)) else " ").join(own)


def scope(text: str) -> str:
    """A scope's name as the graph holds it, so that "a320" and "A320" are one."""
    return plain(text).upper()


def singular(word: str) -> str:
    """The singular of an English noun or acronym; any other word as it is."""
    if word[-1:] == "s" and len(word) > 2 and word[:-1].isupper():
        return word[:-1]
    # An ADIRS is no ADIR. Only a reader of the sentence can tell that FLAPS is a plural.
    if word.isupper() and len(word) <= LONGEST_ACRONYM:
        return word
    lower = word.lower()
    if not lower.endswith("s") or _SINGULAR_WITH_S.search(lower):
        return word
    ending, replacement = next(rule for rule in _PLURAL_ENDINGS if rule[0].search(lower))
    stem = ending.sub(replacement, lower)
    return word[: len(stem)] if lower.startswith(stem) else stem


def plain(text: str) -> str:
    """On one line, and with full-width forms as the usual ones."""
    return " ".join(unicodedata.normalize("NFKC", text).split())
