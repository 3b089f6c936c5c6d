"""What a run did, and whether it fails a build."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError
from kg.facts import Finding, Outcome
from kg.text_files import read_text
from kg.vocabulary import local_name


@dataclass(frozen=True)
class Skipped:
    document: str
    page: int | None
    reason: str

    def __str__(self) -> str:
        return f"{self.document}{f', page {self.page}' if self.page else ''}: {self.reason}"


@dataclass(frozen=True)
class Baseline:
    """What an earlier report lists, and so fails no build again."""

    findings: frozenset[tuple[str, str, str]] = frozenset()
    skipped: frozenset[tuple[str, int | None]] = frozenset()

    @staticmethod
    def read(path: Path) -> "Baseline":
        path = path / "report.json" if path.is_dir() else path
        try:
            report = json.loads(read_text(path))
            return Baseline(
                frozenset(map(_identity, report["results"])),
                frozenset((each["document"], each["page"]) for each in report["skipped"]),
            )
        except (ValueError, KeyError, TypeError) as error:
            raise OntokeelError(
                f"{path}: a baseline is the report.json of an earlier run."
            ) from error


@dataclass(frozen=True)
class Check:
    """One of the conditions for exit code 0."""

    name: str
    failure: str | None
    details: list[str]


@dataclass(frozen=True)
class Report:
    documents: int
    pages: int
    sentences: int
    skipped: list[Skipped]
    outcome: Outcome
    max_quarantined: float
    baseline: Baseline = field(default_factory=Baseline)
    notes: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the run could not be done."""

    @property
    def proposed(self) -> int:
        return self.outcome.counts.total()

    @property
    def accepted(self) -> int:
        return self.outcome.counts["accepted"]

    @property
    def quarantined(self) -> int:
        return self.outcome.counts["quarantined"]

    @property
    def conforms(self) -> bool:
        """As SHACL defines it: true only if there is no result at all, warnings included."""
        return not self.outcome.findings

    @property
    def exit_code(self) -> int:
        if not self.documents and not self.pruned:
            return 2
        return int(any(check.failure for check in self.checks))

    @cached_property
    def checks(self) -> list[Check]:
        return [
            self._all_read(),
            self._something_checked(),
            self._few_broken(),
            self._none_standing(),
        ]

    def is_new(self, item: Finding | Skipped) -> bool:
        if isinstance(item, Skipped):
            return (item.document, item.page) not in self.baseline.skipped
        return _identity(finding_json(item)) not in self.baseline.findings

    def summary(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "pages": self.pages,
            "sentences": self.sentences,
            "proposed": self.proposed,
            "accepted": self.accepted,
            "quarantined": self.quarantined,
            "rejected": self.outcome.counts["rejected"],
            "skipped": [asdict(each) for each in self.skipped],
            "uncertain": len(self.outcome.uncertain),
            "displaced": self.outcome.displaced,
            "pruned": self.pruned,
            "notes": self.notes,
            "failures": [check.failure for check in self.checks if check.failure],
        }

    def write(self, folder: str | Path) -> None:
        """Write report.ttl, report.json, report.html, junit.xml and report.sarif."""
        from ontokeel.reports.forms import write_forms

        write_forms(self, Path(folder))

    def _all_read(self) -> Check:
        new = [str(each) for each in self.skipped if self.is_new(each)]
        failure = f"Files or pages skipped: {len(new)}." if new else None
        return Check("Every file and page was read", failure, new)

    def _something_checked(self) -> Check:
        failure = None
        if not self.documents and not self.pruned:
            failure = self.error or "No document could be read."
        elif self.documents and not self.proposed:
            failure = (
                "No fact was found, so the shapes checked nothing. Is the domain the right one?"
            )
        elif self.outcome.has_idle_shapes:
            failure = (
                "A file given as --shapes matches no node of the graph, so it checked nothing."
            )
        return Check("There were facts to check", failure, [])

    def _few_broken(self) -> Check:
        new = [each for each in self.outcome.findings if each.fact and self.is_new(each)]
        broken = len({each.fact.id for each in new if each.fact})
        failure = None
        facts = self.proposed + self.outcome.displaced
        if broken and broken / facts > self.max_quarantined:
            failure = (
                f"Facts that break a shape: {broken} of {facts} "
                f"({broken / facts:.1%}), over the limit of {self.max_quarantined:.1%}."
            )
        return Check("Few enough facts break a shape", failure, list(map(str, new)))

    def _none_standing(self) -> Check:
        new = [
            str(each)
            for each in self.outcome.findings
            if each.result.is_violation and not each.fact and self.is_new(each)
        ]
        failure = f"Violations that no quarantine can mend: {len(new)}." if new else None
        return Check("The accepted graph breaks no shape", failure, new)


def finding_json(finding: Finding) -> dict[str, Any]:
    result = finding.result
    return {
        "focus": _bare(result.focus),
        "focus_label": finding.focus_label,
        "path": _bare(result.path),
        "value": _bare(result.value),
        "severity": local_name(result.severity.strip("<>")),
        "constraint": local_name(result.constraint.strip("<>")),
        "shape": _bare(result.shape),
        "message": result.message,
        "fact": finding.fact.to_json() if finding.fact else None,
    }


def _bare(term: str) -> str | None:
    return (term[1:-1] if term.startswith("<") else term) or None


def _identity(result: dict[str, Any]) -> tuple[str, str, str]:
    if result["fact"]:
        return result["fact"]["id"], "", result["constraint"]
    return result["focus"], result["path"] or "", result["constraint"]
