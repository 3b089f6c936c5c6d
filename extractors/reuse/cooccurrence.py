"""Words that share sentences more often than chance has them do, by the chi-squared test."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import triu

from extractors.reading.sentences import sentence_spans
from extractors.reuse.bags import best, counted, numbered
from extractors.reuse.words import Spellings

_SIGNIFICANT = 10.83
"""At one degree of freedom, chance gives this much once in a thousand times."""
_LEAST_TOGETHER = 3


@dataclass(frozen=True)
class Cooccurrence:
    word: str
    other: str
    sentences: int
    chi_squared: float


def cooccurrences(texts: Iterable[str], stem: str | None, top: int) -> list[Cooccurrence]:
    """The most dependent pairs: of all, or of those with one stem."""
    spellings = Spellings()
    sentences = [
        spellings.stems(line[start:end])
        for text in texts
        for line in text.splitlines()
        for start, end in sentence_spans(line)
    ]
    numbers = numbered(sentences)
    present = counted(sentences, numbers).sign().astype(np.float64)
    pairs, totals, size = triu(present.T @ present, 1).tocoo(), present.sum(0), len(sentences)
    one, other = totals[pairs.row], totals[pairs.col]
    excess = size * pairs.data - one * other
    scores = size * excess**2 / (one * other * (size - one) * (size - other)).clip(1)
    is_kept = (excess > 0) & (pairs.data >= _LEAST_TOGETHER) & (scores >= _SIGNIFICANT)
    if stem is not None:
        is_kept &= (pairs.row == numbers.get(stem)) | (pairs.col == numbers.get(stem))
    words = list(map(spellings.commonest, numbers))
    # All pairs that never part have one score, so the more frequent of them come first.
    return [
        Cooccurrence(
            words[pairs.row[at]],
            words[pairs.col[at]],
            int(pairs.data[at]),
            round(float(scores[at]), 1),
        )
        for at in best(np.where(is_kept, scores + 1e-6 * pairs.data, 0), min(top, is_kept.sum()))
    ]
