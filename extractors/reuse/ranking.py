"""Ranking findings for a problem: by the paper's method, by baselines, and by all signs fused."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from extractors.reuse.bags import Sparse, Vector, best, counted, tfidf
from extractors.reuse.embedding import BUNDLED, Vectors, coverage
from extractors.reuse.lexical import Comparison, Counts, Lead
from extractors.reuse.memory import Memory
from extractors.reuse.words import stems_of

Method = Literal["fused", "ibm1", "tfidf", "tfidf+ibm1", "nearest"]
METHODS: tuple[Method, ...] = get_args(Method)
WEIGHTS = BUNDLED / "weights.json"

_POOL = 400
"""How many of the likeliest findings stand for what the true one may be."""
_SHARPNESS = 25
_ALIKE = 0.7
"""The share of their stems that two findings have in common if they say the same."""
_TURNING = frozenset({"no", "not", "never", "without", "left", "right"})
_STOCK_REPORTS, _STOCK_SHARE, _STOCK_ECHO = 3, 0.1, 0.4

Signs = dict[str, Vector]


@dataclass(frozen=True)
class Weights:
    match: dict[str, float]
    library: dict[str, float]

    @staticmethod
    def read() -> "Weights":
        return Weights(**json.loads(WEIGHTS.read_bytes()))


class Ranker:
    def __init__(self, memory: Memory, vectors: Vectors, weights: Weights | None = None) -> None:
        self._memory, self._vectors, self._counts = memory, vectors, Counts(memory)
        self.weights = weights or Weights.read()

    def match(self, problem: str, findings: Sequence[str], method: Method) -> Vector:
        """How well each finding fits this problem, rather than any."""
        if not findings:
            return np.empty(0)
        if method == "fused":
            return _weighed(self.match_signs(problem, findings), self.weights.match)
        comparison = Comparison(self._counts, problem, findings)
        if method != "nearest":
            return self._plain(comparison, findings, method)
        own = self._counts.weighted[1][self._memory.owners == comparison.likeness().argmax()]
        counts = counted(list(map(stems_of, findings)), self._counts.numbers)
        return (tfidf(counts, self._counts.rarities()) @ own.T).toarray().max(1)

    def ranked(self, problem: str, method: Method) -> Iterator[tuple[int, float]]:
        """The library's findings with their scores, the best first, without stock sentences."""
        if method == "fused":
            return self.covering(self.library_signs(problem))
        comparison = Comparison(self._counts, problem)
        if method == "nearest":
            scores = comparison.likeness()[self._memory.owners] + 1e-6 * comparison.cosines()
        else:
            scores = self._plain(comparison, self._memory.texts, method)
        order = best(scores, len(scores))
        return ((int(at), float(scores[at])) for at in order[~self.is_stock[order]])

    def match_signs(self, problem: str, findings: Sequence[str]) -> Signs:
        states = self._vectors.states([problem, *findings])
        vectors = self._vectors(findings)
        with_any = _SHARPNESS * vectors @ self._memory.problem_vectors[-2000:].T
        return self._signs(Comparison(self._counts, problem, findings), problem, vectors) | {
            "coverage": np.array([coverage(states[0], each) for each in states[1:]]),
            "fits any": np.log(np.exp(with_any).mean(1)) / _SHARPNESS,
        }

    def library_signs(self, problem: str) -> Signs:
        memory, comparison = self._memory, Comparison(self._counts, problem)
        return self._signs(comparison, problem, memory.finding_vectors) | {
            "words of its problem": comparison.likeness()[memory.owners],
            "sense of its problem": (memory.problem_vectors @ self._vectors([problem])[0])[
                memory.owners
            ],
        }

    def covering(self, signs: Signs) -> Iterator[tuple[int, float]]:
        """Each next finding adds most to the expected overlap of the closest one with the truth.

        The likeliest single finding has details of its own case, and the next ones repeat it.
        """
        odds = _weighed(signs, self.weights.library)
        order = best(odds, len(odds))
        order = order[~self.is_stock[order]]
        pool, words = order[:_POOL], self._memory.wordings[order[:_POOL]]
        if not len(pool):
            return
        chances, sizes = np.exp(odds[pool] - odds[pool[0]]), words.sum(1)
        chances /= chances.sum()
        overlaps = 2 * (words @ words.T).toarray() / np.maximum(sizes + sizes[:, None], 1)
        np.fill_diagonal(overlaps, 1)
        reached, is_left = np.zeros(len(pool)), np.ones(len(pool), bool)
        while is_left.any():
            gains = np.where(is_left, np.maximum(overlaps - reached, 0) @ chances, -1)
            is_left[at := gains.argmax()] = False
            reached = np.maximum(reached, overlaps[at])
            yield int(pool[at]), float(gains[at])
        yield from ((int(at), 0.0) for at in order[_POOL:])

    def leads(self, problem: str, findings: Sequence[str]) -> list[list[Lead]]:
        return Comparison(self._counts, problem, findings).leads(problem, findings)

    def saying_the_same(self, finding: int) -> Vector:
        """The library's findings that nearly repeat one, and neither deny it nor change sides."""
        present, stems = self._present, self._memory.stems
        own = present[[finding]].toarray()[0]
        shared = present @ own
        near = np.flatnonzero(shared >= _ALIKE * (present.sum(1) + own.sum() - shared).clip(1))
        differing = (
            {stems[at] for at in np.flatnonzero(row != own)} for row in present[near].toarray()
        )
        return near[[not _turns_round(each) for each in differing]]

    @cached_property
    def is_stock(self) -> Vector:
        """A stock sentence stands beside the findings of many reports, whatever their problems."""
        memory, present = self._memory, self._present
        echoes = present.multiply(memory.problems[memory.owners].sign()).sum(1)
        echoes = echoes / np.maximum(present.sum(1), 1)
        has_company = np.bincount(memory.owners)[memory.owners] > 1
        places: dict[bytes, list[int]] = {}
        for at in np.flatnonzero(has_company):
            stems = present.indices[present.indptr[at] : present.indptr[at + 1]]
            places.setdefault(stems.tobytes(), []).append(int(at))
        least = max(_STOCK_REPORTS, _STOCK_SHARE * memory.problems.shape[0])
        is_stock = np.zeros(len(memory.texts), bool)
        for own in (own for own in places.values() if len(own) >= least):
            is_stock[own] = echoes[own].mean() < _STOCK_ECHO
        return is_stock

    def _signs(self, comparison: Comparison, problem: str, vectors: Vector) -> Signs:
        echoed = comparison.echoed()
        return {
            "sense": vectors @ self._vectors([problem])[0],
            "explained": comparison.explained().mean(1),
            "echoed": echoed,
            "echoed by word": echoed / comparison.sizes,
        }

    def _plain(self, comparison: Comparison, findings: Sequence[str], method: Method) -> Vector:
        if method == "tfidf":
            return comparison.cosines()
        # By Bayes' rule. A finding is the likelier, the more reports have it.
        posterior = comparison.model_1() + np.log1p([self._repeats[each] for each in findings])
        if method == "ibm1":
            return posterior
        return _standardised(posterior) + _standardised(comparison.cosines())

    @cached_property
    def _present(self) -> Sparse:
        return self._memory.findings.sign()

    @cached_property
    def _repeats(self) -> Counter[str]:
        return Counter(self._memory.texts)


def _turns_round(differing: set[str]) -> bool:
    """Whether these are stems by which one finding says the opposite of another."""
    opposites = {prefix + stem for stem in differing for prefix in ("un", "in", "im", "dis")}
    return not differing.isdisjoint(_TURNING | opposites)


def _weighed(signs: Signs, weights: dict[str, float]) -> Vector:
    return np.sum([weight * signs[name] for name, weight in weights.items()], 0)


def _standardised(scores: Vector) -> Vector:
    return (scores - scores.mean()) / (scores.std() or 1)
