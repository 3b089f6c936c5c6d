"""The schema's mask on pairs of mentions, and the relations that follow from their scores."""

import numpy as np
from numpy.typing import NDArray

from extractors.neural.card import Card
from kg.schema import Schema


def allowed_relations(schema: Schema, card: Card) -> NDArray[np.bool_]:
    """Whether the schema allows each head class, tail class and relation of a model."""
    classes, relations = list(card.classes), list(card.relations)
    allowed = np.ones((len(classes), len(classes), len(relations)), dtype=bool)
    for head, tail, relation in np.ndindex(allowed.shape) if card.recipe.mask else ():
        # A relation that is gone keeps its share, which would else swell those of the others.
        if known := schema.relations.get(relations[relation]):
            allowed[head, tail, relation] = known.allows(classes[head], classes[tail])
    return allowed


def relation_probabilities(
    related: NDArray[np.float32] | None,
    which: NDArray[np.float32],
    allowed: NDArray[np.bool_],
    symmetric: NDArray[np.bool_],
) -> NDArray[np.float64]:
    """For each head, tail and relation: the two stages multiplied out, or else the one stage.

    A symmetric relation is given once, from the earlier mention, as the mean of both directions.
    """
    if related is None:
        # With one stage, "no relation" is one more class, whose score is fixed at zero.
        weights = np.exp(which.clip(max=50), dtype=np.float64) * allowed
        probabilities = weights / (1 + weights.sum(axis=-1, keepdims=True))
    else:
        weights = np.exp(which - which.max(axis=-1, keepdims=True), dtype=np.float64) * allowed
        shares = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
        probabilities = shares / (1 + np.exp(-related, dtype=np.float64))[..., None]
    heads, tails = np.arange(len(which))[:, None], np.arange(len(which))
    both_ways = (probabilities + probabilities.transpose(1, 0, 2)) / 2 * (heads < tails)[..., None]
    one_way = probabilities * (heads != tails)[..., None]
    return np.asarray(np.where(symmetric, both_ways, one_way))
