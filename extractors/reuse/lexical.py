"""What the words of a problem say for and against findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from extractors.reuse.bags import Sparse, Vector, best, counted, shares, tfidf
from extractors.reuse.memory import Memory
from extractors.reuse.words import DATE, PLACE, stem_of, stems_of, words_of

_ALIGNED, _COPIED = 0.3, 0.1
"""How much of a problem its finding explains through alignment, and by the very same words."""
_MOST_LEADS = 5
_LEAST_SEEN = 3
"""A rarer word is aligned with all that it has happened to meet, which explains nothing."""
_stems = lru_cache(1 << 13)(stems_of)


@dataclass(frozen=True)
class Lead:
    """A word of the problem, and the word of a finding that it led to."""

    problem: str
    finding: str

    def __str__(self) -> str:
        is_same = stem_of(self.problem) == stem_of(self.finding)
        return self.problem if is_same else f"{self.problem} → {self.finding}"


class Counts:
    """In how many of a library's pairs of problem and finding each stem stands."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.numbers = memory, {stem: at for at, stem in enumerate(memory.stems)}
        problems, findings = memory.problems[memory.owners].sign(), memory.findings.sign()
        self.pairs = len(memory.texts)
        self.in_problems, self.in_findings = problems.sum(0), findings.sum(0)
        self.in_both = problems.multiply(findings).sum(0)
        self.alignments = memory.alignments.tocsc()

    def rarities(self, more: int = 0) -> Vector:
        seen = np.pad(self.in_problems + self.in_findings, (0, more))
        return np.log((2 * self.pairs + 1) / (seen + 1)) + 0.1

    @cached_property
    def weighted(self) -> tuple[Sparse, Sparse]:
        """The library's problems and findings, by TF-IDF."""
        rarities = self.rarities()
        return tfidf(self.memory.problems, rarities), tfidf(self.memory.findings, rarities)


class Comparison:
    """One problem beside some findings: by default the library's. New words count too."""

    def __init__(self, counts: Counts, problem: str, findings: Sequence[str] | None = None) -> None:
        self._counts, known = counts, len(counts.numbers)
        texts = list(map(_stems, [problem, *(findings or ())]))
        new = sorted({stem for text in texts for stem in text if stem not in counts.numbers})
        self._more, self._is_library = len(new), findings is None
        self._numbers = counts.numbers | {stem: known + at for at, stem in enumerate(new)}
        every = counted(texts, self._numbers)
        self._problem, self._words = every[[0]], every[[0]].indices
        self._findings = self._widened(counts.memory.findings) if findings is None else every[1:]
        self._present = self._findings.sign()

    @cached_property
    def sizes(self) -> Vector:
        return np.maximum(self._present.sum(1), 1)

    def cosines(self) -> Vector:
        """By TF-IDF, with each finding."""
        rarities = self._counts.rarities(self._more)
        if self._is_library:
            return self._widened(self._counts.weighted[1]) @ self._weights
        return tfidf(self._findings, rarities) @ self._weights

    def likeness(self) -> Vector:
        """By TF-IDF, with each of the library's problems."""
        return self._widened(self._counts.weighted[0]) @ self._weights

    def model_1(self) -> Vector:
        """The logarithm of P(problem | finding), over that of the problem by itself."""
        return np.log(0.5 + 0.5 * self._aligned / self._usual).sum(1)

    def explained(self) -> Vector:
        """As `model_1`, but for each of the problem's words apart, and they may be copied."""
        copied = shares(self._present)[:, self._words].toarray()
        own = _ALIGNED * self._aligned + _COPIED * copied
        return np.log(1 - _ALIGNED - _COPIED + own / self._usual)

    def echoed(self) -> Vector:
        """How much likelier a finding's words are for standing in the problem, or for not."""
        pairs, counts = self._counts.pairs, self._counts
        problems, findings, both = (
            np.pad(each, (0, self._more))
            for each in (counts.in_problems, counts.in_findings, counts.in_both)
        )
        # Until a library has shown otherwise, a word is rare, and one in ten is taken up.
        usual = (findings + 0.5) / (pairs + 100)
        chances = (findings - both + 0.3) / (pairs - problems + 100)
        chances[self._words] = ((both + 2 * (0.1 + usual)) / (problems + 2))[self._words]
        return self._present @ np.log(chances / usual)

    def leads(self, problem: str, findings: Sequence[str]) -> list[list[Lead]]:
        """For each of the findings, the problem's words that speak most for it."""
        ours, every = self._spelt(problem), []
        seen = np.pad(self._counts.in_findings, (0, self._more))
        for weights, theirs in zip(self.explained(), map(self._spelt, findings), strict=True):
            sources, leads = list(theirs), []
            for at in best(weights, len(weights)):
                word = int(self._words[at])
                if weights[at] > 0 and ours[word] not in (DATE, PLACE):
                    aligned = sources[self._chances[sources, at].argmax()]
                    if word in theirs or seen[aligned] >= _LEAST_SEEN:
                        leads.append(Lead(ours[word], theirs.get(word) or theirs[aligned]))
            every.append(leads[:_MOST_LEADS])
        return every

    def _spelt(self, text: str) -> dict[int, str]:
        return {self._numbers[stem]: w for w in words_of(text)[::-1] if (stem := stem_of(w))}

    @cached_property
    def _weights(self) -> Vector:
        return tfidf(self._problem, self._counts.rarities(self._more)).toarray()[0]

    @cached_property
    def _chances(self) -> Vector:
        """Those of the problem's words, given each word. New ones come last, and have none."""
        known = self._words[self._words < len(self._counts.numbers)]
        own = self._counts.alignments[:, known].toarray()
        return np.pad(own, [(0, self._more), (0, len(self._words) - len(known))])

    @cached_property
    def _aligned(self) -> Vector:
        return shares(self._present) @ self._chances

    @cached_property
    def _usual(self) -> Vector:
        seen = np.pad(self._counts.in_problems, (0, self._more))
        return (seen[self._words] + 0.5) / (seen.sum() + 1000)

    def _widened(self, matrix: Sparse) -> Sparse:
        shape = matrix.shape[0], len(self._numbers)
        return csr_array((matrix.data, matrix.indices, matrix.indptr), shape)
