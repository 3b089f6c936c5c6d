"""A report as SHACL's Turtle, JSON, HTML, JUnit and SARIF. Equal runs give equal bytes."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from pyoxigraph import Literal

from kg.errors import OntokeelError
from kg.facts import Finding
from kg.vocabulary import ID, PREFIXES
from ontokeel.pages import render_page
from ontokeel.reports.sarif import as_sarif
from ontokeel.reports.verdict import Verdict

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(report: Verdict, form: str) -> str:
    if form not in _FORMS:
        raise OntokeelError(f"{form}: a report has no such form. Choose {', '.join(_FORMS)}.")
    return _FORMS[form][1](report)


def write_forms(report: Verdict, folder: Path) -> None:
    forms = {name: written(report) for name, written in _FORMS.values()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in forms.items():
            (folder / name).write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise OntokeelError(
            f"{folder}: the report cannot be written ({error.strerror}). Try another --report."
        ) from error


def _as_turtle(report: Verdict) -> str:
    header = "".join(f"@prefix {name}: <{PREFIXES[name]}> .\n" for name in ("rdfs", "sh"))
    parts = [
        "[] a sh:ValidationReport",
        f"sh:conforms {str(report.conforms).lower()}",
        *(f"rdfs:comment {Literal(failure)}" for failure in report.failures),
        *map(_result_turtle, report.findings),
    ]
    return header + "\n" + " ;\n    ".join(parts) + " .\n"


def _result_turtle(finding: Finding) -> str:
    result, fact = finding.result, finding.fact
    said = {
        "a": "sh:ValidationResult",
        "sh:focusNode": result.focus,
        "sh:resultPath": result.path,
        "sh:value": result.value,
        "sh:resultSeverity": result.severity,
        "sh:sourceConstraintComponent": result.constraint,
        "sh:sourceShape": result.shape,
        "sh:sourceConstraint": result.query,
        "sh:resultMessage": result.messages or Literal(result.message),
        "rdfs:label": Literal(finding.focus_label),
        "rdfs:comment": fact and Literal(f"{fact}: {fact.evidence[0]}"),
        "rdfs:seeAlso": fact and f"<{ID}{fact.id}>",
    }
    lines = " ;\n".join(f"        {predicate} {term}" for predicate, term in said.items() if term)
    return f"sh:result [\n{lines}\n    ]"


def _as_html(report: Verdict) -> str:
    return render_page("ontokeel.reports", "report.html.j2", report=report)


def _as_junit(report: Verdict) -> str:
    failures = sum(bool(check.failure) for check in report.checks)
    counts = {"tests": str(len(report.checks)), "failures": str(failures), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", {"name": "ontokeel"} | counts)
    for check in report.checks:
        case = ElementTree.SubElement(suite, "testcase", classname="ontokeel", name=check.name)
        details = _NOT_XML.sub("\ufffd", "\n".join(check.details))
        if check.failure:
            ElementTree.SubElement(
                case, "failure", message=_NOT_XML.sub("\ufffd", check.failure), type="ontokeel"
            ).text = details
        elif details:
            ElementTree.SubElement(case, "system-out").text = details
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _dumped(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


_FORMS: dict[str, tuple[str, Callable[[Verdict], str]]] = {
    "sarif": ("report.sarif", lambda report: _dumped(as_sarif(report))),
    "turtle": ("report.ttl", _as_turtle),
    "json": ("report.json", lambda report: _dumped(report.to_json())),
    "html": ("report.html", _as_html),
    "junit": ("junit.xml", _as_junit),
}
