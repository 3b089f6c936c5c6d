"""The CRF's tags, and decoding them into spans with their probabilities.

Tag 0 is outside any span. A span of class c begins with tag 2c + 1 and goes on with 2c + 2.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Span(NamedTuple):
    first: int
    last: int
    kind: int
    probability: float = 1.0


def tag_count(classes: int) -> int:
    return 2 * classes + 1


def tags_of(spans: Iterable[Span], length: int) -> list[int]:
    tags = [0] * length
    for first, last, kind, _ in spans:
        tags[first : last + 1] = [2 * kind + 1] + [2 * kind + 2] * (last - first)
    return tags


def forbidden_steps(classes: int) -> NDArray[np.bool_]:
    """True where a tag (column) may not follow another (row). A text starts as if after tag 0."""
    before, after = np.indices((tag_count(classes),) * 2)
    goes_on = (after > 0) & (after % 2 == 0)
    return np.asarray(goes_on & (before != after) & (before != after - 1))


def decode(emissions: Floats, transitions: Floats) -> list[Span]:
    """The spans on the best path, each with the probability of all paths that hold it."""
    tags = _best_path(emissions, transitions)
    if not any(tags):
        return []
    weights = np.exp(emissions - emissions.max(axis=1, keepdims=True))
    steps = np.exp(transitions)
    forward, backward, scales = _path_sums(weights, steps)

    spans = []
    for first, tag in enumerate(tags):
        if tag % 2 == 0:
            continue
        last, mass = first, forward[first, tag]
        while tags[last + 1 : last + 2] == [tag + 1]:
            last += 1
            mass *= steps[tags[last - 1], tag + 1] * weights[last, tag + 1] / scales[last]
        rest = backward[last, tags[last]]
        if (after := last + 1) < len(tags):
            longer = steps[tags[last], tag + 1] * weights[after, tag + 1] / scales[after]
            rest -= longer * backward[after, tag + 1]
        spans.append(Span(first, last, tag // 2, float(mass * rest)))
    return spans


def _best_path(emissions: Floats, transitions: Floats) -> list[int]:
    best = transitions[0] + emissions[0]
    came_from = []
    for emission in emissions[1:]:
        scores = best[:, None] + transitions
        came_from.append(scores.argmax(axis=0))
        best = scores.max(axis=0) + emission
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
