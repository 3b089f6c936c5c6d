"""The schema's mask on pairs of mentions, and the relations that follow from their scores."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kg.schema import Schema


def allowed_relations(
    schema: Schema, classes: Sequence[str], relations: Sequence[str]
) -> NDArray[np.bool_]:
    """Whether the schema allows each head class, tail class and relation."""
    allowed = np.zeros((len(classes), len(classes), len(relations)), dtype=bool)
    for head, tail, relation in np.ndindex(allowed.shape):
        if known := schema.relations.get(relations[relation]):
            allowed[head, tail, relation] = known.allows(classes[head], classes[tail])
    return allowed


def relation_probabilities(
    related: NDArray[np.float32],
    which: NDArray[np.float32],
    allowed: NDArray[np.bool_],
    symmetric: NDArray[np.bool_],
) -> NDArray[np.float64]:
    """The two stages multiplied out, for each head, tail and relation.

    A symmetric relation is given once, from the earlier mention, as the mean of both directions.
    """
    weights = np.exp(which - which.max(axis=-1, keepdims=True), dtype=np.float64) * allowed
    shares = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
    probabilities = shares / (1 + np.exp(-related, dtype=np.float64))[..., None]
    heads, tails = np.arange(len(related))[:, None], np.arange(len(related))
    both_ways = (probabilities + probabilities.transpose(1, 0, 2)) / 2 * (heads < tails)[..., None]
    one_way = probabilities * (heads != tails)[..., None]
    return np.asarray(np.where(symmetric, both_ways, one_way))
