"""Past cases by the words of their faults and phenomena, their aircraft and their date."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import pyoxigraph as ox

from ontokeel.asking.finder import Finder
from ontokeel.asking.lookup import Lookup
from ontokeel.asking.thesaurus import Keys, Token, essential, keys_of
from ontokeel.asking.words import MONTHS

_SAME_WORDS = 0.4
"""Of two cases that mean the same, the one in the question's own words and language wins."""


@dataclass(frozen=True)
class Hit:
    case: ox.NamedNode
    matched: str
    """The label of the member that fits best."""
    score: float


class CaseIndex:
    def __init__(self, lookup: Lookup, classes: Collection[str]) -> None:
        """`classes` are those of the members that state a case's problem."""
        label_of, tokens_of = lookup.listing.label, cache(lookup.thesaurus.tokens)
        self._members: list[tuple[ox.NamedNode, str, int]] = []
        self._of_members, self._of_cases = Finder[int](), Finder[ox.NamedNode]()
        for case, _, label in lookup.select("reports", classes=classes)[1]:
            keys = keys_of(tokens := tokens_of(label.value))
            self._of_members.add(len(self._members), keys)
            self._of_cases.add(case, keys)
            self._members.append((case, label.value, len(tokens)))
        self._dates: dict[ox.NamedNode, str] = {}
        self._details: dict[tuple[Keys, ...], tuple[str, set[ox.NamedNode]]] = {}
        for relation in lookup.steering.case_properties:
            for case, _, value, _ in lookup.draft.match(None, ox.NamedNode(relation), None):
                names = [label_of(value)]
                if isinstance(value, ox.Literal):
                    self._dates[case] = value.value
                    names += _periods(value.value)
                for name in names:
                    spelt = tuple(token.keys for token in tokens_of(name))
                    self._details.setdefault(spelt, (name, set()))[1].add(case)

    @property
    def stems(self) -> Collection[str]:
        return self._of_cases.keys

    def find(self, tokens: Sequence[Token]) -> list[Hit]:
        """The best first: where one short member has all the words. Of equals, the latest."""
        tokens, within, name = self._without_details(tokens)
        if within is not None and not any(
            t.names_thing or t.is_mark or self._of_cases.holding(t) & within for t in tokens
        ):
            hits = [Hit(case, name, 1) for case in within]
        else:
            hits = [hit for hit in self._hits(tokens) if within is None or hit.case in within]
        return sorted(
            hits,
            key=lambda h: (round(h.score, 2), self._dates.get(h.case, ""), h.case.value),
            reverse=True,
        )

    def _hits(self, tokens: Sequence[Token]) -> list[Hit]:
        """A case must have the essential words.

        All but one of the parts and faults must be in a single member, so that a cracked pipe
        and a leaking pump are not a cracked pump.
        """
        things = [token for token in tokens if token.is_mark or token.names_thing]
        cases = self._of_cases.holding_all(essential(tokens))
        in_members = {token: self._of_members.holding(token) for token in tokens}
        in_cases = Counter(
            case for token in tokens for case in self._of_cases.holding(token) & cases
        )
        best: dict[ox.NamedNode, Hit] = {}
        for index in set().union(*(in_members[token] for token in things or tokens)):
            case, label, size = self._members[index]
            if case not in cases:
                continue
            lacked = [token for token in things or tokens if index not in in_members[token]]
            if not lacked or (len(lacked) == 1 < len(things) - 1 and not lacked[0].is_mark):
                shared = sum(index in each for each in in_members.values())
                score = 2 * (in_cases[case] + shared) / len(tokens) + 0.45 * shared / max(
                    size, shared
                )
                score += _SAME_WORDS * sum(t.text in label.lower() for t in tokens) / len(tokens)
                if case not in best or (score, label) > (best[case].score, best[case].matched):
                    best[case] = Hit(case, label, score)
        return list(best.values())

    def _without_details(
        self, tokens: Sequence[Token]
    ) -> tuple[list[Token], set[ox.NamedNode] | None, str]:
        """The tokens besides an aircraft and a date, the cases that have those, and a label."""
        spelt = tuple(token.keys for token in tokens)
        for start, end in sorted(combinations(range(len(spelt) + 1), 2), key=lambda s: s[0] - s[1]):
            if detail := self._details.get(spelt[start:end]):
                rest, cases, _ = self._without_details([*tokens[:start], *tokens[end:]])
                return rest, detail[1] if cases is None else detail[1] & cases, detail[0]
        return list(tokens), None, ""


def _periods(day: str) -> list[str]:
    """How a question names a day's year and month."""
    found = re.match(r"(\d{4})-(0[1-9]|1[0-2])", day)
    if not found:
        return []
    year, month = found[1], int(found[2])
    return [year, f"{year}年", f"{year}-{month}", f"{month}月", f"in {MONTHS[month - 1]}"]
