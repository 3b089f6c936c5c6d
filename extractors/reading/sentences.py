"""Where the sentences of a manual end."""

import re
from collections.abc import Iterator

from extractors.reading.numbering import CHINESE_MARKER
from extractors.rules.english import reads_as_clause

_LONGEST = 10_000
_OVERLAP = 500

ENDED = re.compile(r"[.!?:;。！？：；][)\]\"'”’]*$")
_CHINESE_RULE = re.compile(
    "(?:严禁|禁止|不得|必须|应当)(?!事项|行为|内容|规定|条款|性|类|操作$)[^的]{2,}$"
)
_END = re.compile(
    r"[.!?][)\]\"'”’*_¹²³⁴-⁹]*\s+(?P<aside>\[[^\]]{1,60}\]\s+)?(?=\S)|[。！？][)）”’]*\s*(?=\S)"
    rf"|[;；]\s*(?={CHINESE_MARKER})"
)
_NEVER_LAST = re.compile(
    r"\b(?:approx|amdt|cf|ch|e\.g|figs?|i\.e|incl|mrs?|para|ref|resp|rev|viz|vol|vs|u\.s|(?-i:Nos?))$"
    r"|(?:^|\(|\b(?:the|both|\w+ed) )(?-i:[LR](?:\.?H|T)?)$",
    re.I,
)
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:nos?|nr|max|min|pp?|pt|art|doc|jan|feb|mar|apr|aug|sept|oct|nov|dec)$", re.I
)
_ABBREVIATED = re.compile(
    r"(?:\b(?:in|ft|lb|lbs|deg|sec|etc|max|min|hyd|elec|emer|eng|assy|mx|sq|gal|kts?)|\.\w)$", re.I
)
_LEAD_IN = re.compile(
    r"(?:[:：—–]|\s-|\b(?:of|by|to|from|with|are|includes?|contains?|comprises?|has|not|never))$"
    r"|(?:不得|严禁|禁止)$|(?:下列|以下(?=[行操情事内规要])|如下)[^，。；]{0,12}。?$"
    r"|^(?:the|each|both) .*\b(?:controls|drives|performs|provides)$"
    r"|\b(?:the following|as follows|these \w+)\b[\w ]{0,30}\.?$",
    re.I,
)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each sentence.

    >>> text = "Motor No. 2 turns (see Fig. 4). It has 1.5 in. of travel."
    >>> [text[start:end] for start, end in sentence_spans(text)]
    ['Motor No. 2 turns (see Fig. 4).', 'It has 1.5 in. of travel.']
    """
    start = len(text) - len(text.lstrip())
    for end in _END.finditer(text):
        if _ends_sentence(text[max(start, end.start() - 12) : end.start()], text[end.end()]):
            stop = end.start("aside") if end["aside"] else end.end()
            yield from _bounded(text, start, start + len(text[start:stop].rstrip()))
            start = end.end()
    if start < len(text):
        yield from _bounded(text, start, len(text.rstrip()))


def states_something(text: str) -> bool:
    """Whether words without a full stop are a sentence all the same, and so no title."""
    return reads_as_clause(text) or bool(_CHINESE_RULE.search(text))


def is_lead_in(sentence: str) -> bool:
    """Whether a list after this sentence completes it."""
    return bool(_LEAD_IN.search(sentence[-80:].rstrip("*_ ")))


def announces_list(sentence: str) -> bool:
    """Whether it leads a list even though another sentence stands between them."""
    return is_lead_in(sentence) and bool(re.search("(?i)the following|下列", sentence))


def _ends_sentence(before: str, following: str) -> bool:
    return not (
        _NEVER_LAST.search(before)
        or (following.isdigit() and _BEFORE_A_NUMBER.search(before))
        or (following.islower() and _ABBREVIATED.search(before))
    )


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Text that runs on without a full stop comes in overlapping parts, so quotes stay quotable."""
    while end - start > _LONGEST:
        cut = max(text.rfind(" ", start, start + _LONGEST), start + _LONGEST - _OVERLAP)
        yield start, cut
        start = max(text.rfind(" ", start, cut - _OVERLAP) + 1, cut - 2 * _OVERLAP)
    yield start, end
