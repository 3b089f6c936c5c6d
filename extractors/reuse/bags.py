"""Texts as rows of a sparse matrix that counts their words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

Sparse = Any
Vector = Any
"""SciPy has no types of its own, so neither has what its matrices give."""


def numbered(texts: Iterable[Iterable[str]]) -> dict[str, int]:
    return {word: number for number, word in enumerate(sorted(set(chain.from_iterable(texts))))}


def counted(texts: Sequence[Iterable[str]], numbers: Mapping[str, int]) -> Sparse:
    """Words without a number are passed over."""
    rows = [[numbers[word] for word in text if word in numbers] for text in texts]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    ones = np.ones(len(columns), np.float32)
    counts = csr_array((ones, columns, starts), shape=(len(rows), len(numbers)))
    counts.sum_duplicates()
    return counts


def shares(counts: Sparse) -> Sparse:
    """Each row sums to one."""
    return diags_array(1 / counts.sum(1).clip(1e-9)) @ counts


def tfidf(counts: Sparse, rarities: Vector) -> Sparse:
    """Each row has length one."""
    weights = counts.copy()
    weights.data = (1 + np.log(counts.data)) * rarities[counts.indices]
    return diags_array(1 / np.sqrt(weights.power(2).sum(1)).clip(1e-9)) @ weights


def best(scores: Vector, count: int) -> Vector:
    """The indexes of the highest, the highest first, and of equals the earlier."""
    return np.argsort(-scores, kind="stable")[:count]
