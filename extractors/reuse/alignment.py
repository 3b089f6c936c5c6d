"""IBM Model 1: how likely a finding's word is to give rise to each word of its problem."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from extractors.reuse.bags import Sparse, best

_ROUNDS = 5
_LEAST = 1e-4


@dataclass(frozen=True)
class Alignment:
    finding: str
    problem: str
    probability: float
    """That of the problem's word, given the finding's."""


def align(findings: Sparse, problems: Sparse) -> Sparse:
    """t(problem word | finding word), a row for each finding word, by EM over rows that pair up.

    >>> t = align(csr_array([[1, 1, 0], [1, 0, 1]]), csr_array([[1, 1, 0], [1, 0, 1]])).toarray()
    >>> t.argmax(axis=1).tolist()
    [0, 1, 2]
    """
    count, size = problems.shape
    # The empty word explains what no word of the finding does.
    sources = hstack([findings, np.ones((count, 1))], "csr")
    links = sources[np.repeat(np.arange(count), np.diff(problems.indptr))]
    places = np.repeat(np.arange(problems.nnz, dtype=np.int32), np.diff(links.indptr))
    pairs, pair_of_link = np.unique(
        links.indices.astype(np.int64) * size + problems.indices[places], return_inverse=True
    )
    rows, columns = np.divmod(pairs, size)
    chances = np.ones(len(pairs))
    for _ in range(_ROUNDS):
        weights = chances[pair_of_link]
        weights /= np.bincount(places, weights)[places]
        expected = np.bincount(pair_of_link, weights, len(pairs))
        chances = expected / np.bincount(rows, expected)[rows]
    kept = (chances >= _LEAST) & (rows < size)
    return csr_array((chances[kept].astype(np.float32), (rows[kept], columns[kept])), (size, size))


def strongest(
    chances: Sparse, findings: Sparse, spellings: Sequence[str], word: int | None, top: int
) -> list[Alignment]:
    """A word's own, on either side. Else those between different words that say most."""
    pairs = chances.tocoo()
    # A rare word gives a high chance to whatever it happens to meet, so its count weighs in.
    seen = findings.sign().sum(0)
    usual = (seen @ chances)[pairs.col] / seen.sum()
    weights = seen[pairs.row] * pairs.data * np.log(pairs.data / usual)
    is_wanted = (
        pairs.row != pairs.col if word is None else (pairs.row == word) | (pairs.col == word)
    )
    return [
        Alignment(
            spellings[pairs.row[at]], spellings[pairs.col[at]], round(float(pairs.data[at]), 4)
        )
        for at in best(np.where(is_wanted, weights, -np.inf), min(top, is_wanted.sum()))
    ]
