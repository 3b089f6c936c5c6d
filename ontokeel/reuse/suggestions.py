"""From a ranking to what an investigator reads: distinct findings, each with its source."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyoxigraph as ox

from extractors.reuse.bags import Vector, best
from extractors.reuse.lexical import Lead
from extractors.reuse.ranking import Method, Ranker
from kg.draft import Draft, Snapshot
from kg.facts import Evidence
from kg.listing import Listing
from kg.vocabulary import RDF
from ontokeel.reuse.library import Library


@dataclass(frozen=True)
class Suggestion:
    text: str
    report: str | None
    """None for a candidate that came with the problem."""
    score: float
    words: list[Lead]
    evidence: Evidence | None = None
    also_in: list[str] = field(default_factory=list)
    """The other reports whose findings were folded into this one."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def from_library(
    library: Library, problem: str, method: Method, top: int, report: str | None
) -> list[Suggestion]:
    memory, ranker = library.memory, library.ranker
    if report is None:
        ranked = ranker.ranked(problem, method)
    else:
        among = np.flatnonzero(np.isin(memory.owners, library.cases_named(report)))
        among = among[~ranker.is_stock[among]]
        scores = ranker.match(problem, [memory.texts[at] for at in among], method)
        ranked = ((int(among[at]), float(scores[at])) for at in best(scores, len(scores)))
    chosen = list(islice(_distinct(ranked, ranker), top))
    leads = ranker.leads(problem, [memory.texts[at] for at, _, _ in chosen])
    suggestions = []
    for (at, score, alike), words in zip(chosen, leads, strict=True):
        own = library.ids[memory.owners[at]]
        also_in = sorted({library.ids[case] for case in memory.owners[alike]} - {own})
        evidence = _evidence(library.store, library.finding_iris[at])
        suggestions.append(
            Suggestion(memory.texts[at], own, round(score, 4), words, evidence, also_in)
        )
    return suggestions


def from_candidates(
    library: Library, problem: str, method: Method, top: int, candidates: Sequence[str]
) -> list[Suggestion]:
    scores = library.ranker.match(problem, candidates, method)
    order = best(scores, top)
    leads = library.ranker.leads(problem, [candidates[at] for at in order])
    return [
        Suggestion(candidates[at], None, round(float(scores[at]), 4), words)
        for at, words in zip(order, leads, strict=True)
    ]


def _distinct(
    ranked: Iterable[tuple[int, float]], ranker: Ranker
) -> Iterator[tuple[int, float, Vector]]:
    """Each with the findings that are folded into it."""
    folded: set[int] = set()
    for at, score in ranked:
        if at not in folded:
            alike = ranker.saying_the_same(at)
            folded.update(alike.tolist())
            yield at, score, alike


def _evidence(store: Snapshot, finding: str) -> Evidence:
    draft = Draft(store)
    [fact, *_] = draft.subjects(RDF.object, ox.NamedNode(finding))
    return Listing(draft).fact(fact).evidence[0]
