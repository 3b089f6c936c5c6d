"""A sentence's role, given its place in its case.

The same words are a phenomenon where they first report a problem, and a cause further on. So the
odds of each role are shifted by a state: the role before, and whether the role that cases mostly
open with has come yet. The shifts are counted in the training text.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import TypeVar

from extractors.labelled import Labelled
from extractors.neural.card import Card

_T = TypeVar("_T")
_START = ""
_OPENED = "+"
_WEIGHT = 0.7
"""Below 1, as a sentence's own words already betray some of its place."""

Order = dict[str, list[float]]


def learn_order(texts: Sequence[Labelled], roles: Sequence[str]) -> Order:
    runs = _runs((text.role, text.case) for text in texts if text.role and text.case)
    cases = [[str(role) for role in run] for _, run in runs]
    if not cases:
        return {}
    overall = Counter(role for case in cases for role in case)
    opening = Counter(case[0] for case in cases).most_common(1)[0][0]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        state = _START
        for role in case:
            counts[state][role] += 1
            state = _after(state, role, opening)

    def shift(seen: Counter[str], role: str) -> float:
        usual = (overall[role] + 1) / (overall.total() + len(roles))
        return round(math.log((seen[role] + 10 * usual) / (seen.total() + 10) / usual), 3)

    return {state: [shift(counts[state], role) for role in roles] for state in sorted(counts)}


def with_roles(
    texts: Iterable[tuple[Labelled, list[float]]], cases: Sequence[str | None], card: Card
) -> Iterator[Labelled]:
    """Each text comes with its own log-probability for each of the card's roles."""
    roles = list(card.roles)
    opening = next(
        (r for r in roles if _OPENED + r in card.role_order and r not in card.role_order), ""
    )
    for case, run in _runs(zip_longest(texts, cases)):
        order = card.role_order if case is not None else {}
        # The chance of each state, which is carried on from sentence to sentence.
        states = {_START: 1.0}
        for text, scores in run:
            if not scores:
                yield text
                continue
            chances = {
                (state, role): chance * math.exp(score + _WEIGHT * shift)
                for state, chance in states.items()
                for role, score, shift in zip(
                    roles, scores, order.get(state, [0] * len(roles)), strict=True
                )
            }
            total, by_role, states = (
                sum(chances.values()),
                dict.fromkeys(roles, 0.0),
                defaultdict(float),
            )
            for (state, role), chance in chances.items():
                by_role[role] += chance / total
                states[_after(state, role, opening)] += chance / total
            best = max(roles, key=by_role.__getitem__)
            yield replace(text, role=best, role_confidence=round(by_role[best], 3))


def _after(state: str, role: str, opening: str) -> str:
    return _OPENED + role if role == opening or state.startswith(_OPENED) else role


def _runs(items: Iterable[tuple[_T, str | None]]) -> Iterator[tuple[str | None, Iterator[_T]]]:
    return ((case, (item for item, _ in run)) for case, run in groupby(items, lambda each: each[1]))
