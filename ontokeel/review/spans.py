"""Finding the names of a fact in its passage. The store keeps the passage's offsets only."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from kg import names
from kg.facts import End, Named, Proposal


class Mark(NamedTuple):
    start: int
    end: int
    role: str


def marks_in(text: str, proposal: Proposal) -> list[Mark]:
    """The closest pair of mentions, or the one end that the text has."""
    heads, tails = (
        [Mark(*span, role) for span in spans_of(text, end, other) or _of_its_term(text, end)]
        for role, end, other in [
            ("subject", proposal.subject, proposal.object),
            ("object", proposal.object, proposal.subject),
        ]
    )
    pairs = [(a, b) for a, b in product(heads[:50], tails[:50]) if not overlap(a, b)]
    if not pairs:
        return sorted([*heads[:1], *tails[:1]], key=lambda mark: mark.end - mark.start)[:1]
    return sorted(min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start)))


def spans_of(text: str, end: End, other: End) -> list[tuple[int, int]]:
    """In any letter case, spacing and number."""
    patterns = (_pattern(words) for words in _wordings(end, other) if words)
    found = ([match.span() for match in re.finditer(each, text, re.I)] for each in patterns)
    spans: list[tuple[int, int]] = next(filter(None, found), [])
    # Two acts of one sentence may have the same verb.
    if spans and isinstance(end, Named) and end.column:
        return [min(spans, key=lambda span: abs(span[0] + 1 - end.column))]
    return spans


def overlap(one: tuple[int, int] | Mark, other: tuple[int, int] | Mark) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _wordings(end: End, other: End) -> Iterator[str]:
    if isinstance(end, str):
        return
    if isinstance(end, Named) and end.key and isinstance(other, Named):
        # "pump leaking" is named after its pump, which has a span of its own.
        yield end.text.removeprefix(names.label(other.text)).strip()
    yield end.text


def _of_its_term(text: str, end: End) -> list[tuple[int, int]]:
    """For "ELAC 2" in "ELAC 1 and 2"."""
    if not isinstance(end, Named):
        return []
    return spans_of(text, replace(end, text=names.split_unit(end.text)[0]), "")


def _pattern(words: str) -> str:
    letters = r"[\s\xad-]*".join(re.escape(each) for each in words if each not in " -")
    return rf"(?<![a-z\d]){letters}(?:e?s)?(?![a-z\d])" if words.isascii() else letters
