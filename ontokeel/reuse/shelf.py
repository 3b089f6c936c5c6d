"""The reports of a store, read from its accepted facts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyoxigraph as ox

from extractors.reuse.memory import Case
from kg.draft import Snapshot
from kg.errors import OntokeelError
from kg.sparql import query_in, run_query
from kg.vocabulary import PREFIXES

EMPTY = "The library is empty. Add reports with `ontokeel reuse index`."
_PREFIXES = PREFIXES | {"rpt": "https://w3id.org/ontokeel/reports#"}
_LONG = 400
"""Words, past which a section other than the summary gives way to the report's keyphrases."""


@dataclass(frozen=True)
class Shelved:
    iri: str
    id: str
    sections: list[tuple[str, bool]]
    """The text of each on the problem side, and whether it is a summary."""
    findings: dict[str, str]
    """Their texts by their IRIs. Safety actions count only where there is nothing else."""


def shelved_reports(store: Snapshot) -> list[Shelved]:
    """Those that have both sides, in the order of their ids."""
    ids, sections, findings = {}, defaultdict(list), defaultdict(list)
    for report, name, place, text, is_summary in _rows(store, "problems"):
        ids[report] = name
        sections[report].append((int(place), text, is_summary == "true"))
    for report, place, position, iri, text, is_action in _rows(store, "findings"):
        findings[report].append((is_action == "true", int(place), int(position), iri, text))
    reports = [
        Shelved(
            report,
            ids[report],
            [each[1:] for each in sorted(sections[report])],
            {iri: text for is_action, _, _, iri, text in own if is_action == own[0][0]},
        )
        for report in sorted(ids, key=lambda each: (ids[each], each))
        if (own := sorted(findings[report]))
    ]
    if not reports:
        raise OntokeelError(EMPTY)
    return reports


def keyphrases_of(store: Snapshot, report: str) -> list[tuple[str, float]]:
    """The likeliest first."""
    rows = _rows(store, "keyphrases", report=ox.NamedNode(report))
    return [(text, float(confidence)) for _, text, confidence in rows]


def cases_of(store: Snapshot, reports: Sequence[Shelved]) -> list[Case]:
    def keyphrases(report: Shelved) -> list[str]:
        return [text for text, _ in keyphrases_of(store, report.iri)]

    return [case_of(r.sections, list(r.findings.values()), partial(keyphrases, r)) for r in reports]


def case_of(
    sections: Sequence[tuple[str, bool]],
    findings: Sequence[str],
    keyphrases: Callable[[], Sequence[str]],
) -> Case:
    """Without a summary, the first section stands for one."""
    summary = "\n".join(text for text, is_summary in sections if is_summary) or sections[0][0]
    others = [text for text, _ in sections if text not in summary]
    short = [text for text in others if len(text.split()) <= _LONG]
    condensed = keyphrases() if short != others else []
    return Case(summary, "\n".join([summary, *short, *condensed]), findings)


def _rows(store: Snapshot, name: str, **bindings: ox.NamedNode) -> list[list[str]]:
    solutions: Any = run_query(store, query_in(__package__, name), _PREFIXES, bindings)
    return [[term.value for term in row] for row in solutions]
