"""Spans as a CRF's tags, and decoding scores into spans with their probabilities."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Span(NamedTuple):
    first: int
    last: int
    kind: int
    probability: float = 1.0


@dataclass(frozen=True)
class Scheme:
    """Tag 0 is outside any span. Then each class has a tag for each letter."""

    letters: str
    """Begin and Inside, and perhaps Last and Unit."""
    classes: int

    @property
    def size(self) -> int:
        return 1 + len(self.letters) * self.classes

    def tags(self, spans: Iterable[Span], length: int) -> list[int]:
        """Where spans nest, the inner one shows."""
        tags = [0] * length
        for first, last, kind, _ in sorted(spans, key=lambda span: span.first - span.last):
            tags[first : last + 1] = self._of_span(kind, last - first + 1)
        return tags

    def forbidden_steps(self) -> NDArray[np.bool_]:
        """True where a tag (column) may not follow another (row). A text starts after tag 0."""
        forbidden = np.zeros((self.size, self.size), dtype=bool)
        for before, after in np.ndindex(forbidden.shape):
            (letter, kind), (next_letter, next_kind) = self._named(before), self._named(after)
            if next_letter in "IL":
                forbidden[before, after] = letter not in "BI" or kind != next_kind
            else:
                forbidden[before, after] = "L" in self.letters and letter in "BI"
        return forbidden

    def decode(self, emissions: Floats, transitions: Floats) -> list[Span]:
        """The spans on the best path, each with the probability of all paths that hold it."""
        tags = _best_path(emissions, transitions)
        if not any(tags):
            return []
        weights = np.exp(emissions - emissions.max(axis=1, keepdims=True))
        steps = np.exp(transitions)
        forward, backward, scales = _path_sums(weights, steps)

        def step(at: int, before: int, tag: int) -> float:
            return float(steps[before, tag] * weights[at, tag] / scales[at])

        spans = []
        for first, (letter, kind) in enumerate(map(self._named, tags)):
            if letter not in "BU":
                continue
            last, mass = first, forward[first, tags[first]]
            while last + 1 < len(tags) and self._named(tags[last + 1])[0] in "IL":
                last += 1
                mass *= step(last, tags[last - 1], tags[last])
            rest, inside = backward[last, tags[last]], self._tag("I", kind)
            if last + 1 < len(tags):
                rest -= step(last + 1, tags[last], inside) * backward[last + 1, inside]
            spans.append(Span(first, last, kind, float(mass * rest)))
        return spans

    def _of_span(self, kind: int, length: int) -> list[int]:
        letters = "B" + "I" * (length - 1)
        if "L" in self.letters:
            letters = letters[:-1] + "L" if length > 1 else "U"
        return [self._tag(letter, kind) for letter in letters]

    def _tag(self, letter: str, kind: int) -> int:
        return 1 + kind * len(self.letters) + self.letters.index(letter)

    def _named(self, tag: int) -> tuple[str, int]:
        kind, letter = divmod(tag - 1, len(self.letters))
        return (self.letters[letter], kind) if tag else ("O", -1)


def scheme_of(tags: str, classes: int) -> Scheme:
    return Scheme("BILU" if tags == "bilou" else "BI", classes)


def decode_spans(scores: Floats) -> list[Span]:
    """Spans that may nest but do not cross, from scores by first word, width and class.

    The last class is that of no mention.
    """
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares = weights / weights.sum(axis=-1, keepdims=True)
    likely = [
        Span(
            first,
            first + width,
            int(shares[first, width, :-1].argmax()),
            float(shares[first, width, :-1].max()),
        )
        for first, width in np.argwhere(shares[..., -1] < 0.5).tolist()
        if first + width < len(scores)
    ]
    kept: list[Span] = []
    reaching: list[Span] = []
    for span in likely:
        reaching = [other for other in reaching if other.last >= span.first]
        crossed = [
            other for other in reaching if other.first < span.first and other.last < span.last
        ]
        if all(other.probability < span.probability for other in crossed):
            for other in crossed:
                kept.remove(other)
                reaching.remove(other)
            kept.append(span)
            reaching.append(span)
    return kept


def _best_path(emissions: Floats, transitions: Floats) -> list[int]:
    best = transitions[0] + emissions[0]
    came_from, each_tag = [], np.arange(len(transitions))
    for emission in emissions[1:]:
        scores = best[:, None] + transitions
        came_from.append(scores.argmax(axis=0))
        best = scores[came_from[-1], each_tag] + emission
    tags = [int(best.argmax())]
    for previous in reversed(came_from):
        tags.append(int(previous[tags[-1]]))
    return tags[::-1]


def _path_sums(weights: Floats, steps: Floats) -> tuple[Floats, Floats, Floats]:
    """The forward-backward algorithm, scaled at each word so that nothing underflows."""
    forward, backward, scales = (
        np.empty_like(weights),
        np.ones_like(weights),
        np.empty(len(weights)),
    )
    arriving = steps[0]
    for position, weight in enumerate(weights):
        sums = arriving * weight
        scales[position] = sums.sum()
        forward[position] = sums / scales[position]
        arriving = forward[position] @ steps
    scaled = weights / scales[:, None]
    for position in range(len(weights) - 1, 0, -1):
        backward[position - 1] = steps @ (scaled[position] * backward[position])
    return forward, backward, scales
