"""What the reports of a run and of a validation share: results, checks and a baseline."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kg.errors import OntokeelError
from kg.facts import Fact, Finding
from kg.ontology import MissingImport
from kg.text_files import read_text
from kg.vocabulary import local_name


@dataclass(frozen=True)
class Skipped:
    document: str
    page: int | None
    reason: str

    @staticmethod
    def of_error(name: str, path: Path, error: OntokeelError) -> "Skipped":
        reason = re.sub(r"^(?=\d)", "line ", str(error).removeprefix(f"{path}:")).strip()
        return Skipped(name, None, reason)

    @staticmethod
    def of_import(missing: MissingImport) -> "Skipped":
        return Skipped(missing.iri, None, f"{missing} Its axioms were not applied.")

    @property
    def identity(self) -> tuple[str, int | None, str]:
        """With the cause but not its figures, so that a baseline excuses no other fault."""
        return self.document, self.page, re.sub(r"\d+", "", self.reason.partition(". ")[0])

    def __str__(self) -> str:
        return f"{self.document}{f', page {self.page}' if self.page else ''}: {self.reason}"


@dataclass(frozen=True)
class Baseline:
    """What an earlier report lists, and so fails no build again."""

    findings: frozenset[tuple[str | None, ...]] = frozenset()
    skipped: frozenset[tuple[str, int | None, str]] = frozenset()

    @staticmethod
    def read(path: str | Path | None) -> "Baseline":
        if path is None:
            return Baseline()
        path = Path(path, "report.json") if Path(path).is_dir() else Path(path)
        try:
            report = json.loads(read_text(path))
            return Baseline(
                frozenset(map(_identity, report["results"])),
                frozenset(Skipped(**each).identity for each in report["skipped"]),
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
    exit_code: int = 1


@dataclass(frozen=True, kw_only=True)
class Verdict(ABC):
    skipped: list[Skipped] = field(default_factory=list)
    baseline: Baseline = field(default_factory=Baseline)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the work could not be done."""

    @property
    @abstractmethod
    def findings(self) -> list[Finding]: ...

    @property
    @abstractmethod
    def checks(self) -> list[Check]: ...

    @property
    @abstractmethod
    def counts(self) -> dict[str, int]:
        """The figures at the head of the report."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The content of report.json."""

    @property
    def uncertain(self) -> list[Fact]:
        return []

    @property
    def conforms(self) -> bool:
        """As SHACL defines it: true only if there is no result at all, warnings included."""
        return not self.findings and self.error is None

    @property
    def failures(self) -> list[str]:
        return [check.failure for check in self.checks if check.failure]

    @property
    def exit_code(self) -> int:
        return max((check.exit_code for check in self.checks if check.failure), default=0)

    def is_new(self, item: Finding | Skipped) -> bool:
        if isinstance(item, Skipped):
            return item.identity not in self.baseline.skipped
        return _identity(finding_json(item)) not in self.baseline.findings

    def render(self, form: str) -> str:
        """The report as `turtle`, `json`, `html`, `junit` or `sarif`."""
        from ontokeel.reports.forms import render

        return render(self, form)

    def write(self, folder: str | Path) -> None:
        """Write report.ttl, report.json, report.html, junit.xml and report.sarif."""
        from ontokeel.reports.forms import write_forms

        write_forms(self, Path(folder))

    def _all_read(self) -> Check:
        new = [str(each) for each in self.skipped if self.is_new(each)]
        failure = f"Files or pages skipped: {len(new)}." if new else None
        return Check("Every file and page was read", failure, new)


@contextmanager
def reporting_failure(kind: type[Verdict], folder: str | Path | None) -> Iterator[None]:
    """Work that cannot be done must not leave an earlier, passing report in place."""
    try:
        yield
    except BaseException as error:
        if folder is not None:
            with suppress(OntokeelError):
                kind(error=str(error) or type(error).__name__).write(folder)
        raise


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
        "document": finding.fact.evidence[0].document if finding.fact else finding.document,
        "fact": finding.fact.to_json() if finding.fact else None,
    }


def _bare(term: str) -> str | None:
    return (term[1:-1] if term.startswith("<") else term) or None


def _identity(result: dict[str, Any]) -> tuple[str | None, ...]:
    """A blank node changes with its file, so it is known by its words."""
    rule = result["message"] if (result["shape"] or "_:").startswith("_:") else result["shape"]
    if result["fact"] and result["fact"]["status"] == "quarantined":
        return result["fact"]["id"], result["constraint"], rule
    focus = result["focus_label"] if result["focus"].startswith("_:") else result["focus"]
    value = None if (result["value"] or "").startswith("_:") else result["value"]
    return focus, result["path"], value, result["severity"], result["constraint"], rule
