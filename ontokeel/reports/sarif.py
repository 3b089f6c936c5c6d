"""A report as SARIF 2.1.0, which code hosts show beside the documents."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from extractors.reading.kinds import offsets_count_in_file
from kg.facts import Evidence
from ontokeel.reports.verdict import Verdict, finding_json

_LEVELS = {"Warning": "warning", "Info": "note"}


def as_sarif(report: Verdict) -> dict[str, Any]:
    results = list(_results(report))
    rules = [{"id": rule} for rule in sorted({result["ruleId"] for result in results})]
    invocation = {
        "executionSuccessful": report.exit_code < 2,
        "exitCode": report.exit_code,
        "toolExecutionNotifications": [
            {"level": "error", "message": _message(failure)} for failure in report.failures
        ],
    }
    run = {
        "tool": {"driver": {"name": "ontokeel", "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _results(report: Verdict) -> Iterator[dict[str, Any]]:
    for skipped in report.skipped:
        yield {
            "ruleId": "Skipped",
            "level": "error",
            "message": _message(str(skipped)),
            "baselineState": "new" if report.is_new(skipped) else "unchanged",
            "locations": [_location(skipped.document)],
        }
    for finding in report.findings:
        fields = finding_json(finding)
        evidence = finding.fact.evidence[0] if finding.fact else None
        yield {
            "ruleId": fields["constraint"],
            "level": _LEVELS.get(fields["severity"], "error"),
            "message": _message(str(finding)),
            "baselineState": "new" if report.is_new(finding) else "unchanged",
            "locations": [_location(fields["document"], evidence)] if fields["document"] else [],
        }


def _location(document: str, evidence: Evidence | None = None) -> dict[str, Any]:
    physical: dict[str, Any] = {"artifactLocation": {"uri": quote(document)}}
    if evidence and evidence.start is not None and evidence.end and offsets_count_in_file(document):
        physical["region"] = {
            "charOffset": evidence.start,
            "charLength": evidence.end - evidence.start,
        }
    return {"physicalLocation": physical}


def _message(text: str) -> dict[str, str]:
    """Viewers take [words](target) for a link, so a document's brackets are escaped."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}
