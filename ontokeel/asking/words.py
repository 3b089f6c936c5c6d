"""A question or a name as words, in English and Chinese, whatever their inflection."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extractors.rules.english import PREPOSITIONS
from kg import names
from kg.scripts import HAN

NOT = "not"
MARK = "#"
"""Starts the stem of a side, number, month or comparison, which picks one among its siblings."""
MONTHS = (
    "january february march april may june july august september october november december".split()
)

_WORD = re.compile(
    r"(?P<not>n['’]t\b|\b(?:not|never|cannot|unable to|no longer)\b"
    r"|\b(?:refus(?:es?|ed|ing)|fail(?:s|ed|ing)?) to\b"
    r"|不能|不会|无法|未能|没有|[不未没](?![良足锈稳定])|(?<!除)非(?!常))"
    r"|(?P<above>\b(?:above|exceed(?:s|ed|ing)?|(?:high|great)er than|more than|over(?= \d))\b"
    r"|高于|大于|超过)"
    r"|(?P<below>\b(?:below|lower than|less than|under(?= \d))\b|低于|小于)"
    r"|第(?P<ordinal>[一二三四五六七八九十百零]+)(?=[条章节])"
    rf"|(?P<month>\b(?:{'|'.join(MONTHS).replace('may', '(?<=in )may')})\b)"
    r"|(?:\b(?:no|nr|number)\b\.? ?|#|第)?(?P<number>\d+(?:\.\d+)?|[一二三四五六](?=号))[号#]?"
    r"|(?P<side>\b(?:(?:left|right)(?:[- ]hand)?|[lr]/?h|[lr]t)\b|[左右][侧边]?)"
    rf"|['’]s\b|[{HAN}]|[^\W\d_{HAN}]+(?:/[^\W\d_]+(?<=\b\w/\w)\w*)?|[,，、:：;；]",
    re.I,
)
_IRREGULAR = {
    **{"driven": "drive", "sent": "send", "made": "make", "fed": "feed", "held": "hold"},
    **{"built": "build", "done": "do", "given": "give", "taken": "take", "told": "tell"},
    **{"found": "find", "got": "get", "came": "come", "went": "go", "led": "lead", "has": "have"},
    **{"had": "have", "does": "do", "did": "do", "goes": "go", "lost": "lose"},
}
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4"}
_UNSAID = frozenset(
    "a an the is are was were be been being am will would can could its their this that these "
    "those 's ’s my our your any some each".split()
)


@dataclass(frozen=True, slots=True)
class Word:
    stem: str
    text: str
    opens_phrase: bool = False
    """Whether an article or an auxiliary stood before it."""

    @property
    def is_participle(self) -> bool:
        is_regular = self.text.endswith("ed") and not self.text.endswith("eed")
        return is_regular or self.text in _IRREGULAR.keys() - {"has", "does", "goes"}

    @property
    def is_preposition(self) -> bool:
        return self.text in PREPOSITIONS


def words_in(text: str) -> list[Word]:
    """Without articles and auxiliaries. All negations are one word, and so are "LH" and "左".

    >>> [word.stem for word in words_in("The No. 2 pumps wouldn't start; 左侧无法启动")]
    ['#2', 'pump', 'not', 'start', ';', '#left', 'not', '启', '动']
    """
    text = re.sub(r"(?<=\w)(n['’]t\b)", r" \1", names.plain(text))
    text = re.sub(
        r"\b(?:wo|ca) (?=n['’]t)|\b(?:does|did|do) (?=n['’]t|not\b)", "", text, flags=re.I
    )
    words, opens = list[Word](), False
    for found in _WORD.finditer(text):
        lower = found[0].lower()
        is_letter = words and not opens and _is_unit_letter(found, text)
        if lower in _UNSAID and not is_letter:
            opens = True
            continue
        follows_name = bool(words) and not opens and words[-1].text in ("number", "no")
        if found["number"]:
            number = "一二三四五六".find(found["number"]) + 1 or found["number"].lstrip("0") or "0"
            stem = f"{MARK}{number}"
        elif found.lastgroup in ("above", "below"):
            stem = MARK + found.lastgroup
        elif found.lastgroup in ("ordinal", "month"):
            stem = MARK + found[found.lastgroup].lower()
        elif found["side"]:
            stem = f"{MARK}{'left' if lower[0] in 'l左' else 'right'}"
        elif is_letter or (lower in _NUMBERS and (follows_name or _follows_acronym(found, text))):
            stem = MARK + _NUMBERS.get(lower, {"l": "left", "r": "right"}.get(lower, lower))
            words = words[:-1] if follows_name else words
        elif lower in ("l", "r"):
            stem = f"{MARK}{'left' if lower == 'l' else 'right'}"
        else:
            stem = NOT if found["not"] else stem_of(lower)
        words.append(Word(stem, lower, opens))
        opens = False
    return words


def supposing(words: Sequence[Word]) -> range:
    """Where a question's condition stands: after "if" or "when", or before 时."""
    texts = [word.text for word in words]
    for at, text in enumerate(texts):
        is_asking = at == 0 and text == "when" and "," not in texts
        if text in ("if", "when", "whenever", "while") and not is_asking:
            ends = (n for n in range(at, len(texts)) if texts[n] in (",", "what", "who"))
            return range(at + 1, next(ends, len(texts)))
        if text == "时" and not {"何", "么", "啥", "及", "同"}.intersection(texts[at - 1 : at]):
            starts = (n + 1 for n in reversed(range(at)) if texts[n] in (",", "在", "当"))
            return range(next(starts, 0), at)
    return range(0)


def stems_in(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in words_in(text))


@lru_cache(1 << 16)
def stem_of(word: str) -> str:
    """Without its inflection only, so that an actuator is not the same as "actuates"."""
    word = "".join(names.words(_IRREGULAR.get(word, word))) or word
    word = re.sub(r"(?<=\w\w[^e])ed$|(?<=\w{3})ing$|(?<=\w{3})e$", "", re.sub("ied$", "y", word))
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", "use" if word == "used" else word)


def _is_unit_letter(found: re.Match[str], text: str) -> bool:
    """The A of "system A" is no article."""
    if found[0] in ("A", "a"):
        is_last = not text[found.end() :].strip("?.？ ")
        return is_last or (
            found[0] == "A"
            and not text.isupper()
            and text[: found.start()][-1:] != "."
            and not text[found.end() :][:1].isdigit()
        )
    return found[0].lower() in ("b", "c", "d") and not re.match(r"-?\d", text[found.end() :])


def _follows_acronym(found: re.Match[str], text: str) -> bool:
    return bool(re.search(r"\b[A-Z]{3,} $", text[: found.start()])) and not text.isupper()
