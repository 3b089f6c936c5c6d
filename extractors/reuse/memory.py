"""All that is learnt from a library of reports, as arrays that can be kept in a file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from extractors.reuse.alignment import align
from extractors.reuse.bags import Sparse, Vector, counted, numbered
from extractors.reuse.embedding import Vectors
from extractors.reuse.words import Spellings, long_words

_LISTS = ("texts", "stems", "spellings", "long_words")
_MATRICES = ("problems", "findings", "wordings", "alignments")
_ARRAYS = ("owners", "problem_vectors", "finding_vectors")


@dataclass(frozen=True)
class Case:
    summary: str
    """What an investigator would paste of it."""
    problem: str
    """The whole problem side, with its long sections condensed."""
    findings: Sequence[str]


@dataclass(frozen=True)
class Memory:
    texts: list[str]
    """The findings, case by case."""
    owners: Vector
    """The case of each."""
    stems: list[str]
    spellings: list[str]
    problems: Sparse
    findings: Sparse
    """Both count stems."""
    long_words: list[str]
    wordings: Sparse
    """Which long words each finding has."""
    alignments: Sparse
    problem_vectors: Vector
    finding_vectors: Vector

    @staticmethod
    def of(cases: Sequence[Case], vectors: Vectors) -> "Memory":
        texts, spellings = [each for case in cases for each in case.findings], Spellings()
        owners = np.repeat(np.arange(len(cases)), [len(case.findings) for case in cases])
        sides = [spellings.stems(case.problem) for case in cases], list(map(spellings.stems, texts))
        stems = numbered(text for side in sides for text in side)
        problems, findings = (counted(side, stems) for side in sides)
        words = numbered(wordings := list(map(long_words, texts)))
        embedded = vectors([*(case.summary for case in cases), *texts])
        return Memory(
            texts=texts,
            owners=owners,
            stems=list(stems),
            spellings=list(map(spellings.commonest, stems)),
            problems=problems,
            findings=findings,
            long_words=list(words),
            wordings=counted(wordings, words),
            alignments=align(findings.sign(), problems[owners].sign()),
            problem_vectors=embedded[: len(cases)],
            finding_vectors=embedded[len(cases) :],
        )

    def to_arrays(self) -> dict[str, Vector]:
        lists = json.dumps({name: getattr(self, name) for name in _LISTS}).encode()
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        for name in _MATRICES:
            matrix = getattr(self, name)
            parts = matrix.data, matrix.indices, matrix.indptr, np.array(matrix.shape)
            arrays |= {f"{name} {number}": part for number, part in enumerate(parts)}
        return arrays | {"lists": np.frombuffer(lists, np.uint8)}

    @staticmethod
    def from_arrays(arrays: Mapping[str, Vector]) -> "Memory":
        fields: dict[str, Any] = json.loads(arrays["lists"].tobytes())
        for name in _MATRICES:
            *parts, shape = (arrays[f"{name} {number}"] for number in range(4))
            fields[name] = csr_array(tuple(parts), tuple(shape))
        return Memory(**fields, **{name: arrays[name] for name in _ARRAYS})
