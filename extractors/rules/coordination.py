"""One mention that stands for several units: "ELAC 1 and 2", "left and right elevators"."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, product

from extractors.labelled import Labelled, Link
from kg import names

Name = tuple[int, str]
"""A mention's index, and one of the names that it stands for."""

_RESPECTIVELY = re.compile(r"\brespectively\b", re.I)
_MARK = r"(?:(?i:no)\.? ?|#)?(?P<mark>\d{1,2}|\b[A-D])\b"
_FIRST = re.compile(rf"(?<![\d.]){_MARK}")
_NEXT = re.compile(
    r"\s*(?:(?P<range>(?i:to|through|thru)\b|[-–])|,? ?(?i:and|or|nor)\b|[,&+/(])\s*" + _MARK
)
_QUANTITY = re.compile(
    r"[.,]\d| ?[%°]| (?:deg|degrees?|s|sec|seconds?|min|minutes?|kts?|knots|ft|feet|psi|bar|g|v"
    r"|volts?|mm|cm|inch|inches|units|percent"
    r"|k?hz|kg|lbs?|rpm|nm|ms|times|more|other|further|of)\b",
    re.I,
)
_CONTRASTS = [
    "left|right|left-hand|right-hand|LH|RH|center|centre",
    "upper|middle|lower",
    "inboard|midboard|outboard|inner|outer",
    "forward|aft",
    "green|blue|yellow",
    r"no\.? ?\d",
]
_SHARED_HEADS = [
    re.compile(
        rf"\b(?P<words>(?:(?:{w}), )*(?:{w}),? (?:and|or|&) (?:the )?(?:{w})) (?P<head>.+)", re.I
    )
    for w in _CONTRASTS
]


def members(text: Labelled, index: int) -> list[str]:
    """The names that a mention stands for, in the order of the text."""
    return _numbered(text, index) or _sharing_a_head(text, index) or [text.name_of(index)]


def _numbered(text: Labelled, index: int) -> list[str]:
    mention, source = text.entities[index], text.text
    first = _FIRST.search(source, mention.start + 1, mention.end)
    if not first or not names.Name.of(source[mention.start : first.end()]).unit:
        return []
    limit = min((m.start for m in text.entities if m.start >= mention.end), default=math.inf)
    stem = source[mention.start : first.start("mark")]
    marks, position = [first["mark"]], first.end()
    while (more := _NEXT.match(source, position)) and more["mark"].isdigit() == marks[0].isdigit():
        # In "SEC 1 and 2 actuators" or "spoiler 1 to 40 degrees" the number counts something else.
        if more.end() + 1 >= limit or _QUANTITY.match(source, more.end()):
            break
        if (more["range"] or "").lower() == "to" and _is_setting(stem, source[more.end() :]):
            break
        added = _range(marks[-1], more["mark"]) if more["range"] else [more["mark"]]
        if not added:
            break
        marks, position = marks + added, more.end()
    return [stem + mark for mark in marks] if marks[1:] and position >= mention.end else []


def _is_setting(stem: str, rest: str) -> bool:
    """Whether one unit is set "to" a number of something, as in "spoiler 3 to 10 notches"."""
    noun, following = stem.strip(), re.match(r" ([^\W\d]+)", rest)
    is_acronym = noun.isupper() and len(noun) <= names.LONGEST_ACRONYM
    is_one = not is_acronym and names.singular(noun) == noun
    return is_one and following is not None and names.singular(following[1]) != following[1]


def _range(after: str, last: str) -> list[str]:
    """Nothing for neighbours, since "from SEC 1 to 2" names a direction."""
    if not last.isdigit() or not 2 <= int(last) - int(after) <= 14:
        return []
    return [str(number) for number in range(int(after) + 1, int(last) + 1)]


def _sharing_a_head(text: Labelled, index: int) -> list[str]:
    mention = text.entities[index]
    floor = max((m.end for m in text.entities if m.end <= mention.start), default=0)
    for contrast, pattern in zip(_CONTRASTS, _SHARED_HEADS, strict=True):
        shared = pattern.search(text.text, max(floor, mention.start - 60), mention.end)
        # A singular head, as in "moves left and the right aileron rises", is not shared.
        if shared and shared.start("head") > mention.start and shared["head"][-1] in "sS":
            words = re.findall(rf"\b(?:{contrast})(?![\w-])", shared["words"], re.I)
            return [f"{word} {shared['head']}" for word in words]
    return []


def statements(
    text: Labelled, links: Sequence[Link]
) -> Iterator[tuple[Name, str, Name, float, bool]]:
    """Each link once for each name that its ends stand for.

    The last value is false where "respectively" pairs two lists of different lengths.
    """
    pairwise = _RESPECTIVELY.search(text.text)
    for alike in _lists(links) if pairwise else ([link] for link in links):
        heads = _all_members(text, {link.head for link in alike})
        tails = _all_members(text, {link.tail for link in alike})
        if pairwise and len(heads) == len(tails):
            label, confidence = alike[0].label, min(link.confidence for link in alike)
            yield from ((h, label, t, confidence, True) for h, t in zip(heads, tails, strict=True))
            continue
        for link in alike:
            pairs = product(_all_members(text, {link.head}), _all_members(text, {link.tail}))
            yield from ((h, link.label, t, link.confidence, not pairwise) for h, t in pairs)


def _lists(links: Sequence[Link]) -> list[list[Link]]:
    """Links in groups that relate one list to another: those that share a head or a tail."""
    groups: list[list[Link]] = []
    for link in links:
        joined = [
            group
            for group in groups
            if group[0].label == link.label
            and any(other.head == link.head or other.tail == link.tail for other in group)
        ]
        groups = [*(group for group in groups if group not in joined), [*chain(*joined), link]]
    return groups


def _all_members(text: Labelled, indexes: set[int]) -> list[Name]:
    return [(index, name) for index in sorted(indexes) for name in members(text, index)]
