"""What a validation found, and whether it fails a build."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kg.facts import Finding
from kg.validation import Validation
from ontokeel.reports.verdict import Check, Verdict, finding_json


@dataclass(frozen=True, kw_only=True)
class ValidationReport(Verdict):
    validation: Validation = field(default_factory=Validation)
    strict: bool = False
    """Whether warnings fail the build too."""

    @property
    def checked(self) -> int:
        return self.validation.checked

    @property
    def findings(self) -> list[Finding]:
        return self.validation.findings

    @property
    def counts(self) -> dict[str, int]:
        violations = sum(each.result.is_violation for each in self.findings)
        return {
            "checked": self.checked,
            "violations": violations,
            "warnings": len(self.findings) - violations,
        }

    @cached_property
    def checks(self) -> list[Check]:
        faults = [self.error] if self.error else self.validation.faults
        doubts = self.validation.doubts
        broken = [
            str(each)
            for each in self.findings
            if (self.strict or each.result.is_violation) and self.is_new(each)
        ]
        count = f"Results that fail the validation: {len(broken)}." if broken else None
        return [
            Check("The shapes are sound and match the data", _first(faults), faults, exit_code=2),
            Check("The data uses the terms that the shapes know", _first(doubts), doubts),
            self._all_read(),
            Check("The data breaks no shape", count, broken),
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "conforms": self.conforms,
            "checked": self.checked,
            "results": [finding_json(finding) for finding in self.findings],
            "skipped": [asdict(each) for each in self.skipped],
            "failures": self.failures,
            "exit_code": self.exit_code,
        }


def _first(messages: list[str]) -> str | None:
    more = f" And {len(messages) - 3} more." if messages[3:] else ""
    return " ".join(messages[:3]) + more or None
