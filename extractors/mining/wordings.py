"""What a text's wording says of its mentions: that one is a kind of another, or what joins two."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extractors.labelled import Labelled
from extractors.mining.words import chinese_tags, words_of
from extractors.rules.cues import essence
from extractors.rules.denial import is_denied
from extractors.rules.english import FUNCTION_WORDS, PREPOSITIONS
from kg.scripts import has_han

# Hearst's patterns, with the narrower term first or last.
_IS_A = re.compile(
    r"\s+(?:is|are) an? (?:kind|type|form) of\s+|,? (?:and|or) other\s+|是一种|属于|等", re.I
)
_SUCH_AS = re.compile(
    r",? (?:such as|for example,?|e\.g\.,?)\s+(?:the |an? )?|[，,（(]?(?:例如|如)", re.I
)
_LONGEST_CUE = 3


def kinds(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """Of neighbouring spans, each narrower term with the wider one."""
    for (a, b), (c, d) in pairwise(spans):
        if _IS_A.fullmatch(text, b, c):
            yield text[a:b], text[c:d]
        elif _SUCH_AS.fullmatch(text, b, c):
            yield text[c:d], text[a:b]


def cues(text: Labelled) -> Iterator[tuple[int, str, int]]:
    """Neighbouring mentions that a verb joins, with that verb and its preposition."""
    for one, (left, right) in enumerate(pairwise(text.entities)):
        between = text.text[left.end : right.start]
        if not is_denied(text.text, left, right) and (cue := _verb_in(between)):
            yield one, cue, one + 1


def _verb_in(between: str) -> str | None:
    if has_han(between):
        words = words_of(between, "zh")
        is_verb = len(words) <= _LONGEST_CUE and chinese_tags().get(words[0]) == "v"
        return between if is_verb and between.isalpha() and len(between) > 1 else None
    core = essence(between)
    if not 0 < len(core) <= 2 or core[0] in FUNCTION_WORDS or not PREPOSITIONS.issuperset(core[1:]):
        return None
    verb = re.search(rf"\b{re.escape(core[0][:-1])}\w*(?:s|ed|en)\b", between.lower())
    # A plural noun ends as a verb does, but no article follows it.
    is_clause = core[1:] or re.search(r"\b(?:the|an?|each|its)\s*$", between, re.I)
    is_passive = verb and not verb[0].endswith("s")
    if verb and is_clause and (is_passive == bool(core[1:])):
        return " ".join([verb[0], *core[1:]])
    return None
