"""How well each ranker finds the findings of reports that it has not learnt from."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any

from extractors.reuse.bags import best
from extractors.reuse.embedding import Vectors
from extractors.reuse.memory import Case, Memory
from extractors.reuse.ranking import METHODS, Method, Ranker
from extractors.reuse.words import long_words
from kg.errors import OntokeelError

_OTHERS = 99
_MOST_LEFT_IN = 300


@dataclass(frozen=True)
class Figures:
    first_of_100: float
    """How often a report's own finding ranks above 99 of other reports."""
    overlap: float
    """The F1 of the long words of the library's first suggestion, with the closest own finding."""
    leave_one_in: float
    """The easier measure: for a report that is in the library, the share of its own findings
    among as many suggestions."""


@dataclass(frozen=True)
class Evaluation:
    held_out: int
    tuned_on: int
    """How many of those the bundled encoder has learnt from, which flatters the default ranker."""
    candidates: int
    """Fewer than 100 where the library is too small."""
    best_possible_overlap: float
    rankers: dict[Method, Figures]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


Split = tuple[Sequence[Case], Sequence[Case]]
"""The cases to learn from, and those held out."""


def folds_of(cases: Sequence[Case], count: int) -> list[Split]:
    if not 2 <= count <= len(cases):
        raise OntokeelError(
            f"{len(cases)} report(s) cannot be parted into {count} folds. "
            "Index more, or name held-out reports."
        )
    order = Random(0).sample(list(cases), len(cases))
    return [
        ([case for at, case in enumerate(order) if at % count != fold], order[fold::count])
        for fold in range(count)
    ]


def evaluate(
    splits: Sequence[Split], vectors: Vectors, progress: Callable[[str, float], None]
) -> Evaluation:
    tallies: dict[tuple[str, str], list[float]] = defaultdict(list)
    total, done, random = sum(len(held) for _, held in splits), 0, Random(0)
    for known, held in splits:
        memory = Memory.of(known, vectors)
        ranker, wordings = Ranker(memory, vectors), list(map(long_words, memory.texts))
        for case in held:
            progress("ranking", (done := done + 1) / total)
            for finding in case.findings:
                candidates = [*_drawn(case, held, known, random), finding]
                tallies["", "candidates"].append(len(candidates))
                for method in METHODS:
                    [first] = best(ranker.match(case.summary, candidates, method), 1)
                    tallies[method, "first"].append(candidates[first] == finding)
            own = list(map(long_words, case.findings))
            overlaps = [max(_f1(words, each) for each in own) for words in wordings]
            tallies["", "best"].append(max(overlaps))
            for method in METHODS:
                firsts = islice(ranker.ranked(case.summary, method), 1)
                tallies[method, "overlap"].append(sum(overlaps[at] for at, _ in firsts))
        for case in random.sample(list(known), min(len(known), _MOST_LEFT_IN // len(splits) + 1)):
            for method in METHODS:
                firsts = islice(ranker.ranked(case.summary, method), len(case.findings))
                hits = sum(memory.texts[at] in case.findings for at, _ in firsts)
                tallies[method, "in"].append(hits / len(case.findings))

    mean = {key: round(fmean(values), 3) for key, values in tallies.items()}
    return Evaluation(
        held_out=total,
        tuned_on=sum(vectors.was_tuned_on(case.summary) for _, held in splits for case in held),
        candidates=int(min(tallies["", "candidates"])),
        best_possible_overlap=mean["", "best"],
        rankers={m: Figures(mean[m, "first"], mean[m, "overlap"], mean[m, "in"]) for m in METHODS},
    )


def _drawn(case: Case, held: Sequence[Case], known: Sequence[Case], random: Random) -> list[str]:
    """Findings of the other held-out reports, and where those are too few of the library."""
    drawn: list[str] = []
    for cases in (held, known):
        if len(drawn) < _OTHERS:
            pool = [text for other in cases if other is not case for text in other.findings]
            drawn += random.sample(pool, min(len(pool), _OTHERS - len(drawn)))
    return drawn


def _f1(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
