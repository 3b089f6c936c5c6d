"""Phrases by mutual information and left and right entropy, as paper 002 finds them.

A phrase holds together if its words meet more often than chance has it, and is whole if many
different words stand before it and after it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from extractors.mining.words import is_joining

Gram = tuple[str, ...]

_LONGEST = 5
_INSIDE = "of"
"""The one function word that a term may hold, as in "angle of attack"."""


@dataclass(frozen=True, eq=False)
class Phrase:
    words: Gram
    places: Sequence[int]
    information: float
    """In bits, at its weakest joint. Infinite for one word."""
    before: Counter[str]
    after: Counter[str]

    @property
    def freedom(self) -> float:
        """The lower of its left and right entropy, in bits."""
        return min(_entropy(self.before), _entropy(self.after))


def phrases_in(words: Sequence[str], least: int) -> Iterator[Phrase]:
    """Those that occur at least `least` times. `words` starts and ends with an edge."""
    counts: dict[Gram, int] = {}
    level = _frequent(
        (((word,), at) for at, word in enumerate(words) if not is_joining(word)), least
    )
    for _ in range(_LONGEST):
        counts |= {gram: len(places) for gram, places in level.items()}
        for gram, places in level.items():
            if gram[-1] != _INSIDE:
                before = Counter(words[at - 1] for at in places)
                after = Counter(words[at + len(gram)] for at in places)
                yield Phrase(gram, places, _information(gram, counts, len(words)), before, after)
        longer = (
            ((*gram, following), at)
            for gram, places in level.items()
            for at in places
            if not is_joining(following := words[at + len(gram)])
            or (following == _INSIDE and _INSIDE not in gram)
        )
        level = _frequent(longer, least)


def _frequent(occurrences: Iterable[tuple[Gram, int]], least: int) -> dict[Gram, list[int]]:
    places: dict[Gram, list[int]] = defaultdict(list)
    for gram, at in occurrences:
        places[gram].append(at)
    return {gram: found for gram, found in places.items() if len(found) >= least}


def _information(gram: Gram, counts: dict[Gram, int], total: int) -> float:
    joints = ((gram[:cut], gram[cut:]) for cut in range(1, len(gram)) if gram[cut] != _INSIDE)
    by_chance = (counts[left] * counts[right] / total for left, right in joints)
    return min((math.log2(counts[gram] / each) for each in by_chance), default=math.inf)


def _entropy(neighbours: Counter[str]) -> float:
    """Punctuation and function words each count as a new neighbour: they continue no phrase."""
    total = neighbours.total()
    return math.log2(total) - sum(
        count * math.log2(count) / total
        for word, count in neighbours.items()
        if not is_joining(word)
    )
